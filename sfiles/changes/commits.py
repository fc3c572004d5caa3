"""One git commit for each change, of just its files. No hook runs, and nothing else is touched."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.git import operation_under_way, run_git
from sfiles.base.refusal import Refusal
from sfiles.changes.steps import FOLDER, Rename, Step
from sfiles.changes.trees import walk


class Commit:
    """Made before the change, to see whether its files were clean, and finished after it."""

    def __init__(self, steps: Sequence[Step], author: str) -> None:
        named = re.fullmatch(r"\s*([^<>]+?)\s*<([^<>]*)>\s*", author)
        if not named:
            raise Refusal("git.author must look like `Name <address>`")
        self._identity = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", named[1]), ("EMAIL", named[2]))
        }
        self._files = _files_of(steps)
        self._root = next(folder for folder in steps[0].path.parents if folder.is_dir())
        self._root = Path(os.fsdecode(self._git("rev-parse", "--show-toplevel").rstrip(b"\r\n")))
        if operation := operation_under_way(self._root):
            raise Refusal(f"git is in the middle of {operation}")
        dirty = self._changed()
        if clash := [file for file in self._files if file in dirty]:
            raise Refusal(f"{show_path(clash[0])} already had uncommitted edits")

    def finish(self, message: str) -> None:
        changed = self._changed()
        files = [file.relative_to(self._root).as_posix() for file in self._files if file in changed]
        if not files:
            raise Refusal("git ignores these files, or sees no change in them")
        names = b"\0".join(map(os.fsencode, files))
        from_input = "--pathspec-from-file=-", "--pathspec-file-nul"
        self._git("add", *from_input, given=names)
        try:
            self._git("commit", "--only", "--no-verify", "-m", message, *from_input, given=names)
        except Refusal:
            self._git("reset", "--quiet", *from_input, given=names)
            raise

    def _changed(self) -> set[Path]:
        status = self._git("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
        return {self._root / os.fsdecode(line[3:]) for line in status.split(b"\0") if line}

    def _git(self, *arguments: str, given: bytes = b"") -> bytes:
        literal = ("--literal-pathspecs", *arguments)
        return run_git(self._root, *literal, given=given, variables=self._identity)


def _files_of(steps: Sequence[Step]) -> list[Path]:
    files = []
    for step in steps:
        if isinstance(step, Rename):
            for path in walk(step.source):
                files += [path, step.path / path.relative_to(step.source)]
        elif FOLDER not in (step.before, step.after):
            files.append(step.path)
    return files

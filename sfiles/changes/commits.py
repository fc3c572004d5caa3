"""One git commit for each change, of just its files. No hook runs, and nothing else is touched."""

import os
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path

from sfiles.base.display import shortened, show_path
from sfiles.base.processes import child_environment
from sfiles.base.refusal import Refusal, why
from sfiles.changes.steps import FOLDER, Rename, Step
from sfiles.changes.trees import walk

_QUIET = ["-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"]
_QUIET += ["-c", "commit.gpgSign=false", "-c", "gc.auto=0", "-c", "maintenance.auto=false"]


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
        inherited = {k: v for k, v in child_environment().items() if not k.startswith("GIT_")}
        try:
            done = subprocess.run(
                ["git", "--literal-pathspecs", *_QUIET, *arguments],
                cwd=self._root,
                input=given,
                capture_output=True,
                timeout=30,
                env=inherited | self._identity,
            )
        except OSError as error:
            raise Refusal(f"git could not be run: {why(error)}") from error
        except subprocess.TimeoutExpired:
            raise Refusal("git took too long") from None
        if done.returncode:
            words = (done.stderr or done.stdout).decode("utf-8", "replace").strip()
            raise Refusal(shortened(words.partition("\n")[0], 200))
        return done.stdout


def _files_of(steps: Sequence[Step]) -> list[Path]:
    files = []
    for step in steps:
        if isinstance(step, Rename):
            for path in walk(step.source):
                files += [path, step.path / path.relative_to(step.source)]
        elif FOLDER not in (step.before, step.after):
            files.append(step.path)
    return files

"""One git commit for a change or a task, of just its files. No hook runs."""

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from sfiles.base.display import counted, show_path
from sfiles.base.git import operation_under_way, run_git
from sfiles.base.refusal import Refusal, reason_of
from sfiles.changes.proposal import Proposal, show_ranges
from sfiles.changes.steps import FOLDER, Put, Rename, Step
from sfiles.changes.trees import walk


def begin_commit(steps: Sequence[Step], author: str) -> Callable[[str], str]:
    """Returns what finishes it. A failure is only reported: it never holds up the change."""
    try:
        commit = Commit(steps, author)
    except (Refusal, OSError) as fault:
        report = f"Not committed: {reason_of(fault)}"
        return lambda message: report

    def finish(message: str) -> str:
        try:
            commit.finish(message)
        except (Refusal, OSError) as fault:
            return f"Not committed: {reason_of(fault)}"
        return "Committed."

    return finish


def commit_message(parts: Sequence[Proposal], project: Path, *, is_undo: bool) -> str:
    first, paths = parts[0], {path for part in parts for path in part.paths}
    if len(parts) == 1:
        label, trailer = first.kind.capitalize(), f"sfiles change {first.number}"
    else:
        numbers = show_ranges(part.number for part in parts).replace("#", "")
        label, trailer = "Change", f"sfiles task {first.task}, changes {numbers}"
    is_one = len(parts) == 1 and project in first.path.parents
    what = first.path.relative_to(project).as_posix() if is_one else counted(len(paths), "file")
    subject = f"Undo: {first.why or what}" if is_undo else first.why or f"{label}: {what}"
    return f"{subject}\n\n{trailer}"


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
    puts = [s for s in steps if isinstance(s, Put) and FOLDER not in (s.before, s.after)]
    files = [step.path for step in puts]
    for step in steps:
        if isinstance(step, Rename):
            made = [s.path for s in puts if s.path.is_relative_to(step.source)]
            for path in [*walk(step.source), *made]:
                files += [path, step.path / path.relative_to(step.source)]
    return list(dict.fromkeys(files))

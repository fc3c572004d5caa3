"""The checks that every repository has: `git-status` and `git-diff`."""

import os
from dataclasses import replace
from pathlib import Path, PurePosixPath

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import within
from sfiles.base.display import counted, one_line, shortened
from sfiles.base.git import git_argv, git_names, run_git
from sfiles.base.processes import find_program
from sfiles.base.refusal import Refusal
from sfiles.checks.commands import Command

DIFF = "git-diff"
_MOST_FILES = 120
_DIFF_LINES = 200
# No program that the repository names, and no text from a file other than those asked for.
_PLAIN_DIFF = ("--no-ext-diff", "--no-textconv", "--no-renames", "--submodule=short")


def git_commands(gate: Gate, project: Checked) -> list[Command]:
    if not find_program("git") or not os.path.lexists(project.path / ".git"):
        return []
    depth = len(project.path.parts)
    left_out = [
        ":(exclude,literal,icase)" + "/".join(path.parts[depth:])
        for path in gate.closed_inside(project.path)
        if within(path, project.path)
    ]
    words = ("status", "--short", "--branch")
    # `shown` reaches the model, so the names that are left out appear only in argv.
    status = Command("git-status", project.path, (), " ".join(["git", *words]), "check")
    argv = git_argv("-c", "color.status=always", *words, "--no-renames", "--", ".", *left_out)
    return [
        replace(status, argv=argv, listed_lines=1 + _MOST_FILES),
        Command(DIFF, project.path, (), "git diff HEAD", "check", listed_lines=_DIFF_LINES),
    ]


def diff_launch(gate: Gate, command: Command) -> tuple[tuple[str, ...], str]:
    """Its arguments, which name just the files that pass the gate now, and a note. Blocks."""
    folder, base = command.folder, _last_commit(command.folder)
    diff = ("--work-tree=.", "--literal-pathspecs", "diff", *_PLAIN_DIFF)
    changed = git_names(folder, *diff, "--name-only", "-z", base, "--")
    new = git_names(folder, "--work-tree=.", "ls-files", "-z", "--others", "--exclude-standard")
    withheld = {name for name in changed if not gate.passes(folder / name)}
    # A file that took a folder's place would bring along all that the folder held.
    unsafe = withheld | {str(above) for name in withheld for above in PurePosixPath(name).parents}
    shown = [name for name in changed if name not in unsafe and _is_wanted(command, name)]
    new = [name for name in new[:1000] if _is_wanted(command, name) and gate.passes(folder / name)]
    notes = []
    if new:
        notes.append(f"New files, not yet in git: {shortened(one_line(', '.join(new)), 400)}.")
    if secret := sum(not gate.hides(folder / name) for name in withheld):
        notes.append(f"Left out as secret: {counted(secret, 'file')}.")
    if len(shown) > _MOST_FILES:
        notes.append(f"These are {_MOST_FILES} of {len(shown):,} files. Send only for another.")
    compared = ("--", *shown[:_MOST_FILES]) if shown else (base, "--")
    return git_argv(*diff, "--color=always", base, *compared), " ".join(notes)


def _is_wanted(command: Command, name: str) -> bool:
    """`only` is a file or folder, in full or by its last names."""
    only = Path(command.only).expanduser() if command.only.startswith("~/") else Path(command.only)
    return (
        not only.parts
        or within(command.folder / name, command.folder / only)
        or (PurePosixPath(name).parts[-len(only.parts) :] == only.parts)
    )


def _last_commit(folder: Path) -> str:
    """Before the first commit, the empty tree."""
    try:
        found = run_git(folder, "rev-parse", "--verify", "HEAD")
    except Refusal:
        found = run_git(folder, "hash-object", "-t", "tree", "--stdin")
    return found.decode("ascii").strip()

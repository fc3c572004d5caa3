import shutil
import subprocess
from contextlib import suppress

import pytest

from tests.needs import need
from tests.rig import write


@pytest.fixture
async def git(desk, shop):
    def git(*words):
        command = [need("git"), "-c", "user.name=U", "-c", "user.email=u@example.com", *words]
        return subprocess.check_output(command, cwd=shop, encoding="utf-8")

    for name in ("a.txt", "staged.txt", "changed.txt", "src/[x].txt", "src/x.txt"):
        write(shop / name, "old\n")
    git("init", "-q"), git("add", "."), git("commit", "-qm", "start")
    for name in ("staged.txt", "changed.txt", "src/x.txt"):
        write(shop / name, "mine\n")
    git("add", "staged.txt")
    for hook in ("pre-commit", "post-commit", "post-index-change", "reference-transaction"):
        write(shop / ".git" / "hooks" / hook, "#!/bin/sh\ntouch hooked\nexit 1\n").chmod(0o755)
    await desk.do("commits shop on")
    return lambda *words: git("-c", "core.hooksPath=nowhere", *words)


async def test_each_change_and_undo_commits_just_its_files(desk, shop, git):
    desk.set("tools.reorganize", True)
    others = git("status", "--short")
    await desk.edit(shop / "src" / "[x].txt", "old", "new")
    await desk.call("propose_new_file", path="new/b.txt", content="x")
    await desk.call("propose_move", source="a.txt", destination="moved.txt")
    assert (await desk.do("apply all") + await desk.do("undo 2")).count("Committed.") == 4
    log = git("log", "--format=%an", "--name-status", "--no-renames", "-4").split()
    assert log == [
        "sfiles",
        "D",
        "new/b.txt",
        "sfiles",
        "D",
        "a.txt",
        "A",
        "moved.txt",
        "sfiles",
        "A",
        "new/b.txt",
        "sfiles",
        "M",
        "src/[x].txt",
    ]
    assert git("status", "--short") == others and not (shop / "hooked").exists()


async def test_a_task_is_one_commit_under_its_reason(desk, shop, git):
    await desk.edit(shop / "a.txt", "old", "new", why="Bring it up to date")
    await desk.call("propose_new_file", path="b.txt", content="x", why="Bring it up to date")
    await desk.do("apply task 1 /files undo")
    assert git("log", "--format=%s", "--name-only", "-2").replace("\n\n", "\n").splitlines() == [
        *("Undo: Bring it up to date", "a.txt", "b.txt"),
        *("Bring it up to date", "a.txt", "b.txt"),
    ]


async def test_a_file_with_uncommitted_edits_is_changed_but_not_committed(desk, shop, git):
    await desk.edit(shop / "changed.txt", "mine", "ours")
    assert "already had uncommitted edits" in await desk.do("apply")
    assert git("rev-list", "--count", "HEAD") == "1\n"
    assert (shop / "changed.txt").read_bytes() == b"ours\n"


async def test_a_failed_commit_is_reported_and_loses_nothing(desk, shop, git):
    others = git("status", "--short")
    write(shop / ".git" / "index.lock", "")
    await desk.edit(shop / "a.txt", "old", "new")
    assert "Not committed" in await desk.do("apply")
    assert (shop / "a.txt").read_bytes() == b"new\n"
    assert git("status", "--short") == " M a.txt\n" + others


@pytest.mark.parametrize(
    ("commands", "operation"),
    [
        ("merge side", "a merge"),
        ("merge --squash -Xtheirs side", "a squash merge"),
        ("revert HEAD~", "a revert"),
        ("cherry-pick side", "a cherry-pick"),
        ("cherry-pick -n -Xtheirs side", "a cherry-pick"),
        ("cherry-pick side side~; commit -am mended", "a cherry-pick"),
        ("rebase side", "a rebase"),
        ("rebase --apply side", "a rebase"),
        ("format-patch -1 side --output=patch; am patch", "applying patches"),
        ("bisect start", "a bisect"),
        ("checkout side -- a.txt; stash; checkout HEAD~; stash pop", "resolving a conflict"),
        ("worktree add --detach tree; -C tree revert HEAD~", "a revert"),
    ],
)
async def test_no_commit_breaks_into_what_git_is_doing(desk, shop, git, commands, operation):
    shutil.rmtree(shop / ".git" / "hooks")  # git bisect runs them whatever the settings say.
    git("commit", "-qam", "clean"), git("checkout", "-qb", "side")
    write(shop / "a.txt", "theirs\n"), git("commit", "-qam", "theirs"), git("checkout", "-q", "-")
    for text in ("one", "two"):
        write(shop / "a.txt", f"{text}\n"), git("commit", "-qam", text)
    for command in commands.split(";"):
        with suppress(subprocess.CalledProcessError):  # Most stop at a conflict.
            git(*command.split())
    tree = shop / "tree" if "worktree" in commands else shop
    before = git("-C", tree, "rev-parse", "HEAD") + git("-C", tree, "ls-files", "--stage")
    await desk.edit(tree / "src" / "[x].txt", "old", "new")
    assert f"Not committed: git is in the middle of {operation}" in await desk.do("apply")
    assert (tree / "src" / "[x].txt").read_bytes() == b"new\n"
    assert git("-C", tree, "rev-parse", "HEAD") + git("-C", tree, "ls-files", "--stage") == before

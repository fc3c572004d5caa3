"""Kills a real process part-way through an apply or an undo, then checks what the next start finds.

The tests kill before each call that touches the disk; `benchmarks.kills` kills at random moments.
"""

import asyncio
import itertools
import multiprocessing
import os
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from pathlib import Path
from unittest import mock

from sfiles.actions.user import deciding
from sfiles.base.locations import DataFolder
from tests.rig import opened_desk, tree_of, write

KINDS = ("edit", "hard link", "new", "copy", "move", "delete")
OTHER_DRIVE = Path("/dev/shm")
_DISK_CALLS = {"replace", "rename", "link", "unlink", "mkdir", "rmdir", "fsync", "write"}
_DISK_CALLS |= {"truncate", "execute", "executescript", "commit"}
_PADDING = "padding\n" * 12_000  # more than one buffer, so that a write in place can be torn

if sys.platform == "win32":
    PROCESSES = multiprocessing.get_context("spawn")
else:
    PROCESSES = multiprocessing.get_context("forkserver")
    # sfiles imports the last two late, which would double the cost of each kill.
    PROCESSES.set_forkserver_preload([__name__, "filelock", "platformdirs"])


class Crash:
    """One task in a scratch home, ready to be applied or undone by a process of its own."""

    def __init__(self, root, kind, verb, files=1):
        """The kind "task" has several parts, which touch `files` files between them."""
        self.files = files
        self.root, self.kind, self.verb = Path(os.path.realpath(root)), kind, verb
        self.data = DataFolder(self.root / "data")
        self.folders = [self.root / "home" / "shop"]
        self._stack = ExitStack()

    def __enter__(self):
        self._stack.enter_context(mock.patch.dict(os.environ, _environment(self.root)))
        if self.kind == "move across drives":
            far = self._stack.enter_context(tempfile.TemporaryDirectory(dir=OTHER_DRIVE))
            self.folders.append(Path(far))
        asyncio.run(self._prepare())
        return self

    def __exit__(self, *_):
        self._stack.close()

    def start(self, kill_at_step=None, processes=PROCESSES):
        """Returns the process, and a pipe that says when the work begins and how long it took."""
        ours, theirs = processes.Pipe()
        process = processes.Process(target=_work, args=(self.root, self.verb, kill_at_step, theirs))
        process.start()
        theirs.close()
        return process, ours

    def check(self):
        """Starts afresh, checks, and resets. Returns whether the work had taken effect."""
        return asyncio.run(self._check())

    def _trees(self):
        return [tree_of(folder) for folder in self.folders]

    async def _prepare(self):
        shop = self.folders[0]
        file = write(shop / "src" / "a.txt", f"old words\n{_PADDING}")
        write(shop / "src" / "deep" / "b.txt", "b")
        if self.kind == "hard link":
            os.link(file, shop / "twin.txt")
        async with opened_desk(self.data) as desk:
            for folder in self.folders:
                await desk.do(f"grant {folder}")
            desk.set("tools.reorganize", True)
            source, target = str(shop / "src"), str(self.folders[-1] / "x" / "y")
            match self.kind.split()[0]:
                case "edit" | "hard":
                    await desk.edit(file, "old words", "new")
                case "new":
                    await desk.call("propose_new_file", path=f"{target}.txt", content="new")
                case "copy":
                    await desk.call("copy_files", source=source, destination=target)
                case "move":
                    await desk.call("propose_move", source=source, destination=target)
                case "delete":
                    await desk.call("propose_delete", path=source)
                case "task":
                    await _propose_task(desk, shop, self.files)
            self.old = self._trees()
            await desk.do("apply task 1")
            self.new = self._trees()
            assert self.new != self.old
            if self.verb == "apply":
                await desk.do("undo task 1")
                await desk.do("keep task 1")

    async def _check(self):
        async with opened_desk(self.data) as desk:
            (state,) = {state for (state,) in desk.ctx.store.rows("SELECT state FROM proposals")}
            is_applied = state == "applied"
            assert self._trees() == (self.new if is_applied else self.old)
            log = (self.data / "changes.md").read_text(encoding="utf-8")
            assert log.count("#1 applied") - log.count("#1 undone") == is_applied
            assert not desk.ctx.store.rows("SELECT * FROM intents")
            if took_effect := is_applied == (self.verb == "apply"):
                await desk.do("undo task 1 /files keep task 1" if is_applied else "keep task 1")
                if self.verb == "undo":
                    await desk.do("apply task 1")
            return took_effect


async def _propose_task(desk, shop, files):
    """A rename, and a move of some renamed files. A large task also makes and deletes some."""
    tenth = files // 10
    for index in range(files - 2 * tenth):
        write(shop / "lib" / f"{index}.{'md' if index % 4 == 0 else 'txt'}", f"total {index}\n")
    await desk.call("propose_edit", path="lib", old_text="total", new_text="sum", replace_all=True)
    await desk.call("propose_move", source="lib/*.md", destination="notes")
    for index in range(tenth):
        write(shop / "junk" / f"{index}.txt", "junk")
        await desk.call("propose_new_file", path=f"made/{index}.txt", content=f"new {index}")
    if tenth:
        await desk.call("propose_delete", path="junk")


def _environment(root):
    return {"HOME": str(root / "home"), "USERPROFILE": str(root / "home")}


@contextmanager
def killing_at(step):
    """Kills this process just before that call to the disk, counted from 0. None never does."""
    steps = itertools.count()

    def count(frame, event, function):
        if event == "c_call" and function.__name__ in _DISK_CALLS:
            is_text = isinstance(getattr(function, "__self__", None), str)
            if not is_text and next(steps) == step:
                os.kill(os.getpid(), 9)

    sys.setprofile(None if step is None else count)
    yield
    sys.setprofile(None)


def _work(root, verb, kill_at_step, pipe):
    os.environ.update(_environment(root))

    async def work():
        async with opened_desk(DataFolder(root / "data")) as desk:
            numbers = desk.ctx.queue.numbers_in_task(1, "waiting", "applied")
            pipe.send("begins")
            began = desk.ctx.clock()
            with killing_at(kill_at_step):
                getattr(deciding, verb)(desk.ctx, *numbers)
            pipe.send(desk.ctx.clock() - began)

    asyncio.run(work())

import os
import platform
import re
import signal
import sys
from pathlib import Path

import pytest

from benchmarks.startup import SFILES, drain, in_terminal
from tests.rig import opened_desk, write

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX pseudo-terminal")


@pytest.fixture
async def editable(data, gate, shop, monkeypatch):
    """A waiting new file, and an editor that stays open."""
    async with opened_desk(data) as desk:
        await desk.propose("propose_new_file", path=str(shop / "new.txt"), content="proposed")
    editor = write(shop / "editor.py", "print('editing', flush=True)\ninput()\n")
    monkeypatch.setenv("EDITOR", f'"{sys.executable}" "{editor}"')


def test_a_signal_ends_the_app_while_an_editor_has_the_terminal(data, editable):
    with in_terminal([*SFILES, "--port", "0"]) as (process, terminal):
        drain(terminal, 60, until=b"proposed")
        os.write(terminal, b"e")
        drain(terminal, 60, until=b"editing")
        process.terminate()
        drain(terminal, 60, until=b"\x1b[23;0t")  # The title is put back last.
        assert process.wait(60) == 0


def test_the_demo_runs_in_a_terminal_and_leaves_nothing_behind(home, monkeypatch):
    (scratch := home.parent / "tmp").mkdir()
    monkeypatch.setenv("TMPDIR", str(scratch))
    with in_terminal([*SFILES, "demo"]) as (process, terminal):
        drain(terminal, 60, until=b"\x1b]2;(1) sfiles\x07")
        os.write(terminal, b"q")
        drain(terminal, 60, until=b"\x1b[?1049l")  # back from the alternate screen
        assert process.wait(60) == 0
    assert set(home.parent.rglob("*")) == {home, scratch}


@pytest.mark.parametrize("editing", [False, True])
def test_closing_the_terminal_window_ends_the_app(data, editable, editing):
    with in_terminal([*SFILES, "--port", "0"]) as (process, terminal):
        drain(terminal, 60, until=b"proposed")
        if editing:
            os.write(terminal, b"e")
            drain(terminal, 60, until=b"editing")
        with open(os.devnull, "rb") as nothing:
            os.dup2(nothing.fileno(), terminal)
        if editing:
            process.send_signal(signal.SIGHUP)
        process.wait(30)
    assert not (data / "endpoint.json").exists()


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives threads a heap")
def test_no_thread_gets_a_heap_of_its_own(editable):
    with in_terminal([*SFILES, "--port", "0"]) as (process, terminal):
        drain(terminal, 60, until=b"proposed")
        maps = Path(f"/proc/{process.pid}/maps").read_text(encoding="utf-8")
    # Each further heap starts at a multiple of 64 MiB, and reserves the rest of that span.
    assert not re.findall(r"(?m)^\w+[048c]000000-\w+ rw-p .*\n\w+-\w+[048c]000000 ---p ", maps)

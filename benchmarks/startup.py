"""The real command in a terminal: its first frame beside an empty Textual app's, and idling."""

import os
import select
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from benchmarks.measure import percentile, print_table, ratio_row, scratch_home, verdict
from tests.rig import SFILES

ROUNDS = 11
WAITING = 5
IDLE_SECONDS = 30
EMPTY = """
from textual.app import App
from textual.widgets import Static
class Empty(App):
    def compose(self):
        yield Static("Quit")
Empty().run()
"""


@contextmanager
def in_terminal(command: list[str]) -> Iterator[tuple[subprocess.Popen[bytes], int]]:
    """Yields the process, and the descriptor from which its screen is read."""
    import pty

    ours, theirs = pty.openpty()
    size = {"COLUMNS": "80", "LINES": "24", "TERM": "xterm-256color"}
    with subprocess.Popen(
        command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ | size
    ) as process:
        try:
            yield process, ours
        finally:
            process.kill()
            os.close(ours)
            os.close(theirs)


def drain(terminal: int, seconds: float, until: bytes = b"") -> None:
    seen, deadline = b"", time.monotonic() + seconds
    while not (until and until in seen) and (left := deadline - time.monotonic()) > 0:
        if select.select([terminal], [], [], left)[0]:
            seen += os.read(terminal, 65536)
    assert until in seen, seen[-500:]


def first_frame(command: list[str]) -> float:
    began = time.perf_counter()
    with in_terminal(command) as (_, terminal):
        drain(terminal, 60, until=b"Quit")
        return time.perf_counter() - began


def idle_share(command: list[str]) -> float:
    with in_terminal(command) as (app, terminal):
        drain(terminal, 15)  # for the server to load and the index to be built
        process = psutil.Process(app.pid)
        before = sum(process.cpu_times()[:4])
        drain(terminal, IDLE_SECONDS)
        return (sum(process.cpu_times()[:4]) - before) / IDLE_SECONDS


def main() -> None:
    if sys.platform == "win32":
        print("The start-up benchmark needs a POSIX pseudo-terminal.")
        return
    with scratch_home() as home:
        # Both use compiled modules, as an installed program does. The first round makes them.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ["PYTHONPYCACHEPREFIX"] = str(home.parent / "compiled")
        (shop := home / "shop").mkdir()
        subprocess.run([*SFILES, "grant", str(shop)], check=True, capture_output=True)
        for number in range(WAITING):
            call = ["call", "propose_new_file", f"path={shop}/{number}.py", "content=x = 1"]
            subprocess.run([*SFILES, *call], check=True, capture_output=True)
        app, empty = [*SFILES, "--port", "0"], [sys.executable, "-c", EMPTY]
        rounds = [(first_frame(app), first_frame(empty)) for _ in range(ROUNDS + 1)][1:]
        share = idle_share(app)
    ours, peer = (percentile(column, 50) for column in zip(*rounds, strict=True))
    print_table(
        f"Start-up and idling, with {WAITING} changes waiting",
        ["", "sfiles", "Empty Textual app", "Target", "Result"],
        [
            ratio_row(f"First frame, median of {ROUNDS}", ours, peer, 1.5),
            [f"CPU over {IDLE_SECONDS} s idle", f"{share:.2%}", "", "1%", verdict(share < 0.01)],
        ],
    )

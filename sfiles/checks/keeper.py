"""The small process between sfiles and a run, which sees to it that nothing outlives the run.

It reads one line of JSON that says what to start. When that command ends, or its own standard
input closes, it ends everything that the command began. The system closes that pipe however
sfiles dies, so a killed sfiles leaves nothing running either.
"""

import ctypes
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue
from threading import Thread

import psutil

RUN_MARK = "SFILES_RUN"
_CANNOT_START = 127
_INTERRUPTED = 130
_GRACE_SECONDS = 1.0
_PATIENCE_SECONDS = 4.0


def end_family(mark: str, *, descendants: bool = False, session: int | None = None) -> None:
    """Asks, then kills, until none is left: a process may fork while its parent is being ended."""
    began = time.monotonic()
    asked: set[psutil.Process] = set()
    while family := _family(mark, descendants, session):
        waited = time.monotonic() - began
        for process in family:
            with suppress(psutil.Error):
                if waited > _GRACE_SECONDS:
                    process.kill()
                elif process not in asked:
                    process.terminate()
        if waited > _PATIENCE_SECONDS:  # It belongs to another user, or is stuck in the kernel.
            return
        asked |= family
        time.sleep(0.02)


def _family(mark: str, descendants: bool, session: int | None) -> set[psutil.Process]:
    """macOS cannot adopt orphans, so there a daemon is known by its session or its environment."""
    me = psutil.Process()
    below = set(me.children(recursive=True) if descendants else [])
    family = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.create_time() < me.create_time() or process.status() == psutil.STATUS_ZOMBIE:
                continue
            in_session = sys.platform != "win32" and os.getsid(process.pid) == session
            if process in below or in_session or process.environ().get(RUN_MARK) == mark:
                family.add(process)
    return family


if sys.platform == "win32":

    def _hold_descendants() -> None:
        """Joins a job that ends all its members when its only handle closes, as this exits."""
        kernel = ctypes.WinDLL("kernel32")
        kernel.CreateJobObjectW.restype = ctypes.c_void_p
        job = ctypes.c_void_p(kernel.CreateJobObjectW(None, None))
        # JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with KILL_ON_JOB_CLOSE in its LimitFlags.
        limits = (ctypes.c_uint32 * (36 if sys.maxsize > 2**32 else 28))()
        limits[4] = 0x2000
        kernel.SetInformationJobObject(job, 9, limits, ctypes.sizeof(limits))
        kernel.AssignProcessToJobObject(job, ctypes.c_void_p(-1))

    def _command_line(argv: list[str]) -> str | list[str]:
        """cmd.exe reads its last argument raw, so the usual quoting would change the line."""
        if argv[1:-1] == ["/d", "/s", "/c"]:
            return f'{subprocess.list2cmdline(argv[:-1])} "{argv[-1]}"'
        return argv

    def _wait_for(child: subprocess.Popen[bytes]) -> int:
        return child.wait()

else:

    def _hold_descendants() -> None:
        if sys.platform == "linux":
            ctypes.CDLL(None).prctl(36, 1, 0, 0, 0)  # PR_SET_CHILD_SUBREAPER: orphans come here.

    def _command_line(argv: list[str]) -> str | list[str]:
        return argv

    def _wait_for(child: subprocess.Popen[bytes]) -> int:
        """Reaps adopted orphans meanwhile. Death by a signal is reported as a shell would."""
        while (ended := os.wait())[0] != child.pid:
            pass
        status = os.waitstatus_to_exitcode(ended[1])
        return status if status >= 0 else 128 - status


def _wait_for_sfiles() -> int:
    with suppress(OSError):
        os.read(0, 1)
    return _INTERRUPTED


def _keep() -> int:
    if not (line := sys.stdin.buffer.readline()):
        return _INTERRUPTED
    order = json.loads(line)
    endings: SimpleQueue[int] = SimpleQueue()
    signal.signal(signal.SIGTERM, lambda *_: endings.put(_INTERRUPTED))
    _hold_descendants()
    try:
        child = subprocess.Popen(
            _command_line(order["argv"]),
            cwd=order["folder"],
            env=order["environment"] | {RUN_MARK: order["mark"]},
            stdin=subprocess.DEVNULL,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        os.write(1, f"The command could not start: {error}\n".encode("utf-8", "replace"))
        return _CANNOT_START

    def watch(wait: Callable[[], int]) -> None:
        Thread(target=lambda: endings.put(wait()), daemon=True).start()

    watch(lambda: _wait_for(child))
    watch(_wait_for_sfiles)
    status = endings.get()
    # On Windows this process's own console is a descendant, and the job catches the rest.
    end_family(order["mark"], descendants=sys.platform != "win32", session=child.pid)
    return status


if __name__ == "__main__":
    # Windows' statuses are unsigned, and _exit takes a signed one.
    os._exit(ctypes.c_int32(_keep()).value)

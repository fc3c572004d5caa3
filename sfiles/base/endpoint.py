"""How other processes find the running app. What the bridge uses here is standard library."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal

if TYPE_CHECKING:
    from socket import socket

Role = Literal["model", "control", "chat"]
# Each role has a token of its own, which opens one route and stands in one file.
ROUTES: dict[Role, tuple[str, str]] = {
    "model": ("/mcp", "endpoint.json"),
    "control": ("/control", "control.json"),
    "chat": ("/chat", "chat.json"),
}


class NotRunning(Refusal):
    """Nothing was sent."""


class CutOff(Refusal):
    """The request was sent, so it may have been carried out."""


def token(data: DataFolder, role: Role) -> str:
    """Made on first use, then the same for good."""
    import secrets

    from sfiles.base.app_files import write_atomically

    file = data / "tokens.json"
    tokens = _read(file)
    if not all(isinstance(tokens.get(name), str) and tokens[name] for name in ROUTES):
        tokens = {name: secrets.token_urlsafe(32) for name in ROUTES}
        data.create()
        write_atomically(file, json.dumps(tokens).encode("utf-8"))
    return str(tokens[role])


@contextmanager
def announced(data: DataFolder, port: int) -> Iterator[None]:
    from sfiles.base.app_files import write_atomically

    try:
        for role, (route, name) in reversed(ROUTES.items()):
            entry = {"url": f"http://127.0.0.1:{port}{route}", "token": token(data, role)}
            write_atomically(data / name, json.dumps(entry | {"pid": os.getpid()}).encode("utf-8"))
        yield
    finally:
        withdraw(data)


def withdraw(data: DataFolder) -> None:
    for _, name in ROUTES.values():
        (data / name).unlink(missing_ok=True)


def running_url(data: DataFolder, role: Role = "model") -> str | None:
    """A killed app leaves its files behind, and its port may since have gone to a stranger."""
    url = _read(data / ROUTES[role][1]).get("url")
    is_ours = isinstance(url, str) and url.startswith("http://127.0.0.1:")
    return url if is_ours and is_locked(data / "app.lock") else None


def post(
    data: DataFolder,
    role: Role,
    body: object,
    headers: dict[str, str] | None = None,
    on_sent: Callable[[Callable[[], None]], None] = lambda hang_up: None,
) -> Any:
    """Sends JSON to the running app, once, and returns its JSON answer.

    `on_sent` is handed a function with which another thread can give up waiting for the answer.
    """
    from http.client import HTTPConnection, HTTPException

    not_running = NotRunning("sfiles is not running, so nothing was done.")
    if not (url := running_url(data, role)):
        raise not_running
    connection = HTTPConnection(url.split("/")[2], timeout=3600)
    try:
        connection.connect()
    except OSError:
        raise not_running from None
    try:
        connection.request(
            "POST",
            ROUTES[role][0],
            json.dumps(body).encode("ascii"),
            {
                "Authorization": f"Bearer {_read(data / ROUTES[role][1]).get('token')}",
                "Content-Type": "application/json",
                "Accept": "application/json, text/event-stream",
                **(headers or {}),
            },
        )
        on_sent(partial(_hang_up, connection.sock))
        response = connection.getresponse()
        if response.status == 413:
            raise Refusal("The request is too large, so nothing was done.", "Send less at a time.")
        return json.loads(response.read())
    except (OSError, HTTPException, ValueError):
        raise CutOff("sfiles closed during the call, which may or may not have run.") from None
    finally:
        connection.close()


def _hang_up(line: "socket") -> None:
    from socket import SHUT_RDWR

    with suppress(OSError):
        line.shutdown(SHUT_RDWR)


@contextmanager
def holding(lock: Path, patience: float) -> Iterator[bool]:
    """Yields whether the lock was won. The system frees it if the process is killed."""
    from filelock import FileLock, Timeout

    held = FileLock(lock, mode=0o600, thread_local=False)
    with suppress(Timeout):
        held.acquire(timeout=patience, poll_interval=0.01)
    try:
        yield held.is_locked
    finally:
        held.release()


def is_locked(lock: Path) -> bool:
    """Looks without filelock, which takes longer to import than the bridge takes to start."""
    try:
        with lock.open("rb", buffering=0) as file:
            return not _is_free(file.fileno())
    except OSError:
        return False


def _is_free(descriptor: int) -> bool:
    """Two processes that look at once must not mistake each other for the app."""
    if sys.platform == "win32":
        import msvcrt

        for _ in range(4):  # It has no shared lock, so a clash with another looker is waited out.
            with suppress(OSError):
                msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
                return True
            time.sleep(0.001)
    else:
        import fcntl

        with suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
            return True
    return False


def _read(file: Path) -> dict[str, Any]:
    try:
        found = json.loads(file.read_bytes())
    except (OSError, ValueError):
        return {}
    return found if isinstance(found, dict) else {}

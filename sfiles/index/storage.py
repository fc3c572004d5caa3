"""`names/`: the parts that together make the index, and a summary of them.

A part is never changed. A later part may list a folder again; the earlier listing does no harm,
since every hit is looked for on the disk before it is returned.
"""

from __future__ import annotations

import marshal
import mmap
import os
import time
import zlib
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from sfiles.index.scope import Scope

if TYPE_CHECKING:
    from sfiles.index.table import Part

# Change this with any stored field, or with what goes into one: older files are then rebuilt.
_FORMAT = b"sfiles names 3\n"


class Summary(NamedTuple):
    names: int
    folders: int
    parts: list[str]
    finished: tuple[Any, ...] | None  # the scope that was walked to its end, if one was


class Storage:
    def __init__(self, folder: str) -> None:
        self.folder = folder

    def parts(self) -> list[str]:
        """Oldest first."""
        return sorted(name for name in self._files() if name.endswith(".part"))

    def load(self, name: str) -> Part | None:
        from sfiles.index.table import Part, Table

        tables = self._read(name)
        return Part(*map(Table.unpacked, tables)) if tables else None

    def add(self, part: Part) -> str:
        name = f"{time.time_ns():020}.part"
        while name in self._files():  # Windows' clock is coarse
            name = f"{int(name[:20]) + 1:020}.part"
        self._write(name, tuple(map(tuple, part)))
        return name

    def summary(self) -> Summary | None:
        fields = self._read("summary")
        return Summary(*fields) if fields else None

    def summarize(self, summary: Summary) -> None:
        self._write("summary", tuple(summary))

    def covers(self, scope: Scope) -> bool:
        """Whether that scope was walked to its end, and no part has gone missing since."""
        summary = self.summary()
        if summary is None or summary.finished != tuple(scope):
            return False
        return set(summary.parts) <= set(self.parts())

    def keep_only(self, names: list[str]) -> None:
        for name in set(self._files()).difference(names):
            self._remove(name)

    def _files(self) -> list[str]:
        try:
            return os.listdir(self.folder)
        except OSError:
            return []

    def _read(self, name: str) -> Any:
        """A damaged file is removed, so that what it held is listed again."""
        try:
            # Mapped for a moment: a copy would leave a hole of its size in the app's heap.
            with (
                open(os.path.join(self.folder, name), "rb") as file,
                mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped,
                memoryview(mapped)[len(_head(b"")) :] as body,
            ):
                if mapped[: len(_head(b""))] == _head(body):
                    return marshal.loads(body)
        except OSError:
            return None
        except (ValueError, EOFError):  # empty, or written by a newer Python
            pass
        self._remove(name)
        return None

    def _write(self, name: str, value: Any) -> None:
        """Not synced: the checksum tells what a power cut has spoiled."""
        if os.path.isfile(self.folder):
            os.remove(self.folder)
        with suppress(FileExistsError):
            os.mkdir(self.folder, 0o700)
        body = marshal.dumps(value)
        scratch = os.path.join(self.folder, f"{os.getpid()}.new")
        with open(scratch, "wb") as file:
            file.write(_head(body))
            file.write(body)
        os.replace(scratch, os.path.join(self.folder, name))

    def _remove(self, name: str) -> None:
        with suppress(OSError):
            os.remove(os.path.join(self.folder, name))


def _head(body: bytes | memoryview) -> bytes:
    return _FORMAT + zlib.crc32(body).to_bytes(4)

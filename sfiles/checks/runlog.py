"""`runs/`: a run's bytes as they came. `N.log` is the newest part, after `N.earlier.log`."""

from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from aiofiles.threadpool.binary import AsyncFileIO

PART_BYTES = 4_000_000


class RunLog:
    def __init__(self, folder: Path, run_id: int) -> None:
        self._newest = folder / f"{run_id}.log"
        self._earlier = folder / f"{run_id}.earlier.log"
        self._file: AsyncFileIO | None = None
        self._size = 0

    async def write(self, data: bytes) -> None:
        import aiofiles.os

        if self._size >= PART_BYTES:
            await self.close()
            await aiofiles.os.replace(self._newest, self._earlier)
        if self._file is None:
            await aiofiles.os.makedirs(self._newest.parent, exist_ok=True)
            self._file, self._size = await aiofiles.open(self._newest, "wb", buffering=0), 0
        self._size += await self._file.write(data)

    async def close(self) -> None:
        if file := self._file:
            self._file = None
            with suppress(OSError):
                await file.close()

    async def read(self) -> bytes:
        """What is left of it, which may be nothing."""
        import aiofiles

        data = b""
        for part in (self._earlier, self._newest):
            with suppress(OSError):
                async with aiofiles.open(part, "rb") as file:
                    data += await file.read()
        return data


def prune_logs(folder: Path, kept: set[int]) -> None:
    for file in folder.glob("*.log"):
        number = file.name.partition(".")[0]
        if number.isdecimal() and int(number) not in kept:
            with suppress(OSError):
                file.unlink()

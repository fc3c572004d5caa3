"""`contents/`: the large parts of proposals, each stored once under its SHA-256."""

from pathlib import Path

from sfiles.base.app_files import write_atomically
from sfiles.base.refusal import Refusal, refusing_with, why
from sfiles.changes.disk import sync_folder
from sfiles.changes.steps import content_at, content_of, digest_of


class Lost(Refusal):
    pass


class Contents:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def keep(self, data: bytes) -> str:
        """The bytes are on the disk before any record names them."""
        content = content_of(data)
        with refusing_with("sfiles cannot write its records"):
            if content_at(file := self._folder / content.digest) != content:
                self._folder.mkdir(exist_ok=True)
                write_atomically(file, data)
                sync_folder(self._folder)
        return content.digest

    def fetch(self, digest: str) -> bytes:
        try:
            data = (self._folder / digest).read_bytes()
        except OSError as error:
            raise Lost(why(error)) from error
        if digest_of(data) != digest:
            raise Lost("it is damaged")
        return data

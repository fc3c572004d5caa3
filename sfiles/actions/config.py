"""The settings in force, which follow `config.toml`."""

from pathlib import Path

from sfiles.base.app_files import signature
from sfiles.base.settings import load_settings


class Config:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._signature = signature(file)
        self.settings = load_settings(file)

    def reload(self) -> bool:
        """Whether the file was edited. A faulty one is refused once, and changes nothing."""
        if (now := signature(self.file)) == self._signature:
            return False
        self._signature = now
        self.settings = load_settings(self.file)
        return True

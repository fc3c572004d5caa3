"""The settings in force, which follow `config.toml` and, where it is silent, the loaded model."""

from dataclasses import replace
from pathlib import Path

from sfiles.base.app_files import read_toml, signature
from sfiles.base.settings import Settings, load_settings


class Config:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.fitted_reply_chars: int | None = None
        self._load()

    @property
    def settings(self) -> Settings:
        fitted = None if self._sets_reply_chars else self.fitted_reply_chars
        return replace(self._written, reply_chars=fitted) if fitted else self._written

    def reload(self) -> bool:
        """Whether the file was edited. A faulty one is refused once, and changes nothing."""
        if signature(self.file) == self._signature:
            return False
        self._load()
        return True

    def _load(self) -> None:
        self._signature = signature(self.file)
        self._written = load_settings(self.file)
        self._sets_reply_chars = "reply_chars" in read_toml(self.file)

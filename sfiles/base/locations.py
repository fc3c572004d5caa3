"""Where sfiles and LM Studio keep their own files."""

import os
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class DataFolder:
    root: Path

    @classmethod
    def find(cls) -> "DataFolder":
        if chosen := os.environ.get("SFILES_HOME"):
            return cls(real(Path(chosen).expanduser()))
        from platformdirs import user_data_path

        return cls(real(user_data_path("sfiles", appauthor=False)))

    def create(self) -> None:
        self.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.root.chmod(0o700)

    def __truediv__(self, name: str) -> Path:
        return self.root / name


def real(path: Path | str) -> Path:
    """Absolute, with links followed. Unlike Path.resolve, a loop of links does not raise."""
    return Path(os.path.realpath(path))


def in_real_documents(path: Path) -> Path:
    """`~/Documents/x` where the system keeps Documents, often in OneDrive, unless it exists."""
    from platformdirs import user_documents_path

    usual = Path.home() / "Documents"
    if not path.is_relative_to(usual) or os.path.lexists(path):
        return path
    return user_documents_path() / path.relative_to(usual)


def lmstudio_places() -> list[Path]:
    """Every place that is or could become LM Studio's home, and the file that points to it."""
    home = Path.home()
    return [
        lmstudio_home(),
        home / ".lmstudio-home-pointer",
        home / ".cache" / "lm-studio",
        home / ".lmstudio",
    ]


def lmstudio_home() -> Path:
    home = Path.home()
    try:
        pointed = (home / ".lmstudio-home-pointer").read_text(encoding="utf-8-sig").strip()
    except (OSError, UnicodeError):
        pointed = ""
    if pointed:
        return Path(pointed)
    older = home / ".cache" / "lm-studio"
    return older if older.exists() else home / ".lmstudio"

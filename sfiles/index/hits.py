"""What a query returns."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Hit:
    path: Path
    is_folder: bool
    granted: bool
    modified: float | None  # only if granted


@dataclass(frozen=True)
class Found:
    """`corrected` is the query as mended, or empty. While `building`, names may be missing."""

    hits: tuple[Hit, ...]
    corrected: str
    more: bool
    building: bool

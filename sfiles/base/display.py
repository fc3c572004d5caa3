"""Paths, sizes, times and outside text, as they are shown to a person or a model."""

import time
from collections.abc import Iterable
from pathlib import Path

from sfiles.base.regex import lazy_regex

_INVISIBLE = lazy_regex(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u061c\u180e\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069"
    "\ufeff\ufff9-\ufffb\ud800-\udfff\U000e0000-\U000e007f]"
    # Joiners belong in Persian, Indic scripts and emoji, but not beside ASCII.
    "|(?<![^\x00-\x7f])[\u200c\u200d](?![^\x00-\x7f])"
)


def visible(text: str) -> str:
    """Spells out whatever could move a cursor, reorder a line or hide. Keeps tabs and newlines."""
    if text.replace("\n", "").isprintable():  # the usual case, and many times quicker
        return text
    return _INVISIBLE.sub(lambda found: _spelled(ord(found[0])), text)


def one_line(text: str) -> str:
    return visible(text).replace("\n", "␊").replace("\t", "␉")


def hidden_characters(text: str) -> dict[str, str]:
    """Each character in `text` that `visible` spells out, by its spelling."""
    return {_spelled(ord(letter)): letter for letter in set(_INVISIBLE.findall(text))}


def _spelled(code: int) -> str:
    if code < 0x20:
        return chr(0x2400 + code)
    if 0xDC80 <= code <= 0xDCFF:  # a byte that was not valid in its encoding
        return f"<{code - 0xDC00:02X}>"
    return f"<U+{code:04X}>"


def show_path(path: Path) -> str:
    """Short and safe to print. Forward slashes, as models copy backslashes doubled."""
    home = Path.home()
    if path.is_relative_to(home) and home != home.parent:
        path = "~" / path.relative_to(home)
    return one_line(path.as_posix())


def show_size(size: float) -> str:
    if size < 1000:
        return f"{size:.0f} B"
    for unit in ("kB", "MB", "GB", "TB"):  # noqa: B007
        size /= 1000
        if size < 999.5:
            break
    return f"{size:.1f} {unit}" if size < 10 else f"{size:.0f} {unit}"


def show_time(moment: float) -> str:
    try:
        return time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
    except (OverflowError, OSError, ValueError):
        return "unknown time"


def show_span(seconds: float) -> str:
    """`4s`, `12m`, `1h12m` or `3d`."""
    minutes, whole_seconds = divmod(max(0, int(seconds)), 60)
    hours, minutes = divmod(minutes, 60)
    if hours >= 48:
        return f"{hours // 24}d"
    if hours:
        return f"{hours}h{minutes:02}m" if minutes else f"{hours}h"
    return f"{minutes}m" if minutes else f"{whole_seconds}s"


def show_numbers(numbers: Iterable[int]) -> str:
    return ", ".join(f"#{number}" for number in numbers)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else noun + 's'}"


def shortened(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1] + "…"

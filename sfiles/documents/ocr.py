"""Text in a picture, recognised by the system's tesseract. Nothing is uploaded or downloaded."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import NamedTuple

from sfiles.base.display import counted
from sfiles.documents.document import Part
from sfiles.documents.layout import Word, laid_out

RECOGNISED = ": scanned, recognised text"
NO_TESSERACT = ": a picture, not read (no tesseract)"
NO_TIME = ": a picture, not read (no time left)"
FAILED = ": a picture, not read (tesseract failed)"
UNREAD = (NO_TESSERACT, NO_TIME, FAILED)
# Its installer does not put it on the PATH.
_ON_WINDOWS = r"C:\Program Files\Tesseract-OCR\tesseract.exe"
_INSTALLERS = {
    "win32": "winget install UB-Mannheim.TesseractOCR",
    "darwin": "brew install tesseract",
}
# Each language slows it, so of a whole collection only the first few of these are used.
_WIDESPREAD = ("eng", "deu", "fra", "spa")
_MOST_LANGUAGES = 4
_LEAST_CONFIDENCE = 35
_LONGEST_SECONDS = 120


class _Found(NamedTuple):
    line: tuple[str, ...]
    centre: complex
    width: int
    height: int
    confidence: float
    text: str


def tesseract() -> str | None:
    return shutil.which("tesseract") or shutil.which(_ON_WINDOWS)


def how_to_install() -> str:
    command = _INSTALLERS.get(sys.platform, "sudo apt install tesseract-ocr")
    return f"Install it with `{command}`, or its like on your system."


@cache
def languages(program: str) -> list[str]:
    listed = subprocess.run([program, "--list-langs"], capture_output=True, timeout=20, check=False)
    names = listed.stdout.decode("utf-8", "replace").splitlines()[1:]
    names = [name for name in names if name not in ("osd", "snum", "equ")]
    return (
        [name for name in _WIDESPREAD if name in names]
        + [name for name in names if name not in _WIDESPREAD]
    )[:_MOST_LANGUAGES]


def scan_part(place: str, typed: str, picture: Callable[[], bytes], deadline: float) -> Part:
    """A page that is a picture. `typed` is any real text on it, such as a stamp."""
    seconds = min(deadline - time.monotonic(), _LONGEST_SECONDS)
    try:
        if not (program := tesseract()):
            return Part(place, typed, NO_TESSERACT, is_scan=True)
        if seconds > 0:
            text = _text(_words(program, drawn, seconds)) if (drawn := picture()) else ""
            about = RECOGNISED if text else ": a picture, no text recognised"
            return Part(place, "\n".join(filter(None, [typed, text])), about, is_scan=True)
    except subprocess.CalledProcessError:
        return Part(place, typed, FAILED, is_scan=True)
    except subprocess.TimeoutExpired:
        pass
    return Part(place, typed, NO_TIME, is_scan=True)


def _words(program: str, picture: bytes, seconds: float) -> list[_Found]:
    # Mode 1 finds which way up the page is. More threads only slow it.
    options = ["--psm", "1", "-l", "+".join(languages(program)), "-c", "tessedit_create_tsv=1"]
    table = subprocess.run(
        [program, "stdin", "stdout", *options],
        input=picture,
        capture_output=True,
        timeout=seconds,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
        check=True,
    ).stdout.decode("utf-8", "replace")
    words = []
    for row in (line.split("\t") for line in table.splitlines()[1:]):
        # A table's upright rules are taken for letters.
        if text := "".join(row[11:]).strip("| "):
            left, top, width, height = map(int, row[6:10])
            centre = complex(left + width / 2, top + height / 2)
            words.append(_Found(tuple(row[2:5]), centre, width, height, float(row[10]), text))
    return words


def _text(words: list[_Found]) -> str:
    """Lines that tesseract itself doubts are mostly a photo's texture, and are not passed on."""
    lines = [list(line) for _, line in groupby(words, lambda word: word.line)]
    clear = [
        line
        for line in lines
        if statistics.fmean(word.confidence for word in line) > _LEAST_CONFIDENCE
    ]
    if not clear:
        return ""
    upright = _direction(clear).conjugate()
    text, _ = laid_out([_straightened(line, upright) for line in clear])
    unclear = len(lines) - len(clear)
    return text + (f"\n[{counted(unclear, 'unclear line')} left out]" if unclear else "")


def _direction(lines: list[list[_Found]]) -> complex:
    """The way that the lines run, on a page that may be askew or upside down."""
    along = sum(line[-1].centre - line[0].centre for line in lines)
    return along / abs(along) if along else 1


def _straightened(line: list[_Found], turn: complex) -> list[Word]:
    is_sideways = abs(turn.imag) > abs(turn.real)
    sizes = [
        (word.height, word.width) if is_sideways else (word.width, word.height) for word in line
    ]
    # The boxes hug the ink, and a line is taller than that.
    height = 1.4 * statistics.median(tall for _, tall in sizes)
    centres = [word.centre * turn for word in line]
    middle = statistics.median(centre.imag for centre in centres)
    return [
        Word(word.text + " ", centre.real - wide / 2, centre.real + wide / 2, middle, height)
        for word, centre, (wide, _) in zip(line, centres, sizes, strict=True)
    ]

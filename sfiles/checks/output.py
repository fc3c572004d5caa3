"""A run's output as a terminal would leave it, in bounded memory."""

import codecs
import re

from sfiles.base.display import visible
from sfiles.base.encoding import guess_legacy
from sfiles.base.regex import lazy_regex

MOST_LINES = 20_000
MOST_CHARS = 4_000_000
LONGEST_LINE = 4000
_HIGHEST_REDRAW = 200
_MOST_RESCUED = 40
_OPENING_LINES = 200

_COLOUR = lazy_regex(r"(\x1b\[[0-9;:]{0,60}m)")
_RESET = lazy_regex(r"\x1b\[(?:0*m|0+;)")
# Any control but a line break or a colour. Groups: a CSI sequence's argument and its letter.
_CONTROL = lazy_regex(
    r"[\r\x08]|\x1b(?!\[[0-9;:]{0,60}m)(?:"
    r"\[([0-?]{0,60})[ -/]{0,4}([@-~])"
    r"|[\]PX^_][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"
    r"|[ -/]{0,4}[0-OQ-WYZ\\`-~])"
)
_UNFINISHED = lazy_regex(
    r"\x1b(?:\[[0-?]{0,60}[ -/]{0,4}|[\]PX^_][^\x07\x1b\n]{0,2000}\x1b?|[ -/]{0,4})\Z"
)
_STRAY = lazy_regex("[\udc80-\udcff]")
_WITH_STRAYS = lazy_regex("[^\n\x1b]{0,10}[\udc80-\udcff][^\n\x1b]{0,100}")
_ALARMS = ("fail", "error", "panic", "fatal", "traceback", "exception", "not ok", *"✕✖✗×●")


class Output:
    """Index 0 is the oldest line still held; `dropped + index` stays the same as lines go.

    Text that follows a carriage return or a move upward replaces its whole line. That suits
    progress bars, and spares keeping a grid of cells.
    """

    def __init__(self) -> None:
        self.dropped = 0
        self.rescued: list[tuple[int, str]] = []
        """The first dropped lines that speak of a failure, with their numbers."""
        self.opening: list[str] = []
        """The very first lines, once any have been dropped."""
        self._lines = [""]
        self._row = 0
        self._at_start = True
        self._colour = ""
        self._decoder = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._held = ""
        self._unweighed = 0
        self._strays = b""
        self._legacy = "cp1252"

    def __len__(self) -> int:
        return len(self._lines) - (not self._lines[-1])

    def line(self, index: int) -> str:
        """Text and colour escapes, complete in itself. Any other control is spelled out."""
        pieces = _COLOUR.split(self._decoded(self._lines[index]))
        pieces[::2] = map(visible, pieces[::2])
        return "".join(pieces)

    def plain(self, index: int) -> str:
        return self._plain(self._lines[index])

    def feed(self, data: bytes, *, last: bool = False) -> None:
        # A terminal ignores NUL too, and that leaves most UTF-16 output readable.
        text = self._held + self._decoder.decode(data.replace(b"\0", b""), last)
        self._held = ""
        if not last and (unfinished := _UNFINISHED.search(text, max(0, len(text) - 2100))):
            text, self._held = text[: unfinished.start()], unfinished[0]
        if not text.isascii():
            self._learn_encoding(text)
        text, done = text.replace("\r\n", "\n"), 0
        if "\x1b" in text or "\r" in text or "\x08" in text:
            for control in _CONTROL.finditer(text):
                self._print(text[done : control.start()])
                self._obey(control)
                done = control.end()
        self._print(text[done:])
        self._trim(len(text))

    def _print(self, text: str) -> None:
        first, *rest = text.split("\n")
        self._write(first)
        appending = self._row == len(self._lines) - 1
        if appending and len(rest) > 1 and not self._colour and "\x1b" not in text:
            whole, rest = rest[:-1], rest[-1:]
            self._lines += map(_cut, whole) if max(map(len, whole)) > LONGEST_LINE else whole
            self._row += len(whole)
        for line in rest:
            self._row += 1
            self._at_start = True
            if self._row == len(self._lines):
                self._lines.append("")
            self._write(line)

    def _write(self, text: str) -> None:
        if not text:
            return
        coloured = "\x1b" in text
        if not self._at_start:
            self._lines[self._row] = _cut(self._lines[self._row] + text)
        elif not coloured or _COLOUR.sub("", text):
            self._lines[self._row] = _cut(self._colour + text)
            self._at_start = False
        if coloured and text.endswith("\x1b[0m"):
            self._colour = ""
        elif coloured:
            self._colour = _still_in_force(self._colour + text)

    def _obey(self, control: re.Match[str]) -> None:
        """Whatever is not named here, such as a title or a write to the clipboard, is dropped."""
        argument, letter = control[1] or "", control[2] or control[0]
        count = int(argument) if argument.isdecimal() else 0
        line = self._lines[self._row]
        if letter == "\r" or (letter == "G" and count <= 1):
            self._at_start = True
        elif letter in ("\x08", "D") and not self._at_start:
            self._lines[self._row] = _COLOUR.sub("", line)[: -max(count, 1)]
        elif letter in ("A", "F", "B", "E"):
            step = max(count, 1) * (-1 if letter in "AF" else 1)
            last = len(self._lines) - 1
            self._row = min(max(self._row + step, last - _HIGHEST_REDRAW, 0), last)
            self._at_start = True
        elif letter == "K" and (self._at_start or count):
            self._lines[self._row], self._at_start = "", True
        elif letter == "J" and not count:  # Clearing the whole screen would only lose output.
            self._lines[self._row :] = ["" if self._at_start else line]

    def _trim(self, added: int) -> None:
        """In batches, as weighing every line after every write would cost more than the rest."""
        self._unweighed += added
        excess = len(self._lines) - MOST_LINES
        if excess < MOST_LINES // 20 and self._unweighed < MOST_CHARS // 20:
            return
        self._unweighed, excess = 0, max(excess, 0)
        weight = sum(map(len, self._lines[excess:]))
        while weight > MOST_CHARS:
            weight -= len(self._lines[excess])
            excess += 1
        if excess and not self.dropped:
            self.opening = list(map(self._plain, self._lines[:_OPENING_LINES]))
        self._rescue(self._lines[:excess])
        del self._lines[:excess]
        self.dropped += excess
        self._row = max(0, self._row - excess)

    def _rescue(self, leaving: list[str]) -> None:
        if len(self.rescued) < _MOST_RESCUED and sounds_alarming("\n".join(leaving)):
            for number, line in enumerate(leaving, self.dropped):
                if len(self.rescued) < _MOST_RESCUED and sounds_alarming(line):
                    self.rescued.append((number, self._plain(line)))

    def _plain(self, line: str) -> str:
        line = _COLOUR.sub("", line)
        return line if line.isprintable() and line.isascii() else visible(self._decoded(line))

    def _learn_encoding(self, text: str) -> None:
        """From a small sample, which keeps the guess quick enough for the event loop."""
        if len(self._strays) < 200 and _STRAY.search(text):
            found = "\n".join(_WITH_STRAYS.findall(text)) + "\n"
            self._strays = (self._strays + found.encode("utf-8", "surrogateescape"))[:200]
            self._legacy = guess_legacy(self._strays)

    def _decoded(self, line: str) -> str:
        """Line by line, since the programs in one run need not agree on an encoding."""
        if line.isascii() or not (strays := len(_STRAY.findall(line))):
            return line
        valid = len(line) - len(line.encode("ascii", "ignore")) - strays
        if valid >= 2 * strays:
            return line
        return line.encode("utf-8", "surrogateescape").decode(self._legacy, "replace")


def sounds_alarming(text: str) -> bool:
    lowered = text.lower()
    return any(word in lowered for word in _ALARMS)


def _cut(line: str) -> str:
    if len(line) <= LONGEST_LINE:
        return line
    # Padding keeps a cut line at full length, so that later text cannot slip in behind it.
    return _UNFINISHED.sub("", line[:LONGEST_LINE]).ljust(LONGEST_LINE) + "…"


def _still_in_force(text: str) -> str:
    """The colour escapes that the next line inherits. Few tools stack more than a handful."""
    kept: list[str] = []
    for escape in reversed(_COLOUR.findall(text)[-6:]):
        kept.insert(0, escape)
        if reset := _RESET.match(escape):
            return "".join(kept[1:] if reset[0] == escape else kept)
    return "".join(kept)

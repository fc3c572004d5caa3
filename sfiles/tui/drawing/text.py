"""Styled lines. All outside text comes in through `styled`, which never parses markup."""

from collections.abc import Sequence
from itertools import accumulate

from rich.cells import cell_len, chop_cells
from rich.console import Console
from rich.style import Style
from rich.text import Text

from sfiles.base.display import one_line

Piece = str | tuple[str, str] | Text
_CONSOLE = Console()
_LONGEST_PARAGRAPH, _LONGEST_WORD = 5000, 20  # characters


def styled(*pieces: Piece) -> Text:
    """One line. A pair is a text and the name of a style in `themes.styles_of`."""
    line = Text(end="")
    for piece in pieces:
        if isinstance(piece, Text):
            line.append_text(piece)
        else:
            text, style = (piece, "") if isinstance(piece, str) else piece
            line.append(one_line(text), style)
    return line


def paragraphs(text: str, style: str = "") -> list[Text]:
    return [styled((line.expandtabs(4), style)) for line in text.split("\n")]


def clickable(line: Text, key: str) -> Text:
    """A click on it stands for that key."""
    line.stylize(Style(meta={"key": key}))
    return line


def wrapped(line: Text, width: int) -> list[Text]:
    return [line] if line.cell_len <= width else list(line.wrap(_CONSOLE, max(width, 2)))


def cuts(text: str, width: int) -> Sequence[int]:
    """Where each row starts when `text` is folded at `width` cells, and where the last ends."""
    width = max(width, 2)
    if text.isascii():
        return range(0, max(len(text), 1) + width, width)
    return [0, *accumulate(map(len, chop_cells(text, width)))]


def cuts_between_words(text: str, width: int) -> Sequence[int]:
    """The same, but after a space where one is near. Unlike in wrapping, no space is dropped."""
    if len(text) > _LONGEST_PARAGRAPH or len(text) * 2 <= width:
        return cuts(text, width)
    edges = [0]
    while (start := edges[-1]) < len(text):
        end = min(start + cuts(text[start : start + 4 * max(width, 2)], width)[1], len(text))
        space = text.rfind(" ", max(start + width // 2, end - _LONGEST_WORD), end)
        edges.append(space + 1 if space > start and end < len(text) else end)
    return edges


def fitted(line: Text, width: int, background: str = "") -> Text:
    line = line.copy()
    line.truncate(max(width, 1), overflow="ellipsis", pad=True)
    if background:
        line.stylize_before(background)
    return line


def spread(left: Text, right: Text, width: int) -> Text:
    """`right` stands at the edge, and `left` gives way to it."""
    return styled(fitted(left, width - right.cell_len - 1), " ", right) if right else left


def tail(text: str, width: int) -> str:
    """The end of a path says more than its start."""
    text = one_line(text)
    if cell_len(text) <= width:
        return text
    text = text[-max(width, 1) :]
    while text and cell_len(text) >= width:
        text = text[1:]
    return f"…{text}"


def path_line(path: str, width: int) -> Text:
    folder, slash, name = tail(path, width).rpartition("/")
    if folder.startswith("…") and not path.startswith("…"):  # Half of a folder's name says nothing.
        folder = "/".join(["…", *folder.split("/")[1:]])
    return styled((folder + slash, "muted"), name)


def hint(key: str, label: str) -> Text:
    return styled((key, "key"), " ", (label, "muted"))

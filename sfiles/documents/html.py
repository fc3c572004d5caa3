"""A web page as a browser shows it."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from string import ascii_lowercase

from selectolax.lexbor import LexborHTMLParser, LexborNode

from sfiles.base.encoding import decode
from sfiles.documents import marks
from sfiles.documents.document import Document, File
from sfiles.documents.marks import Look
from sfiles.documents.numbering import numeral

_NOT_SHOWN = {"head", "script", "style", "template", "noscript", "svg", "rp", "annotation"}
_BLOCKS = set(
    """
    address article aside blockquote br caption center dd details div dl dt fieldset figcaption
    figure footer form header hr legend li main nav p section summary td textarea th
    """.split()  # noqa: SIM905
)
_HIDDEN = re.compile(r"display:none|visibility:hidden|mso-hide:all")
_RAISED = re.compile(r"vertical-align:super|position:relative;top:-0?\.[3-9]\d*em")
_LOWERED = re.compile(r"vertical-align:sub|position:relative;top:0?\.[1-9]\d*em;vertical-align")
_FONT = re.compile(r"font-family:['\"]?(\w+)")
_CHARSET = re.compile(rb"""(?i)<meta[^>]*charset=["']?([\w-]+)""")
_RULE = re.compile(r"(?<![^{}])([^{}]*)\{([^{}]*)\}")
# White space that must outlast the folding of the rest.
_KEPT_SPACE = "\ufdda"
_LONGEST_CELL = 1000


def read(file: File) -> Document:
    source = decode(file.data)
    named = _CHARSET.search(file.data[:2000]) if source.encoding.guessed else None
    text = in_charset(file.data, named[1].decode("ascii")) if named else source.text
    return marks.document_of([page_text(text, with_links=False)])


def in_charset(data: bytes, charset: str) -> str:
    """Pages and mail may name a wrong encoding. Those that say Latin-1 mean Windows'."""
    try:
        return data.decode("cp1252" if charset.lower() == "iso-8859-1" else charset)
    except (LookupError, UnicodeDecodeError):
        return decode(data).text


def page_text(source: str, with_links: bool = True, sheet: str = "") -> str:
    """Marked, and not yet settled. `sheet` holds styles from outside the page."""
    page = LexborHTMLParser(source.encode("utf-8", "replace").decode("utf-8"))
    title = page.css_first("head > title")
    text = f"Title: {title.text().strip()}\n" if title and title.text().strip() else ""
    text += _Page(page, with_links, sheet).inside(page.body, Look()) if page.body else ""
    return re.sub(r" ?\n ?", "\n", re.sub(" +", " ", text)).strip().replace(_KEPT_SPACE, " ")


class _Page:
    def __init__(self, page: LexborHTMLParser, with_links: bool, sheet: str) -> None:
        self._with_links = with_links
        self._rules = _plain_rules(sheet + "".join(style.text() for style in page.css("style")))

    def inside(self, parent: LexborNode, look: Look) -> str:
        return "".join(self._node(child, look) for child in parent.iter(include_text=True))

    def _node(self, node: LexborNode, look: Look) -> str:
        name = node.tag or ""
        if node.is_text_node:
            text = re.sub(r"\s+", " ", node.text_content or "")
            return text if text == " " else marks.marked(text, look)
        if not node.is_element_node or name in _NOT_SHOWN:
            return ""
        style = self._style(node)
        if "hidden" in node.attributes or _HIDDEN.search(style):
            return marks.HIDDEN if node.text().strip() else ""
        is_run = name not in _BLOCKS
        font = _FONT.search(f"{style};font-family:{_value(node, 'face')}")
        look = Look(
            struck=look.struck or name in ("s", "del", "strike") or "line-through" in style,
            raised=look.raised or name == "sup" or (is_run and bool(_RAISED.search(style))),
            lowered=look.lowered or name == "sub" or (is_run and bool(_LOWERED.search(style))),
            font=font[1] if font else look.font,
        )
        return self._element(node, name, look)

    def _element(self, node: LexborNode, name: str, look: Look) -> str:
        match name:
            case "table":
                return self._table(node, look)
            case "ol" | "ul":
                return "\n".join(["", *self._items(node, look), ""])
            case "pre":
                return "\n" + marks.marked(node.text().replace(" ", _KEPT_SPACE), look) + "\n"
            case "img":
                is_spacer = _value(node, "width") in ("0", "1")
                return "" if is_spacer else marks.picture(_value(node, "alt"))
            case "input":
                return _answer(node)
            case "select":
                chosen = node.css("option[selected]") or node.css("option")[:1]
                return f" {', '.join(option.text() for option in chosen)} "
            case "mfrac" | "msup" | "msub":
                sign = {"mfrac": "/", "msup": "^", "msub": "_"}[name]
                return sign.join(f"({self._node(each, look)})" for each in node.iter())
            case "msqrt":
                return f"√({self.inside(node, look)})"
        text = self.inside(node, look)
        if name == "a" and self._with_links:
            return marks.link(text, _value(node, "href"))
        if re.fullmatch("h[1-6]", name) and text.strip():
            return f"\n{'#' * int(name[1])} {text.strip()}\n"
        return f"\n{text}\n" if name in _BLOCKS else text

    def _items(self, listing: LexborNode, look: Look) -> Iterator[str]:
        number = _number(listing, "start", 1)
        for child in listing.iter(include_text=True):
            text = self._node(child, look).strip()
            if child.tag == "li" and marks.unmarked(text):
                number = _number(child, "value", number)
                label = f"{numeral(number, _value(listing, 'type'))}."
                text = re.sub(r"\s*\n\s*", "\n" + 2 * _KEPT_SPACE, text)
                text = f"{label if listing.tag == 'ol' else '-'} {text}"
                number += 1
            yield text

    def _table(self, table: LexborNode, look: Look) -> str:
        lines, rows = [], []
        for group in table.iter():
            if group.tag == "caption":
                lines.append(self._node(group, look))
            for row in (row for row in group.iter() if row.tag == "tr"):
                if "hidden" in row.attributes or _HIDDEN.search(self._style(row)):
                    lines.append(marks.HIDDEN)
                    continue
                row_look = look._replace(struck=look.struck or "line-through" in self._style(row))
                rows.append([self._cell(cell, row_look) for cell in row.iter()])
        texts = [text for row in rows for text, _, _ in row]
        # Mail and old pages are laid out with tables inside tables.
        is_layout = table.css_first("td table") and any(" | " in text for text in texts)
        if is_layout or max(map(len, texts), default=0) > _LONGEST_CELL:
            return "\n".join(["", *lines, *texts, ""])
        grid = marks.table(marks.spread(rows))
        return "\n".join(["", *lines, *(_with_empty_cells(line) for line in grid), ""])

    def _cell(self, cell: LexborNode, look: Look) -> tuple[str, int, int]:
        return self._node(cell, look), _number(cell, "colspan", 1), _number(cell, "rowspan", 1)

    def _style(self, node: LexborNode) -> str:
        names = [f".{name}" for name in _value(node, "class").split()] + [f"#{node.id}"]
        names += [f"{node.tag}{name}" for name in names]
        own = _value(node, "style").lower().replace(" ", "")
        return ";".join([own, *(self._rules.get(name, "") for name in names)])


def _with_empty_cells(line: str) -> str:
    return re.sub(r"(?:^|(?<=\| )) (?=\|)", _KEPT_SPACE, line)


@lru_cache(maxsize=1)  # a book's pages share one sheet
def _plain_rules(sheet: str) -> dict[str, str]:
    """The rules for a lone class or id that no other rule, and no kind of screen, could undo."""
    sheet = re.sub(r"/\*.*?(?:\*/|\Z)", "", sheet, flags=re.DOTALL)
    mentions = Counter(re.findall(r"[.#][\w-]+", sheet))
    rules, depth, counted_to = {}, 0, 0
    for rule in _RULE.finditer(sheet):
        between = sheet[counted_to : rule.start()]
        depth, counted_to = depth + between.count("{") - between.count("}"), rule.end()
        for name in map(str.strip, rule[1].split(",")):
            if not depth and mentions[name.lstrip(ascii_lowercase)] == 1:
                rules[name] = re.sub(r"\s", "", rule[2].lower())
    return rules


def _answer(field: LexborNode) -> str:
    kind = _value(field, "type").lower()
    if kind in ("checkbox", "radio"):
        return marks.tick_box("checked" in field.attributes) + " "
    return "" if kind in ("hidden", "password") else f" {_value(field, 'value')} "


def _value(node: LexborNode, name: str) -> str:
    return node.attributes.get(name) or ""


def _number(node: LexborNode, name: str, default: int) -> int:
    return int(text) if re.fullmatch(r"[0-9]{1,9}", text := _value(node, name)) else default

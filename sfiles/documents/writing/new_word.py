"""A new Word document from Markdown, with Word's own styles, lists and tables."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode as Node

from sfiles.documents.writing.package import CONTENT_TYPES, zipped
from sfiles.documents.writing.splicing import element
from sfiles.documents.writing.word_runs import run_content

_SCHEMAS = "http://schemas.openxmlformats.org"
_RELATIONS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_NAMESPACES = f'xmlns:w="{_SCHEMAS}/wordprocessingml/2006/main" xmlns:r="{_RELATIONS}"'
_WORD_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml"
_LINKED = ("http://", "https://", "mailto:", "tel:")
_TEXT_WIDTH = 9000  # in twentieths of a point; fits both A4 and Letter
_DEEPEST_LIST = 8
_MONOSPACE = '<w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/>'
# In the order that the schema wants them.
_LOOKS = {
    "link": '<w:rStyle w:val="Hyperlink"/>',
    "code_inline": _MONOSPACE,
    "strong": "<w:b/>",
    "em": "<w:i/>",
    "s": "<w:strike/>",
}
_RULE = '<w:pBdr><w:bottom w:val="single" w:sz="6" w:space="1" w:color="auto"/></w:pBdr>'


def from_markdown(markdown: str) -> bytes:
    # A letter's address keeps its lines, and <b> stays text.
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("emphasis", "times_sign", _times_sign)
    document = _Document()
    body = "".join(document.blocks(Node(parser.parse(markdown)), "", 0)) or "<w:p/>"
    main = "word/document.xml"
    parts = {
        CONTENT_TYPES: _content_types(),
        "_rels/.rels": _relations([_relation("main", "officeDocument", main)]),
        main: f"<w:document {_NAMESPACES}><w:body>{body}<w:sectPr/></w:body></w:document>",
        "word/_rels/document.xml.rels": _relations(
            [_relation(name, name, f"{name}.xml") for name in ("styles", "numbering", "settings")]
            + document.links
        ),
        "word/styles.xml": f"<w:styles {_NAMESPACES}>{_styles()}</w:styles>",
        "word/numbering.xml": f"<w:numbering {_NAMESPACES}>{document.numbering()}</w:numbering>",
        # Without this, Word opens the file in its compatibility mode.
        "word/settings.xml": f"<w:settings {_NAMESPACES}><w:compat><w:compatSetting w:val="
        '"15" w:name="compatibilityMode" w:uri="http://schemas.microsoft.com/office/word"/>'
        "</w:compat></w:settings>",
    }
    declaration = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
    return zipped({name: (declaration + xml).encode("utf-8") for name, xml in parts.items()})


def _times_sign(state: StateInline, silent: bool) -> bool:
    """The stars in 2*3*4 are not emphasis."""
    around = state.src[max(0, state.pos - 1) : state.pos + 2]
    if state.src[state.pos] != "*" or len(around) < 3 or not around.replace("*", "0", 1).isalnum():
        return False
    if not around.isascii():  # scripts without spaces have no other way to emphasise
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


@dataclass
class _Document:
    links: list[str] = field(default_factory=list)
    lists: list[str] = field(default_factory=list)

    def blocks(self, parent: Node, properties: str, depth: int) -> Iterator[str]:
        for node in parent.children:
            match node.type:
                case "heading":
                    yield _paragraph(_style(f"Heading{node.tag[1]}"), self._runs(node))
                case "bullet_list" | "ordered_list":
                    yield from self._list(node, depth)
                case "blockquote":
                    yield from self.blocks(node, _style("Quote"), depth)
                case "fence" | "code_block":
                    yield _paragraph(properties, _run(node.content.rstrip("\n"), {"code_inline"}))
                case "table":
                    yield self._table(node)
                case "hr":
                    yield _paragraph(_RULE, "")
                case _:
                    yield _paragraph(properties, self._runs(node))
            if "<w:numPr>" in properties:  # only an item's first paragraph has its number
                properties = _style("ListParagraph")

    def numbering(self) -> str:
        numbered = list(enumerate(self.lists, 1))
        definitions = (
            f'<w:abstractNum w:abstractNumId="{number}">{levels}</w:abstractNum>'
            for number, levels in numbered
        )
        uses = (
            f'<w:num w:numId="{number}"><w:abstractNumId w:val="{number}"/></w:num>'
            for number, _ in numbered
        )
        return "".join([*definitions, *uses])

    def _list(self, node: Node, depth: int) -> Iterator[str]:
        """Each list has a numbering of its own, so that it starts where the Markdown does."""
        levels = (_level(node, level) for level in range(depth + 1))
        self.lists.append("".join(levels))
        number = f'<w:ilvl w:val="{depth}"/><w:numId w:val="{len(self.lists)}"/>'
        properties = f"{_style('ListParagraph')}<w:numPr>{number}</w:numPr>"
        for item in node.children:
            yield from self.blocks(item, properties, min(depth + 1, _DEEPEST_LIST))

    def _table(self, node: Node) -> str:
        rows = [row for section in node.children for row in section.children]
        columns = len(rows[0].children)
        grid = f'<w:gridCol w:w="{_TEXT_WIDTH // columns}"/>' * columns
        heading = "<w:trPr><w:tblHeader/></w:trPr>"
        content = "".join(
            f"<w:tr>{heading if row is rows[0] else ''}{''.join(map(self._cell, row.children))}"
            "</w:tr>"
            for row in rows
        )
        properties = '<w:tblStyle w:val="TableGrid"/><w:tblW w:w="5000" w:type="pct"/>'
        # The empty paragraph keeps two tables apart, and a body may not end in a table.
        return (
            f"<w:tbl><w:tblPr>{properties}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>{content}</w:tbl>"
            "<w:p/>"
        )

    def _cell(self, cell: Node) -> str:
        side = str(cell.attrs.get("style", "left")).removeprefix("text-align:")
        properties = f'<w:spacing w:before="40" w:after="40"/><w:jc w:val="{side}"/>'
        looks = frozenset({"strong"} if cell.type == "th" else ())
        return f"<w:tc>{_paragraph(properties, self._runs(cell, looks))}</w:tc>"

    def _runs(self, node: Node, looks: frozenset[str] = frozenset()) -> str:
        if node.type in ("softbreak", "hardbreak"):
            return _run("\n", looks)
        if node.type in ("text", "code_inline"):
            return _run(node.content, looks | {node.type})
        target = str(node.attrs.get("href") or node.attrs.get("src") or "")
        if target.lower().startswith(_LINKED) and "link" not in looks:
            name = f"link{len(self.links)}"
            self.links.append(_relation(name, "hyperlink", target, "External"))
            runs = "".join(self._runs(child, looks | {"link"}) for child in node.children)
            return f'<w:hyperlink r:id="{name}">{runs or _run(target, {"link"})}</w:hyperlink>'
        if target:  # a click must not open a file or a program, so the target is only shown
            runs = "".join(self._runs(child, looks) for child in node.children)
            return runs + _run(f" ({target})", looks)
        return "".join(self._runs(child, looks | {node.type}) for child in node.children)


def _run(text: str, looks: frozenset[str] | set[str]) -> str:
    properties = "".join(xml for look, xml in _LOOKS.items() if look in looks)
    return f"<w:r><w:rPr>{properties}</w:rPr>{run_content(text, 'w:')}</w:r>" if text else ""


def _paragraph(properties: str, runs: str) -> str:
    return f"<w:p><w:pPr>{properties}</w:pPr>{runs}</w:p>"


def _style(name: str) -> str:
    return f'<w:pStyle w:val="{name}"/>'


def _level(node: Node, level: int) -> str:
    kind, label = ("bullet", "•")
    if node.type == "ordered_list":
        kind, label = "decimal", f"%{level + 1}{node.markup}"
    return (
        f'<w:lvl w:ilvl="{level}"><w:start w:val="{node.attrs.get("start", 1)}"/>'
        f'<w:numFmt w:val="{kind}"/><w:lvlText w:val="{label}"/>'
        f'<w:pPr><w:ind w:left="{720 * (level + 1)}" w:hanging="360"/></w:pPr></w:lvl>'
    )


def _styles() -> str:
    def style(kind: str, key: str, name: str, content: str) -> str:
        base = '<w:basedOn w:val="Normal"/>' if kind == "paragraph" else ""
        return (
            f'<w:style w:type="{kind}" w:styleId="{key}"><w:name w:val="{name}"/>{base}'
            f"<w:qFormat/>{content}</w:style>"
        )

    sides = ("top", "left", "bottom", "right", "insideH", "insideV")
    borders = "".join(f'<w:{side} w:val="single" w:sz="4" w:color="999999"/>' for side in sides)
    margins = '<w:left w:w="108" w:type="dxa"/><w:right w:w="108" w:type="dxa"/>'
    table = f"<w:tblBorders>{borders}</w:tblBorders><w:tblCellMar>{margins}</w:tblCellMar>"
    item = '<w:pPr><w:ind w:left="720"/><w:contextualSpacing/></w:pPr>'
    link = '<w:rPr><w:color w:val="0563C1"/><w:u w:val="single"/></w:rPr>'
    headings = (
        style(
            "paragraph",
            f"Heading{level}",
            f"heading {level}",
            '<w:pPr><w:keepNext/><w:spacing w:before="280" w:after="100"/>'
            f'<w:outlineLvl w:val="{level - 1}"/></w:pPr>'
            f'<w:rPr><w:b/><w:sz w:val="{half_points}"/></w:rPr>',
        )
        for level, half_points in enumerate((36, 30, 26, 24, 22, 22), 1)
    )
    return "".join([
        '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Calibri" w:hAnsi="Calibri"/>'
        '<w:sz w:val="22"/></w:rPr></w:rPrDefault><w:pPrDefault><w:pPr><w:spacing w:after="160"/>'
        "</w:pPr></w:pPrDefault></w:docDefaults>"
        '<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/>'
        "</w:style>",
        *headings,
        style("paragraph", "ListParagraph", "List Paragraph", item),
        style("paragraph", "Quote", "Quote", '<w:pPr><w:ind w:left="720" w:right="720"/></w:pPr>'),
        style("character", "Hyperlink", "Hyperlink", link),
        style("table", "TableGrid", "Table Grid", f"<w:tblPr>{table}</w:tblPr>"),
    ])  # fmt: skip


def _content_types() -> str:
    kinds = {"document": "document.main"} | {n: n for n in ("styles", "numbering", "settings")}
    parts = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{_WORD_TYPE}.{kind}+xml"/>'
        for name, kind in kinds.items()
    )
    return (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels"'
        ' ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{parts}</Types>'
    )


def _relation(name: str, kind: str, target: str, mode: str | None = None) -> str:
    attributes = {"Id": name, "Type": f"{_RELATIONS}/{kind}", "Target": target, "TargetMode": mode}
    return element("Relationship", "", attributes)


def _relations(relations: list[str]) -> str:
    namespace = f"{_SCHEMAS}/package/2006/relationships"
    return element("Relationships", "".join(relations), {"xmlns": namespace})

"""An Excel workbook's sheets, tables and number formats, and the changes to them."""

import io
import zipfile
from contextlib import suppress
from functools import cached_property

from sfiles.base.refusal import Refusal
from sfiles.documents.number_formats import BUILT_IN
from sfiles.documents.writing.package import CONTENT_TYPES, Package, relations_of
from sfiles.documents.writing.splicing import Element, element, parse
from sfiles.documents.writing.worksheet import Worksheet

_BUILT_IN = BUILT_IN | {49: "@"}
_MOST_XML = 15 * 10**6
_FIRST_OWN_FORMAT = 164
_BEFORE_CALCULATION = ("sheets", "functionGroups", "externalReferences", "definedNames")


def require_modest(data: bytes) -> None:
    """Quick, and so asked before the workbook is read. Its reader will name any damage."""
    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(data)) as archive:
        sheets = (entry for entry in archive.infolist() if "/worksheets/" in entry.filename)
        if sum(entry.file_size for entry in sheets) > _MOST_XML:
            raise Refusal(
                f"A workbook can be changed up to {_MOST_XML // 10**6} MB of unpacked sheets.",
                "Ask the user to change this one by hand.",
            )


class Workbook:
    def __init__(self, data: bytes) -> None:
        self.package = package = Package(data)
        self._root = parse(package.parts[package.main])
        targets = package.related(package.main, "worksheet")
        self.parts = {
            sheet.get("name"): targets[sheet.get("id")]
            for sheet in self._root.descendants("sheet")
            if sheet.get("id") in targets
        }
        self._styles_part = next(iter(package.related(package.main, "styles").values()), "")
        self._sheets: dict[str, Worksheet] = {}

    @property
    def counts_from_1904(self) -> bool:
        properties = self._root.find("workbookPr")
        return properties is not None and properties.get("date1904") in ("1", "true")

    def sheet(self, name: str) -> Worksheet:
        source = self.package.parts[self.parts[name]]
        if name not in self._sheets or self._sheets[name].source is not source:
            self._sheets[name] = Worksheet(source)
        return self._sheets[name]

    def tables(self, sheet: str) -> dict[str, Element]:
        """By their parts."""
        parts = self.package.related(self.parts[sheet], "table").values()
        return {part: parse(self.package.parts[part]) for part in parts}

    def format_code(self, style: int) -> str:
        styles, codes = self._styles
        number = int(styles[style].get("numFmtId", "0")) if style < len(styles) else 0
        return codes.get(number) or _BUILT_IN.get(number, "General")

    def style_with(self, style: int, code: str) -> int:
        """A style like this one but for its number format. Adds it if need be."""
        styles, codes = self._styles
        if style >= len(styles):
            return style
        like, cell_styles = styles[style], styles[style].parent or styles[style]
        root = cell_styles.parent or cell_styles
        number = next((key for key, known in codes.items() if known == code), None)
        splices = []
        if number is None:
            number = max(_FIRST_OWN_FORMAT - 1, *codes, 0) + 1
            added = element(
                f"{root.prefix}numFmt", "", {"numFmtId": str(number), "formatCode": code}
            )
            if formats := root.find("numFmts"):
                splices += [
                    formats.extended(added),
                    formats.with_attributes(count=str(len(codes) + 1)),
                ]
            else:
                splices.append(root.children[0].preceded(element(f"{root.prefix}numFmts", added)))
        attributes = {**like.attributes, "numFmtId": str(number), "applyNumberFormat": "1"}
        xml = element(like.tag, "".join(child.xml for child in like.children), attributes)
        if xml in (known := [each.xml for each in styles]):
            return known.index(xml)
        splices += [
            cell_styles.extended(xml),
            cell_styles.with_attributes(count=str(len(styles) + 1)),
        ]
        self.package.change(self._styles_part, splices)
        del self._styles
        return len(styles)

    def drop_calculation_order(self) -> None:
        """Excel builds it anew, but calls a file damaged if it lists a cell with no formula."""
        package = self.package
        for key, part in package.related(package.main, "calcChain").items():
            del package.parts[part]
            for listing in (CONTENT_TYPES, relations_of(package.main)):
                entries = parse(package.parts[listing]).children
                own = [e for e in entries if e.get("Id") == key or e.get("PartName") == f"/{part}"]
                package.change(listing, [entry.replaced("") for entry in own])

    def calculate_on_opening(self) -> None:
        root = self._root
        if settings := root.find("calcPr"):
            splice = settings.with_attributes(fullCalcOnLoad="1")
        else:
            last = [child for child in root.children if child.name in _BEFORE_CALCULATION][-1]
            splice = last.followed(element(f"{root.prefix}calcPr", "", {"fullCalcOnLoad": "1"}))
        self.package.change(self.package.main, [splice])

    @cached_property
    def _styles(self) -> tuple[list[Element], dict[int, str]]:
        """The cells' styles, and the workbook's own number formats."""
        root = parse(self.package.parts.get(self._styles_part, b"<styleSheet/>"))
        styles, formats = (root.find(name) for name in ("cellXfs", "numFmts"))
        codes = {
            int(f.get("numFmtId")): f.get("formatCode")
            for f in (formats or root).children
            if f.name == "numFmt"
        }
        return styles.children if styles else [], codes

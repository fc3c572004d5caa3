"""The XML of a run: text in one look, in a Word document."""

import re
from collections.abc import Sequence

from sfiles.documents.writing.paragraphs import Stretch
from sfiles.documents.writing.splicing import Element, element, escaped

SIGNS = {"tab": "\t", "br": "\n", "noBreakHyphen": "-", "cr": "\n", "ptab": "\t"}
REVISIONS = ("ins", "del", "moveFrom", "moveTo", "rPrChange", "pPrChange", "trPrChange")
# The schema fixes the order of a run's properties. These stand before strike and after vertAlign.
_EARLY = ("rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps")
_LATE = ("rtl", "cs", "em", "lang", "eastAsianLayout", "specVanish", "oMath", "rPrChange")


def run_content(text: str, prefix: str) -> str:
    signs = {"\t": element(f"{prefix}tab"), "\n": element(f"{prefix}br")}
    return "".join(
        signs.get(part) or element(f"{prefix}t", escaped(part), {"xml:space": "preserve"})
        for part in re.split(r"([\t\n])", text)
        if part
    )


def runs(stretches: Sequence[Stretch], like: Sequence[Element], prefix: str) -> str:
    """New runs, with the properties `like` as each stretch changes them."""
    return "".join(
        element(f"{prefix}r", properties(like, each, prefix) + run_content(each.text, prefix))
        for each in stretches
    )


def properties(like: Sequence[Element], stretch: Stretch, prefix: str) -> str:
    looks, value = dict(stretch.looks), f"{prefix}val"
    early = [each.xml for each in like if each.name in _EARLY]
    late = [each.xml for each in like if each.name in _LATE or each.prefix != prefix]
    middle = {each.name: each.xml for each in like if each.xml not in early + late}
    if "struck" in looks:
        middle = {name: xml for name, xml in middle.items() if name not in ("strike", "dstrike")}
        early.append(element(f"{prefix}strike", "", {value: None if looks["struck"] else "0"}))
    if "raised" in looks or "lowered" in looks:
        shift = "subscript" if looks.get("lowered") else "baseline"
        shift = "superscript" if looks.get("raised") else shift
        middle["vertAlign"] = element(f"{prefix}vertAlign", "", {value: shift})
    content = "".join([*early, *middle.values(), *late])
    return element(f"{prefix}rPr", content) if content else ""


def properties_of(holder: Element | None, name: str) -> list[Element]:
    found = holder.find(name) if holder else None
    return found.children if found else []


def is_on(holder: Element, *path: str) -> bool:
    switch = holder.find(*path)
    return switch is not None and switch.get("val") not in ("0", "false", "off")

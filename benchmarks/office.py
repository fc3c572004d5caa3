"""Edits real documents through the tools: `python -m benchmarks.office FOLDER PICTURES [GLOB]`.

Each Word, RTF and Excel file under FOLDER is changed, and undone. LibreOffice then renders the
original and the changed copy. Their pages that differ go to PICTURES, side by side.
"""

import asyncio
import io
import re
import subprocess
import sys
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

import pypdfium2
from PIL import Image, ImageChops

from benchmarks.measure import print_table, scratch_home
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.documents.formats import extract, sheets_of
from sfiles.documents.numbers import read_number
from sfiles.documents.sheets import column_name
from sfiles.documents.writing.package import zipped
from sfiles.server.dispatch import call_tool
from tests.rig import Desk, number_in, opened_desk, write

SUFFIXES = (".docx", ".rtf", ".xlsx", ".xlsm")
NEW_WORD, NEW_LINE, NEW_NUMBER = "Zoë<&>", "Added line", 4321
TEXT_PARTS = re.compile(
    r"word/(document|header|footer|footnotes|endnotes|comments)\d*\.xml"
    r"|xl/(worksheets/\w+|tables/\w+|workbook|styles)\.xml"
)
_SAVED_RESULT = re.compile(rb"(</f>|<f [^>]*/>)<v>[^<]*</v>")
Call = tuple[str, dict[str, str]]


@dataclass
class Trial:
    name: str
    before: bytes
    after: bytes = b""
    made: int = 0
    refusals: list[str] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def main(folder: Path, pictures: Path, glob: str = "*") -> int:
    files = sorted(path for path in folder.rglob(glob) if path.suffix in SUFFIXES)
    pictures.mkdir(parents=True, exist_ok=True)
    with scratch_home() as home:
        trials = asyncio.run(_edit_all(files, home / "papers"))
        edited = [trial for trial in trials if trial.made]
        pdfs = _rendered(edited, home / "renders")
        rows = [
            [t.name, str(t.made), *_compared(t, pdfs, pictures), "; ".join(t.faults) or "none"]
            for t in edited
        ]
    print_table("Documents", ["File", "Changes", "Pages", "Gone", "New", "Faults"], rows)
    for trial in trials:
        for refusal in trial.refusals:
            print(f"{trial.name}: {refusal}")
    return int(not edited or any(trial.faults for trial in trials))


async def _edit_all(files: list[Path], papers: Path) -> list[Trial]:
    papers.mkdir()
    async with opened_desk(DataFolder.find()) as desk:
        await desk.do(f"grant {papers}")
        return [await _edit(desk, write(papers / file.name, file.read_bytes())) for file in files]


async def _edit(desk: Desk, path: Path) -> Trial:
    trial, numbers = Trial(path.name, path.read_bytes()), []
    try:
        calls = list((_in_sheets if ".xls" in path.suffix else _in_prose)(path))
    except Refusal:
        calls = [("add_line", {"text": NEW_LINE})]
    for tool, sent in calls:
        reply = await call_tool(desk.ctx, tool, {"file": str(path), **sent})
        if reply.is_error:
            trial.refusals.append(f"{tool} {sent}: {reply.text.splitlines()[-1]}")
        else:
            numbers.append(number_in(reply.text))
    for number in numbers:
        await desk.do(f"apply {number}")
    trial.after, trial.made = path.read_bytes(), len(numbers)
    for number in reversed(numbers):
        await desk.do(f"undo {number}")
    if path.read_bytes() != trial.before:
        trial.faults.append("undo gave other bytes")
    if numbers and path.suffix != ".rtf":
        trial.faults += _package_faults(_parts(trial.before), _parts(trial.after))
    return trial


def _in_prose(path: Path) -> Iterator[Call]:
    """A word in each part and in a table, a paragraph less, and one more."""
    document = extract(path.name, path.read_bytes())
    lines = document.text.split("\n")
    unique = [line for line in lines if document.text.count(line) == 1]
    places = [[line for line in part.text.split("\n") if line in unique] for part in document.parts]
    used = []
    for candidates in (*places, [line for line in unique if " | " in line]):
        for line in candidates:
            bare = re.sub(r"\[.*?\]|<.*?>", "", line)
            if line not in used and (word := re.search(r"\b[^\W\d_]{3,}\b", bare)):
                used.append(line)
                new = re.sub(rf"(?<!\[)\b{word[0]}\b", NEW_WORD, line, count=1)
                yield "edit_file", {"old_text": line, "new_text": new}
                break
    for line in [line for line in places[0] if line not in used and "[" not in line][:1]:
        yield "remove_line", {"text": line}
    yield "add_line", {"text": NEW_LINE}


def _in_sheets(path: Path) -> Iterator[Call]:
    """A number and a text in each of the first sheets, and a new row."""
    for sheet in sheets_of(path.name, path.read_bytes())[:3]:
        for kind, value in (float, NEW_NUMBER), (str, NEW_WORD):
            addresses = [
                f"{sheet.name}!{column_name(at)}{row.number}"
                for row in sheet.rows
                for at, cell in row.cells.items()
                if type(cell.value) is kind and "%" not in cell.shown
            ]
            for address in addresses[len(addresses) // 3 :][:1]:
                yield "set_value", {"name": address, "value": str(value)}
    yield "add_line", {"text": NEW_LINE}


def _parts(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def _package_faults(before: dict[str, bytes], after: dict[str, bytes]) -> Iterator[str]:
    # With a formula overwritten, Excel's list of them goes, and is struck from two indexes.
    is_unlisted = before.keys() - after.keys() == {"xl/calcChain.xml"}
    indexes = ("xl/calcChain.xml", "[Content_Types].xml", "xl/_rels/workbook.xml.rels")
    for name in before | after:
        if before.get(name) != after.get(name) and not (is_unlisted and name in indexes):
            ElementTree.fromstring(after[name])
            if not TEXT_PARTS.fullmatch(name):
                yield f"{name} changed"


def _rendered(trials: list[Trial], folder: Path) -> dict[str, Path]:
    """All in one start. A workbook also goes without its formulas' values, to be worked out."""
    copies = {}
    for trial in trials:
        copies |= {f"before-{trial.name}": trial.before, f"after-{trial.name}": trial.after}
        if ".xls" in trial.name:
            parts = {n: _SAVED_RESULT.sub(rb"\1", xml) for n, xml in _parts(trial.after).items()}
            copies[f"afresh-{trial.name}"] = zipped(parts)
    # The control: a file that needs repair must fail to convert.
    for trial in [trial for trial in trials if trial.name.endswith(".docx")][:1]:
        parts = {n: xml.replace(b"</w:p>", b"", 1) for n, xml in _parts(trial.after).items()}
        copies["broken.docx"] = zipped(parts)
    paths = [write(folder / f"{n.replace('.', '_')}{Path(n).suffix}", d) for n, d in copies.items()]
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True)
    pdfs = {name: path.with_suffix(".pdf") for name, path in zip(copies, paths, strict=True)}
    pdfs = {name: pdf for name, pdf in pdfs.items() if pdf.exists()}
    assert "broken.docx" not in pdfs, "LibreOffice opened a broken file"
    return pdfs


def _compared(trial: Trial, pdfs: dict[str, Path], pictures: Path) -> list[str]:
    """The count of pages, and the rendered words that went and came."""
    if f"after-{trial.name}" not in pdfs:
        trial.faults.append("LibreOffice cannot open it")
        return ["", "", ""]
    before, after = (pypdfium2.PdfDocument(pdfs[f"{s}-{trial.name}"]) for s in ("before", "after"))
    old, new = _words(before), _words(after)
    is_cropped = ".xls" in trial.name and b"Print_Area" in _parts(trial.after)["xl/workbook.xml"]
    if not is_cropped and not any(word in new for word in NEW_LINE.split()):
        trial.faults.append("the new line is not shown")
    if ".xls" in trial.name:
        afresh = _words(pypdfium2.PdfDocument(pdfs[f"afresh-{trial.name}"]))
        if differing := _values(afresh) - _values(new):
            trial.faults.append(f"LibreOffice calculates {differing}")
    _draw(before, after, pictures / trial.name)
    return [f"{len(before)} to {len(after)}", _few(old - new), _few(new - old)]


def _words(pdf: pypdfium2.PdfDocument) -> Counter[str]:
    return Counter(word for page in pdf for word in page.get_textpage().get_text_range().split())


def _values(words: Counter[str]) -> Counter[object]:
    """A result that is worked out afresh may take its format from the cells that it uses."""
    return Counter(n.value if (n := read_number(w, ".")) else w for w in words.elements())


def _few(words: Counter[str]) -> str:
    return f"{words.total()}: {' '.join(list(words)[:8])[:70]}"


def _draw(before: pypdfium2.PdfDocument, after: pypdfium2.PdfDocument, name: Path) -> None:
    for number, pages in enumerate(zip(before, after, strict=False), 1):
        left, right = (page.render().to_pil().convert("RGB") for page in pages)
        if ImageChops.difference(left, right).getbbox():
            both = Image.new("RGB", (left.width + right.width + 4, left.height))
            both.paste(left)
            both.paste(right, (left.width + 4, 0))
            both.save(f"{name}-{number}.png")


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve(), *sys.argv[3:]))

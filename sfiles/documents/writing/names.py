"""What a file's name says about how it can be changed or made. Quick to import."""

from pathlib import PurePath

from sfiles.base.refusal import Refusal
from sfiles.documents.document import locked
from sfiles.documents.formats import PDF, format_of, is_locked_package

WORKBOOKS = (".xlsx", ".xlsm", ".xltx", ".xltm")
MADE_FROM_TEXT = (".docx", ".xlsx", ".rtf")
_TEXT = (".txt", ".md", ".markdown", ".csv", ".tsv")
_FROM_MARKDOWN = "Name it .docx and send Markdown, or use .md or .txt."
_FROM_CSV = "Name it .xlsx and send CSV, or use .csv."
_BINARY = {
    ".docx .doc .docm .dot .dotx .odt .pages .pdf .epub .msg": _FROM_MARKDOWN,
    ".ppt .pptx .pptm .pps .ppsx .odp": _FROM_MARKDOWN,
    ".xlsx .xls .xlsm .xlsb .xltx .ods .numbers .sqlite .mdb .accdb .parquet": _FROM_CSV,
    ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .heic .avif .ico .psd": "Use .svg for a drawing.",
    ".zip .gz .tar .7z .rar .jar .exe .dll .mp3 .mp4 .wav .mov": "Use .md or .txt.",
}
_INSTEAD = {suffix: instead for suffixes, instead in _BINARY.items() for suffix in suffixes.split()}
_SAVED_AS = {"spreadsheet": ".xlsx", "Word document": ".docx", "text document": ".docx"}


def require_writable(path: PurePath, data: bytes) -> None:
    found = format_of(path.name, data[:1024])
    if not found or found.is_text or found.module in ("docx", "xlsx"):
        return
    if is_locked_package(data):
        raise locked(path.name)
    next_step = "If it is a form, call read_form." if found == PDF else "Tell the user."
    if suffix := _SAVED_AS.get(found.kind):
        next_step = f"Ask the user to save it as {suffix}."
    raise Refusal(f"{path.name} is not a text file, and can only be read.", next_step)


def require_no_conversion(source: PurePath, target: PurePath) -> None:
    """A copy or a new name does not turn text into a document."""
    suffix = target.suffix.lower()
    if source.suffix.lower() in _TEXT and suffix in (*_INSTEAD, *MADE_FROM_TEXT):
        instead = _INSTEAD.get(suffix, "")
        raise Refusal(
            f"{source.name} is text, and would not open as {suffix}.",
            f"Call propose_new_file with its text. {'' if suffix in MADE_FROM_TEXT else instead}",
        )


def require_makeable(path: PurePath) -> None:
    suffix = path.suffix.lower()
    if suffix in _INSTEAD and suffix not in MADE_FROM_TEXT:
        raise Refusal(f"A {suffix} file cannot be made from text.", _INSTEAD[suffix])

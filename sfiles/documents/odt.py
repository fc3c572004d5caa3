"""OpenDocument text."""

from sfiles.documents import marks
from sfiles.documents.archive import tag
from sfiles.documents.document import Document, File
from sfiles.documents.opendocument import OpenDocument


def read(file: File) -> Document:
    text = OpenDocument(file)
    lines = list(text.lines(text.body))
    for margin in text.shared.iterfind(".//{*}master-page/*"):
        if (name := tag(margin).partition("-")[0]) in ("header", "footer"):
            lines += [marks.place(name), *text.lines(margin)]
    return marks.document_of(lines + text.margins())

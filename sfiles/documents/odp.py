"""OpenDocument slides."""

from sfiles.documents import marks
from sfiles.documents.archive import attribute
from sfiles.documents.document import Document, File
from sfiles.documents.opendocument import OpenDocument


def read(file: File) -> Document:
    slides = OpenDocument(file)
    lines = []
    for number, page in enumerate(slides.body.iterfind("{*}page"), 1):
        is_hidden = slides.setting(attribute(page, "style-name"), "visibility") == "hidden"
        lines += [marks.slide(number, is_hidden), *slides.lines(page)]
    return marks.document_of(lines + slides.margins())

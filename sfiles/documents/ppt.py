"""PowerPoint's old format."""

from sfiles.documents import marks
from sfiles.documents.document import Document, File
from sfiles.documents.oxide_text import lines_of, sections_of

_NOTE = (
    "From this old format, charts and comments are left out, struck text is not marked, "
    "and a table may come one cell a line, without its columns."
)


def read(file: File) -> Document:
    lines = []
    for number, slide in enumerate(sections_of(file.name, file.data, "ppt"), 1):
        lines += [marks.slide(number, slide.get("hidden", False)), *lines_of(slide["elements"])]
        if spoken := "\n".join(lines_of(slide.get("speaker_notes") or ())):
            lines.append(marks.SPEAKER + spoken)
    return marks.document_of(lines, [_NOTE])

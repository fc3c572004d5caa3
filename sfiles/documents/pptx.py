"""PowerPoint slides. anydoc reads them, once each slide has been given its number."""

from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.sax.saxutils import escape

from sfiles.documents import marks
from sfiles.documents.anydoc_text import lines_of, parsed
from sfiles.documents.archive import Archive, link_id, namespace
from sfiles.documents.document import Document, File
from sfiles.documents.marks import Look

_DRAWING = "http://schemas.openxmlformats.org/drawingml/2006/main"


def read(file: File) -> Document:
    archive = Archive(file)
    main = archive.main_part("ppt/presentation.xml")
    links = archive.links(main)
    names = [links[link_id(each)].target for each in archive.xml(main).iterfind("{*}*/{*}sldId")]
    changed = {}
    for number, name in enumerate(names, 1):
        slide = changed[name] = _spelled_out(archive.xml(name))
        is_hidden = slide.attrib.pop("show", "1") in ("0", "false")
        for shapes in slide.iterfind("{*}cSld/{*}spTree"):
            for index, shape in reversed(list(enumerate(shapes))):
                if shape.find(".//{*}chart") is not None:
                    shapes.insert(index, _text_box(slide, "[chart]"))
            shapes.insert(0, _text_box(slide, marks.slide(number, is_hidden)))
            shapes.extend(_text_box(slide, text) for text in _comments(archive, name))
        for notes in archive.linked(name, "notesSlide"):
            changed[notes] = _spelled_out(archive.xml(notes))
    slides = parsed(file.name, archive.with_parts(changed), "pptx")
    return marks.document_of(lines_of(slides, quote=marks.SPEAKER))


def _spelled_out(root: Element) -> Element:
    for run in root.iterfind(".//{*}r"):
        look, text = run.find("{*}rPr"), run.find("{*}t")
        if look is not None and text is not None:
            height = float(look.get("baseline", "0").rstrip("%"))
            text.text = marks.marked(text.text or "", Look(raised=height > 0, lowered=height < 0))
    return root


def _comments(archive: Archive, slide: str) -> list[str]:
    parts = map(archive.xml, archive.linked(slide, "comments"))
    texts = (" ".join(each.itertext()).strip() for part in parts for each in part)
    return [marks.comment(number) + text for number, text in enumerate(texts, 1)]


def _text_box(slide: Element, text: str) -> Element:
    return ElementTree.fromstring(
        f'<sp xmlns="{namespace(slide).strip("{}")}"><txBody><p xmlns="{_DRAWING}">'
        f"<pPr><buNone/></pPr><r><t>{escape(text)}</t></r></p></txBody></sp>"
    )

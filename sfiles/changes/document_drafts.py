"""Drafts changes to Word, RTF and notebook files and to sheets. It runs in a child process.

A file is changed as its waiting changes leave it, since each proposal holds the whole new file.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Protocol

from sfiles.base.encoding import Decoded, Encoding
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import Located, not_found, passage_finder, require_one_place
from sfiles.changes.kinds.document import CellEdit, DocumentEdit, NewDocument
from sfiles.changes.passages import Place, cuts_word, with_newlines
from sfiles.changes.proposal import Proposal, text_proposal
from sfiles.changes.replace_all import word_places
from sfiles.changes.rewrite import rewritten
from sfiles.changes.steps import digest_of
from sfiles.changes.versions import Passage, Version
from sfiles.changes.warnings import edit_warnings, new_file_warnings
from sfiles.code.syntax import fault_brought_by
from sfiles.documents.formats import extract
from sfiles.documents.writing import rtf
from sfiles.documents.writing.entries import Entry
from sfiles.documents.writing.notebook import Notebook, code_in
from sfiles.documents.writing.prose import Prose
from sfiles.documents.writing.source import Source
from sfiles.documents.writing.splicing import Splice
from sfiles.documents.writing.word import WordEditor

_MOST_WARNINGS = 10
_UTF8 = Encoding("utf-8")


class Editable(Protocol):
    @property
    def text(self) -> str: ...
    @property
    def warnings(self) -> Sequence[str]: ...
    def is_likely(self, splice: Splice) -> bool: ...
    def edited(self, splices: Sequence[Splice]) -> tuple[bytes, str]: ...


def shown_text(version: Version) -> str:
    name = version.file.path.name
    if version.module == "notebook":
        return Notebook(name, version.data).text
    return extract(name, version.data, recognise=False).text


def draft_passage(versions: Sequence[Version], passage: Passage) -> Proposal:
    """In the first of the versions that has the passage."""
    if versions[0].is_workbook:
        return _draft_in_sheet(versions, passage)
    old, new, tried = passage.old, passage.new, []
    for version in versions:
        for document in _readings(version, old):
            if not old and isinstance(document, Prose) and new.strip():
                return _draft(version, document, *document.extended(new))
            found = _located(version, document.text, passage)
            likely = [p for p in found.places if document.is_likely(_splice(document.text, p))]
            tried.append(found := replace(found, places=likely or found.places))
            if found.places:
                return _draft_places(version, document, found, passage)
    raise not_found(tried[0], old)


def draft_cells(version: Version, entries: Sequence[Entry], everywhere: bool = False) -> Proposal:
    from sfiles.documents.writing.cells import with_cells

    path = version.file.path
    cells = with_cells(path.name, version.data, entries, datetime.now(UTC))
    replaces = digest_of(version.data)
    change = CellEdit(path, cells.data, replaces, cells.written, cells.moved, everywhere=everywhere)
    return Proposal(change, change.extent, _few(cells.warnings), parents=version.parents)


def draft_new(path: Path, text: str, is_empty_now: bool = False) -> Proposal:
    """`is_empty_now`: a file manager's "New document" may be a file with nothing in it."""
    warnings = list(new_file_warnings(path.with_suffix(".md"), text))
    if path.suffix.lower() == ".docx":
        from sfiles.documents.writing.new_word import from_markdown

        data = from_markdown(text)
    elif path.suffix.lower() == ".xlsx":
        from sfiles.documents.writing.new_workbook import from_csv

        data, doubts = from_csv(text)
        warnings += doubts
    else:
        data, warnings = rtf.from_text(text), []
    read_back = _stored(extract(path.name, data, recognise=False).text)
    kind, replaces = (DocumentEdit, digest_of(b"")) if is_empty_now else (NewDocument, "")
    draft = _counted(kind(path, data, replaces, b"", read_back))
    has_signs = path.suffix.lower() == ".xlsx" and re.search(rb"[:|] =", read_back)
    notes = ("A cell that starts with = is text, not a formula.",) if has_signs else ()
    return replace(draft, warnings=_few(warnings), notes=notes)


def _readings(version: Version, old: str) -> list[Editable]:
    """As it is shown and then, for a passage that has markup in it, as its source."""
    name, data = version.file.path.name, version.data
    if version.module == "docx":
        return [Prose(name, data, WordEditor)]
    if version.module == "rtf":
        return [Prose(name, data, rtf.RtfEditor), *([Source(name, data)] if "\\" in old else [])]
    return [Notebook(name, data), Source(name, data)]


def _draft_places(
    version: Version, document: Editable, found: Located, passage: Passage
) -> Proposal:
    everywhere = passage.everywhere
    require_one_place(found, passage.old, everywhere)
    splices = _splices(found)
    data, text = document.edited(splices)
    if data == version.data:
        raise Refusal("That edit changes nothing.", "Put the changed text in new_text.")
    signs = [*edit_warnings(Path("shown.md"), found.decoded, text, found.places)]
    if isinstance(document, Notebook):
        signs += _code_warnings(version.data, data)
    draft = _draft(version, document, data, text, everywhere)
    notes = [f"Repaired: {place.repair}." for place in found.places if place.repair][:1]
    notes += [f"Replaces every place: {len(splices)}."] if everywhere else []
    return replace(draft, warnings=(*draft.warnings, *signs), notes=tuple(notes))


def _code_warnings(before: bytes, after: bytes) -> Iterator[str]:
    (suffix, old), (_, new) = code_in(before), code_in(after)
    for was, now in zip(old, new, strict=True):
        if was != now and (fault := fault_brought_by(Path(f"cell{suffix}"), was, now)):
            yield f"The cell would no longer parse as {fault}."


def _draft(
    version: Version, document: Editable, data: bytes, text: str, everywhere: bool = False
) -> Proposal:
    texts = _stored(document.text), _stored(text)
    path, replaces = version.file.path, digest_of(version.data)
    change = DocumentEdit(path, data, replaces, *texts, everywhere=everywhere)
    return replace(_counted(change), warnings=tuple(document.warnings), parents=version.parents)


def _draft_in_sheet(versions: Sequence[Version], passage: Passage) -> Proposal:
    from sfiles.documents.writing.sheet_text import SheetText

    old, new, everywhere, _ = passage
    sheets = [SheetText(version.file.path.name, version.data) for version in versions]
    for version, sheet in zip(versions, sheets, strict=True):
        if entries := sheet.by_value(old, new, everywhere):
            return draft_cells(version, entries, everywhere)
        found = _located(version, sheet.text, passage)
        if whole := [place for place in found.places if not _cuts_word(sheet.text, place)]:
            require_one_place(found := replace(found, places=whole), old, everywhere)
            return draft_cells(version, sheet.by_splices(_splices(found)), everywhere)
    if not (entries := sheets[0].by_name(old, new)):
        raise not_found(_located(versions[0], sheets[0].text, passage), old)
    return draft_cells(versions[0], entries)


def _located(version: Version, text: str, passage: Passage) -> Located:
    old, new = with_newlines(passage.old), with_newlines(passage.new)
    places = word_places(text, old, new) if passage.whole_words else passage_finder(old, new)(text)
    return Located(version.file, version.data, Decoded(text, _UTF8), places, version.parents)


def _splices(found: Located) -> list[Splice]:
    splices: list[Splice] = []
    for place in found.places:
        if not splices or place.start >= splices[-1].end:
            splices.append(_splice(found.decoded.text, place))
    return splices


def _splice(text: str, place: Place) -> Splice:
    return Splice(place.start, place.end, rewritten(text, place))


def _cuts_word(text: str, place: Place) -> bool:
    edges = (place.start, place.end)
    return any(cuts_word(text[max(0, at - 4) : at], text[at : at + 4]) for at in edges)


def _stored(text: str) -> bytes:
    """With a last line end, so that the diff has no remark on one."""
    return (text.removesuffix("\n") + "\n").encode("utf-8", "replace") if text else b""


def _counted(change: DocumentEdit) -> Proposal:
    return text_proposal(change, [diff for _, diff in change.show(()).diffs])


def _few(warnings: Sequence[str]) -> tuple[str, ...]:
    if len(warnings) <= _MOST_WARNINGS:
        return tuple(warnings)
    return *warnings[:_MOST_WARNINGS], f"There are {len(warnings) - _MOST_WARNINGS} more warnings."

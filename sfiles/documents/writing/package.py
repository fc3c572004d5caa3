"""The zip archive that holds a Word or Excel file's parts."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Mapping

from sfiles.documents.archive import Archive
from sfiles.documents.document import File
from sfiles.documents.writing.splicing import Splice, spliced

CONTENT_TYPES = "[Content_Types].xml"


class Package:
    """A part that is not changed keeps its bytes, its date and its place in the archive."""

    def __init__(self, data: bytes) -> None:
        self._archive = Archive(File("The file", data))
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            self._entries = {entry.filename: entry for entry in archive.infolist()}
            self.parts = {name: archive.read(name) for name in self._entries}

    @property
    def main(self) -> str:
        """The part that holds the document's body, or the workbook's list of sheets."""
        return next(iter(self.related("", "officeDocument").values()))

    @property
    def warnings(self) -> list[str]:
        is_signed = any(name.startswith("_xmlsignatures/") for name in self.parts)
        return ["The file is digitally signed, and a change breaks that."] if is_signed else []

    def related(self, part: str, *kinds: str) -> dict[str, str]:
        """The parts of these kinds that `part` refers to, by the id that it uses for them."""
        links = self._archive.links(part).items()
        return {key: name for key, (kind, name) in links if kind in kinds and name in self.parts}

    def change(self, part: str, splices: Iterable[Splice]) -> None:
        self.parts[part] = spliced(self.parts[part], splices)

    def with_splices(self, splices: Mapping[str, Iterable[Splice]]) -> bytes:
        """The archive with these changes to these parts. The package itself stays as it is."""
        changed = {part: spliced(self.parts[part], each) for part, each in splices.items()}
        return zipped(self.parts | changed, self._entries)

    def to_bytes(self) -> bytes:
        return zipped(self.parts, self._entries)


def relations_of(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def zipped(parts: Mapping[str, bytes], like: Mapping[str, zipfile.ZipInfo] | None = None) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in parts.items():
            entry = zipfile.ZipInfo(name)
            entry.compress_type = zipfile.ZIP_DEFLATED
            if like:
                entry.date_time = like[name].date_time
                entry.compress_type = like[name].compress_type
            archive.writestr(entry, content)
    return packed.getvalue()

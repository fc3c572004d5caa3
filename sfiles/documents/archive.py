"""The zip of XML parts that most office formats are."""

import io
import zipfile

from sfiles.documents.document import File, too_big

ZIP = b"PK\x03\x04"
OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_LARGEST_XML = 300 * 10**6


def unzipped(file: File) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(io.BytesIO(file.data))
    if sum(p.file_size for p in archive.infolist() if p.filename.endswith(".xml")) > _LARGEST_XML:
        raise too_big(file.name, "300 MB unpacked")
    return archive

"""Lists folders, and passes over those that have not changed. It opens no file."""

import os
import stat
import sys
import time
from collections.abc import Iterable, Iterator, Mapping

from sfiles.base.skipped import SKIPPED_FOLDERS, is_bundle, is_placeholder
from sfiles.index.scope import Scope

# A folder's stamp, and its names, each after a NUL. Folders come first and end in a slash.
Listing = tuple[float, bytes]
UNTRUSTED = 0.0
# A second change within one tick of a coarse clock would leave a folder's time as it is.
SETTLING_SECONDS = 3.0
_SKIPPED = {f"{name}/".encode() for name in SKIPPED_FOLDERS}


def walk(
    roots: Iterable[bytes], scope: Scope, known: Mapping[bytes, Listing]
) -> Iterator[tuple[bytes, Listing, bool]]:
    """Yields each folder once, shallow ones first, with whether it differs from `known`."""
    roots = list(roots)
    # Each root gets its own turn, so the walk from one above it leaves it out.
    apart = set(roots)
    skips = scope.skip_test()
    for root in dict.fromkeys(roots):
        if os.path.islink(root[:-1]):
            continue
        # Dot folders hold a project's own files, but elsewhere only programs' settings.
        enters_dots = root.startswith(scope.granted)
        queue = [root]
        for folder in queue:
            try:
                status = os.stat(folder)
            except OSError:
                continue
            listing = before = known.get(folder)
            if listing is None or listing[0] != stamp(status):
                listing = listed(folder, status, folder is root)
            yield folder, listing, listing is not before and not same(listing, before)
            names = listing[1]
            if (last_slash := names.rfind(b"/")) < 0:
                continue
            for name in names[1 : last_slash + 1].split(b"\0"):
                inner = folder + name
                is_open = enters_dots or not name.startswith(b".")
                if name and is_open and inner not in apart and not skips(inner):
                    queue.append(inner)


def same(listing: Listing, other: Listing | None) -> bool:
    """Stored names may be padded with NULs."""
    if other is None or listing[0] != other[0]:
        return False
    return set(listing[1].split(b"\0")) == set(other[1].split(b"\0"))


def stamp(status: os.stat_result) -> float:
    """The change time also catches a folder that was swapped for another, or made readable."""
    return status.st_mtime + status.st_ctime


def listed(folder: bytes, status: os.stat_result, is_root: bool) -> Listing:
    """Without links. A bundle, a virtual environment and a folder in the cloud count as empty."""
    if is_placeholder(status) or (not is_root and is_bundle(os.fsdecode(folder))):
        return UNTRUSTED, b""
    now = time.time()
    settled = min(abs(now - status.st_mtime), abs(now - status.st_ctime)) > SETTLING_SECONDS
    folders, files = [b""], []
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if entry.is_file(follow_symlinks=False):
                    files.append(entry.name)
                elif entry.is_dir(follow_symlinks=False):
                    name = entry.name + b"/"
                    if name not in _SKIPPED and not _is_hidden(entry):
                        folders.append(name)
    except OSError:
        return UNTRUSTED, b""
    if not is_root and (b"pyvenv.cfg" in files or b"conda-meta/" in folders):
        return UNTRUSTED, b""
    return stamp(status) if settled else UNTRUSTED, b"\0".join(folders + files)


def _is_hidden(folder: os.DirEntry[bytes]) -> bool:
    if sys.platform == "win32":
        # A cloud drive's folders are reparse points too, but not junctions. The system
        # attribute alone says little: Windows sets it on any folder with an icon of its own.
        status = folder.stat(follow_symlinks=False)
        is_junction = status.st_reparse_tag == stat.IO_REPARSE_TAG_MOUNT_POINT
        return is_junction or bool(status.st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN)
    if sys.platform == "darwin":
        return bool(folder.stat(follow_symlinks=False).st_flags & stat.UF_HIDDEN)
    return False

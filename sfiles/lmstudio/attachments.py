"""Documents attached in LM Studio, and copying a file to the attachments folder."""

import filecmp
import json
import os
import re
import shutil
import stat
import tempfile
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from sfiles.access.gate import is_placeholder
from sfiles.access.paths import within
from sfiles.access.secrets import is_secret
from sfiles.base.display import one_line, show_path, visible
from sfiles.base.durable import retry_while_held, sync
from sfiles.base.events import Clock
from sfiles.base.locations import lmstudio_home, real
from sfiles.base.refusal import Refusal, refusing_with
from sfiles.base.regex import lazy_regex

_RECENT = 24 * 3600
_METADATA = ".metadata.json"
_STORED_NAME = lazy_regex(r"(\d{12,14}) - ")
_IMAGE = lazy_regex(r"\.(?:png|jpe?g|gif|webp|bmp|tiff?|hei[cf]|avif)$", re.IGNORECASE)
_WINDOWS_DEVICE = lazy_regex(r"(?:con|prn|aux|nul|(?:com|lpt)[\d¹²³]) *(?:\.|$)", re.IGNORECASE)
_NAME_BYTES = 200


@dataclass(frozen=True)
class Attachment:
    """`path` is inside LM Studio's own folder, so it is never shown to the model."""

    path: Path
    name: str
    time: float
    size: int


def recent(clock: Clock) -> list[Attachment]:
    """The documents of the last 24 hours, newest first."""
    folder, since, found = _user_files(), clock() - _RECENT, []
    with suppress(OSError):
        for name in os.listdir(folder):
            with suppress(OSError, Refusal):
                if _attached_at(folder / name) > since:
                    found.append(at(folder / name))
    return sorted(found, key=lambda attachment: (attachment.time, attachment.path), reverse=True)


def at(path: Path | str) -> Attachment:
    """The document stored at `path`. Refuses anything else, images and secret files included."""
    path, folder = Path(path), _user_files()
    outside = Refusal("That file is not one of LM Studio's attachments.")
    # Merely looking at a network path would send the user's login to that server.
    drives = {place.drive.casefold() for place in (folder, lmstudio_home())}
    if not path.is_absolute() or path.drive.casefold() not in drives:
        raise outside
    try:
        path = real(path)
        if not within(path.parent, folder) or path.name.endswith(_METADATA):
            raise outside
        status, time = os.lstat(path), _attached_at(path)
    except (OSError, ValueError):
        raise outside from None
    if not stat.S_ISREG(status.st_mode):
        raise outside
    metadata = _metadata(path)
    original, size = metadata.get("originalName"), metadata.get("sizeBytes")
    name = safe_name(original if isinstance(original, str) and original.strip() else path.name)
    if str(metadata.get("type")).startswith("image") or any(map(_IMAGE.search, (name, path.name))):
        raise Refusal(f"{name} is an image, which stays in the chat.")
    _refuse_secret(name, path, Path(path.name))
    if isinstance(size, int) and status.st_size < size:
        raise Refusal(f"LM Studio is still saving {name}.", "Try again.")
    return Attachment(path, name, time, status.st_size)


def safe_name(name: str) -> str:
    """One plain name that every system accepts, in the script that it was written in."""
    name = unicodedata.normalize("NFC", re.split(r"[/\\]", name)[-1])
    name = re.sub(r"<U\+\w+>|<[0-9A-F]{2}>|[␀-␟]", "", visible(name))
    name = re.sub(r'[<>:"|?*\t\n]', "_", name).lstrip().rstrip(". ") or "attachment"
    if _WINDOWS_DEVICE.match(name):
        name = f"_{name}"
    if len(name.encode("utf-8")) <= _NAME_BYTES:
        return name
    suffix = Path(name).suffix[:12]
    room = _NAME_BYTES - len(suffix.encode("utf-8"))
    return name.encode("utf-8")[:room].decode("utf-8", "ignore").rstrip(". ") + suffix


def copy_into(source: Path, name: str, folder: Path) -> Path:
    """Returns the copy, which may be an earlier one with the same name and bytes."""
    wanted = folder / safe_name(name)
    _refuse_secret(wanted.name, source, source, real(source))
    with refusing_with(f"{wanted.name} cannot be copied to {show_path(folder)}"):
        status = source.stat()
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{wanted.name} is not a regular file, so it was not copied.")
        if is_placeholder(status):
            raise Refusal(f"{wanted.name} is only in the cloud.", "Download it first.")
        folder.mkdir(parents=True, exist_ok=True)
        for number in count(1):
            target = wanted.with_stem(f"{wanted.stem} ({number})") if number > 1 else wanted
            if not os.path.lexists(target):
                with suppress(FileExistsError):
                    _copy(source, target)
                    break
            filecmp.clear_cache()
            if not target.is_symlink() and filecmp.cmp(source, target, shallow=False):
                break
    return target


def _copy(source: Path, target: Path) -> None:
    """The copy appears whole or not at all, and never in place of another file."""
    descriptor, scratch = tempfile.mkstemp(dir=target.parent, prefix=".sfiles-")
    try:
        with open(descriptor, "wb") as copy, source.open("rb") as original:
            shutil.copyfileobj(original, copy)
            copy.flush()
            sync(copy.fileno())
        try:
            os.link(scratch, target)
        except OSError:  # A disk without hard links: claim the name, then fill it.
            target.touch(exist_ok=False)
            retry_while_held(lambda: os.replace(scratch, target))
    finally:
        Path(scratch).unlink(missing_ok=True)


def _refuse_secret(name: str, content: Path, *other_names: Path) -> None:
    if any(is_secret(path, content) for path in (Path(name), *other_names)):
        raise Refusal(f"{one_line(name)} is a secret file, which is never read or copied.")


def _user_files() -> Path:
    return real(lmstudio_home() / "user-files")


def _attached_at(path: Path) -> float:
    """The name knows best: a copied file may keep the time of its original."""
    stamp = _STORED_NAME.match(path.name)
    return int(stamp[1]) / 1000 if stamp else os.lstat(path).st_mtime


def _metadata(path: Path) -> dict[str, Any]:
    file = path.with_name(path.name + _METADATA)
    try:
        found = json.loads(file.read_bytes()) if file.is_file() else None
    except (OSError, ValueError, RecursionError):
        return {}
    return found if isinstance(found, dict) else {}

"""Reading and writing files that belong to sfiles or LM Studio, never a user's."""

import os
import re
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal, why

_UP_TO_A_VALUE = re.compile(r"(?m)^[^\"'\n]+")


def write_atomically(path: Path, data: bytes) -> None:
    """The file ends up readable by its owner alone. A link to it stays a link."""
    path = Path(os.path.realpath(path))
    descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        os.replace(scratch, path)
    finally:
        Path(scratch).unlink(missing_ok=True)


def read_toml(path: Path) -> dict[str, Any]:
    """A hand-edited file, however the editor saved it. A missing file is an empty one."""
    try:
        text = decode(path.read_bytes()).text
        text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
        # Text pasted from a web page has no-break spaces, which nobody can see to mend.
        return tomllib.loads(_UP_TO_A_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text))
    except FileNotFoundError:
        return {}
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {why(error)}.") from error
    except (tomllib.TOMLDecodeError, Refusal) as error:
        raise Refusal(f"{path} is not valid TOML: {error}.", "Mend it or delete it.") from error


def write_toml(path: Path, table: dict[str, Any]) -> None:
    """Writing drops comments, so a version that has any is kept beside the file."""
    import tomli_w

    try:
        if path.exists() and b"#" in (earlier := path.read_bytes()):
            write_atomically(unused_name(path.with_name(f"{path.name}.bak")), earlier)
        write_atomically(path, tomli_w.dumps(table).encode("utf-8"))
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {why(error)}.") from error


def unused_name(path: Path) -> Path:
    """`a.txt`, or else `a (2).txt` and so on."""
    candidate, count = path, 1
    while os.path.lexists(candidate):
        count += 1
        candidate = path.with_name(f"{path.stem} ({count}){path.suffix}")
    return candidate


def signature(path: Path) -> tuple[int, ...] | None:
    """Differs whenever the file may have changed. None if it is missing."""
    try:
        status = path.stat()
    except OSError:
        return None
    return (status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino)

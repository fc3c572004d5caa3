"""Reading and writing files that belong to sfiles or LM Studio, never a user's."""

import os
import tempfile
import tomllib
from pathlib import Path
from typing import Any

from sfiles.base.durable import retry_while_held, sync
from sfiles.base.encoding import decode
from sfiles.base.refusal import Refusal, refusing_with, why
from sfiles.base.regex import lazy_regex

_UP_TO_A_VALUE = lazy_regex(r"(?m)^[^\"'\n]+")


def write_atomically(path: Path, data: bytes) -> None:
    """The file ends up readable by its owner alone. A link to it stays a link."""
    path = Path(os.path.realpath(path))
    descriptor, scratch = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with open(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            sync(file.fileno())
        retry_while_held(lambda: os.replace(scratch, path))
    finally:
        Path(scratch).unlink(missing_ok=True)


def read_toml(path: Path) -> dict[str, Any]:
    return parse_toml(path, toml_text(path))


def toml_text(path: Path) -> str:
    """A hand-edited file, however the editor saved it. A missing file is an empty one."""
    try:
        text = decode(path.read_bytes()).text
    except FileNotFoundError:
        return ""
    except OSError as error:
        raise Refusal(f"{path} cannot be read: {why(error)}.") from error
    except Refusal as error:
        raise _not_toml(path, error) from error
    text = text.replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    # Text pasted from a web page has no-break spaces, which nobody can see to mend.
    return _UP_TO_A_VALUE.sub(lambda found: found[0].replace("\xa0", " "), text)


def parse_toml(path: Path, text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(path, error) from error


def _not_toml(path: Path, error: Exception) -> Refusal:
    return Refusal(f"{path} is not valid TOML: {error}.", "Mend it or delete it.")


def toml_value(value: object) -> Any:
    """For a tomlkit document. Its own spelling of some characters is too new for tomllib."""
    import tomli_w
    import tomlkit

    return tomlkit.value(tomli_w.dumps({"value": value}).removeprefix("value = ").rstrip())


def write_toml(path: Path, text: str, backup: Path | None = None) -> None:
    """`backup` gets the file as it was, if it has comments and no backup yet."""
    with refusing_with(f"{path} cannot be written"):
        if backup and path.exists() and not backup.exists() and b"#" in (old := path.read_bytes()):
            write_atomically(backup, old)
        write_atomically(path, (text.strip("\n") + "\n").encode("utf-8"))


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

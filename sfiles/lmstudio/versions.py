"""A plugin's version is its `src` and `production.js`. This swaps, keeps and compares them.

A new version is made in a staging folder inside the installed plugin. Three renames then put it
in place. The last, of `production.js`, is the one that counts: until then, recovery moves `src`
back.
"""

import hashlib
import os
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sfiles.base.durable import sync
from sfiles.base.refusal import Refusal, why

BUNDLE = ".lmstudio/production.js"
_STAGE = ".sfiles-stage"
_OUTGOING = "outgoing-src"
_one_at_a_time = threading.Lock()


def recover(plugins: Path) -> None:
    """Takes back a swap that a kill cut short. What fails now is tried again before the next."""
    with _one_at_a_time:
        for stage in plugins.glob(f"*/*/{_STAGE}"):
            with suppress(OSError):
                _clear(stage)


@contextmanager
def staging(place: Path) -> Iterator[Path]:
    stage = place / _STAGE
    with _one_at_a_time:
        try:
            _clear(stage)
            (stage / BUNDLE).parent.mkdir(parents=True)
            yield stage
        except OSError as error:
            raise Refusal(
                f"The installed plugin was not changed: {why(error)}.", "Tell the user."
            ) from error
        finally:
            with suppress(OSError):
                _clear(stage)


def swap_in(place: Path, stage: Path) -> None:
    os.rename(place / "src", stage / _OUTGOING)
    os.rename(stage / "src", place / "src")
    os.replace(stage / BUNDLE, place / BUNDLE)


def _clear(stage: Path) -> None:
    source = stage.parent / "src"
    if (stage / _OUTGOING).exists() and (stage / BUNDLE).exists():
        if source.exists() and not (stage / "src").exists():
            os.rename(source, stage / "src")
        if not source.exists():
            os.rename(stage / _OUTGOING, source)
    if stage.exists():
        (stage / BUNDLE).unlink(missing_ok=True)  # first, or half a removal could look like a swap
        shutil.rmtree(stage)


def keep(place: Path, folder: Path) -> int:
    """Saves the installed version, and returns its number."""
    version = max(_numbers(folder), default=0) + 1
    partial = folder / "partial"
    shutil.rmtree(partial, ignore_errors=True)
    copy(place, partial)
    partial.rename(partial.with_name(str(version)))
    return version


def copy(source: Path, target: Path) -> None:
    shutil.copytree(source / "src", target / "src", symlinks=True, copy_function=_copy_durably)
    (target / BUNDLE).parent.mkdir(exist_ok=True)
    _copy_durably(source / BUNDLE, target / BUNDLE)


def _copy_durably(source: str | Path, target: str | Path) -> None:
    with open(source, "rb") as original, open(target, "wb") as copy:
        shutil.copyfileobj(original, copy)
        copy.flush()
        sync(copy.fileno())
    shutil.copystat(source, target)


def digest(version: Path) -> str:
    state = hashlib.sha256()
    for path in [version / BUNDLE, *sorted((version / "src").rglob("*"))]:
        state.update(os.fsencode(path.relative_to(version)) + b"\0")
        if path.is_symlink():
            state.update(os.fsencode(os.readlink(path)) + b"\0")
        elif path.is_file():
            state.update(hashlib.sha256(path.read_bytes()).digest())
    return state.hexdigest()


def prune(folder: Path, kept: int) -> None:
    for old in _numbers(folder)[:-kept]:
        shutil.rmtree(folder / str(old), ignore_errors=True)


def _numbers(folder: Path) -> list[int]:
    return sorted(int(path.name) for path in folder.glob("*") if path.name.isdecimal())

"""The first half of a search: ripgrep names the files that may hold a match.

Nothing here is shown to the model. Each name must still pass the gate, and is then read by us.
"""

import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from sfiles.access import secrets
from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import is_real_folder
from sfiles.base.skipped import SKIPPED_FOLDERS, is_placeholder
from sfiles.reading import ripgrep
from sfiles.reading.file_filter import FileFilter
from sfiles.reading.kinds import DOCUMENT_SUFFIXES
from sfiles.reading.query import Query

HAS_CLOUD_FILES = sys.platform in ("win32", "darwin")
_SURELY_BINARY = (".pyc", ".so", ".o", ".a", ".mo", ".class", ".jpg", ".jpeg", ".ttf", ".gz")

# ripgrep says what it passed over, and why, only in its debug log. Reading that log spares a second
# walk, which would double the time. The tests fail if a new ripgrep words it differently.
_PASSED_OVER = re.compile(
    rb"(?m)ignoring \.[/\\](.+?): (?:found binary data at offset (?P<offset>\d+)"
    rb'|(?P<aside>Ignore\(IgnoreMatch\(Types\(.*name: "aside")'
    rb"|failed to pass haystack filter)"
)
_FAILED = re.compile(rb"(?m)^rg: \.[/\\](.+): [^:\n]*\(os error \d+\)")
_FAULTY_IGNORE_FILE = re.compile(rb"(?m)^rg: [^|\n]*ignore: ")


@dataclass
class Candidates:
    """Paths below the searched folder, with forward slashes."""

    texts: list[str] = field(default_factory=list)
    documents: list[str] = field(default_factory=list)
    unopened: list[str] = field(default_factory=list)
    complete: bool = True


def find_candidates(
    gate: Gate, folder: Checked, query: Query, glob: FileFilter, deadline: float
) -> Candidates:
    root = folder.rule.path
    inner = Path(*folder.path.parts[len(root.parts) :])
    closed = [Path(*p.parts[len(folder.path.parts) :]) for p in gate.closed_inside(folder.path)]
    cloud = list(_placeholders(folder.path, closed, deadline)) if HAS_CLOUD_FILES else []
    options = [
        *_ignore_options(root, inner),
        *_type_options(glob),
        *(_excluding(inner / place, loosely=sys.platform != "linux") for place in closed),
        *(_excluding(inner / place, loosely=False) for place in cloud),
    ]
    # A settings file, since thousands of cloud files would not fit on a command line.
    with tempfile.TemporaryDirectory(prefix="sfiles-") as scratch:
        (config := Path(scratch, "ripgreprc")).write_text("\n".join(options), encoding="utf-8")
        status, printed, logged = ripgrep.run(
            [
                *("--files-with-matches", "--null", "--line-buffered", "--debug"),
                *ripgrep.matcher(query, query.sieve()),
                os.path.join(".", *inner.parts),
            ],
            deadline,
            folder=root,
            config=str(config),
        )
    if status == ripgrep.BAD_RUN and query.regex:
        ripgrep.regex_lines(query, [], 1, deadline + 2)  # refuses, if the regex was the cause

    def below(name: bytes) -> str:
        path = name.decode("utf-8", "surrogateescape").replace(os.sep, "/")
        return path.split("/", len(inner.parts))[-1]

    failed = _FAILED.findall(logged)
    carried_on = status == ripgrep.BAD_RUN and bool(failed or _FAULTY_IGNORE_FILE.search(logged))
    found = Candidates(complete=status in (0, 1) or carried_on)
    found.texts = [below(name[2:]) for name in printed.split(b"\0")[:-1]]
    found.unopened = [*map(below, failed), *map(Path.as_posix, cloud)]
    for entry in _PASSED_OVER.finditer(logged):
        name = below(entry[1])
        if entry["aside"]:
            is_document = name.lower().endswith(DOCUMENT_SUFFIXES)
            (found.documents if is_document else found.texts).append(name)
        elif not entry["offset"]:
            found.unopened.append(name)
        elif not name.endswith(_SURELY_BINARY):
            # UTF-32 and unmarked UTF-16 have zero bytes, and other text may have a stray one.
            found.texts.append(name)
    for names in (found.texts, found.documents, found.unopened):
        names[:] = sorted(name for name in set(names) if glob.admits(folder.path, name))
    return found


def _ignore_options(root: Path, inner: Path) -> Iterator[str]:
    """Ignore files count only inside the grant: one in the home folder may well say `*`."""
    yield from ("--hidden", "--no-require-git", "--no-ignore-parent", "--no-ignore-global")
    yield from (f"--glob=!{name}" for name in (*SKIPPED_FOLDERS, *secrets.SECRET_FOLDERS))
    for above in reversed(inner.parents):
        for name in (".gitignore", ".ignore"):
            rules = (above / name).as_posix()
            if rules.isprintable() and os.path.isfile(root / rules):
                yield f"--ignore-file={rules}"


def _type_options(glob: FileFilter) -> Iterator[str]:
    """Unlike ripgrep's globs, its types leave folders and ignore rules alone. The last one wins."""
    types = {
        "wanted": [f"*{_any_case(suffix)}" for suffix in glob.suffixes],
        # Left for us to read: documents, and names that only the gate can tell from a secret's.
        "aside": [*(f"*{_any_case(suffix)}" for suffix in DOCUMENT_SUFFIXES), ".env.*", "*.key"],
        "secret": [*secrets.SECRET_NAMES, *(f"*{suffix}" for suffix in secrets.SECRET_EXTENSIONS)],
    }
    for name, patterns in types.items():
        yield from (f"--type-add={name}:{pattern}" for pattern in patterns)
        if patterns:
            yield f"--type={name}" if name == "wanted" else f"--type-not={name}"


def _any_case(suffix: str) -> str:
    return "".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in suffix)


def _excluding(path: Path, *, loosely: bool) -> str:
    """Shuts out just this path, or `loosely` every spelling that a disk may take for it."""

    def piece(letter: str) -> str:
        if not letter.isprintable() or (loosely and not letter.isascii()):
            return "*"
        return f"\\{letter}" if letter in "*?[]{}\\" else letter

    glob = re.sub(r"(?<!\\)\*{2,}", "*", "".join(map(piece, path.as_posix())))
    # A line of settings loses a space at its end.
    return f"--{'iglob' if loosely else 'glob'}=!/{re.sub(' $', '[ ]', glob)}"


def _placeholders(folder: Path, closed: list[Path], deadline: float) -> Iterator[Path]:
    """Opening a file that is only in the cloud downloads it, so ripgrep must be told of each."""
    waiting = [Path()]
    while waiting:
        if time.monotonic() > deadline:
            raise ripgrep.OutOfTime
        inner = waiting.pop()
        with suppress(OSError), os.scandir(folder / inner) as entries:
            for entry in entries:
                with suppress(OSError):
                    is_searched = (
                        entry.name not in SKIPPED_FOLDERS and inner / entry.name not in closed
                    )
                    if is_placeholder(entry.stat(follow_symlinks=False)):
                        yield inner / entry.name
                    elif is_searched and is_real_folder(entry):
                        waiting.append(inner / entry.name)

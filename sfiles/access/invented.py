"""What a path means that a model has made up, such as `/path/to/hours.txt`.

Only a path that leads nowhere is ever swapped, and only for one that passes the gate.
"""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path

from sfiles.access.gate import Checked, Gate, Missing
from sfiles.access.paths import folded, is_real_folder
from sfiles.access.secrets import is_secret
from sfiles.access.typed import loosely, tidy
from sfiles.base import skipped
from sfiles.base.display import one_line, show_path
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.base.words import shared_words, words_of

_MOST_WALKED = 50_000
_MOST_NAMES = 12
# With an ending, as `a/b.txt` and `.gitignore` have, or one of the names that never has one.
_NAME = re.compile(
    r"(?<![\w~:/\\.-])[\w~:/\\.-]*\.[A-Za-z]\w{0,11}(?![\w/\\])|\b(?:\w+file|README|LICENSE)\b"
)
_CALLED = re.compile(r"(?i)\b(?:my|our|(?:in|to|on|off|from) the) (?=([\w -]{3,40}))")
# Words that a model adds to the name of any file.
_GENERAL_WORDS = frozenset({"my", "the", "file", "list", "data", "notes", "config", "settings"})
_PLACEHOLDER = re.compile(
    r"(?i)(?:[a-z]:|path/to|your[\w-]*|<[^/>]*>|\$\{?home\}?|%userprofile%)(?:/|$)"
)


def is_invented(gate: Gate, typed: str) -> bool:
    """Whether surely nothing is there, and the place is not one that the user has closed."""
    path = tidy(typed)
    try:
        located = gate.locate(typed, to_read=True)
    except Refusal:
        return False
    rule = gate.rules.governing(real(located))
    if gate.hides(real(located)) or (rule and rule.missing):
        return False
    # A relative path may name something real from the home folder, or by way of `..`.
    others = [root.path / path for root in gate.roots() if ".." in path.parts]
    if len(path.parts) > 1 or os.path.isdir(Path.home() / path):
        others.append(Path.home() / path)
    # In this order, as telling a secret may open the file, which need not be granted.
    return all(map(_is_absent, [located, *others])) and not is_secret(located)


def is_placeholder(typed: str) -> bool:
    """Such as `path/to/a.txt` or `your_folder/a.txt`."""
    return bool(_PLACEHOLDER.match(tidy(typed).as_posix().lstrip("/")))


def file_meant(
    gate: Gate, typed: str, more: Callable[[str], Iterable[Path]], *, by_words: bool = False
) -> Path | None:
    """The one granted file or folder of this name, or the one whose folders fit best.

    `more` gives other paths of a name, such as those that are indexed or about to be made.
    With `by_words`, the name itself may be made up: `shopping_list.txt` for `shopping.md`.
    """
    known = list(dict.fromkeys([*islice(_walk(gate), _MOST_WALKED), *more(tidy(typed).name)]))
    found = _by_name(gate, typed, known)
    return _by_words(gate, typed, known) if by_words and not found else found


def unexplained_words(typed: str, found: Path) -> set[str]:
    """The words of a made-up name that the real path lacks, as `test` for `cart.py`."""
    asked = set(words_of(tidy(typed).stem)) - _GENERAL_WORDS
    return asked - shared_words(asked, words_of("/".join(found.parts[-3:])))


def named_in(gate: Gate, words: str) -> list[Checked]:
    """The granted files whose names stand in a sentence."""
    names = list(islice(_NAME.finditer(words), _MOST_NAMES))
    known = list(islice(_walk(gate), _MOST_WALKED)) if names else []
    files = []
    for found in names:
        # A name may hold spaces, so the words before it are tried with it, the most first.
        before = re.findall(r"\S+ ", words[max(0, found.start() - 80) : found.start()])[-3:]
        spellings = ["".join(before[start:]) + found[0] for start in range(len(before) + 1)]
        with suppress(Refusal):
            files.append(_first_meant(gate, [name.lstrip("\"'`(") for name in spellings], known))
    return list(dict.fromkeys(filter(None, files)))


def called_in(gate: Gate, words: str) -> list[Checked]:
    """The one granted file that a sentence calls by what it is: `my shopping list`."""
    if not (phrases := [words_of(phrase)[:3] for phrase in _CALLED.findall(words)[:_MOST_NAMES]]):
        return []
    starts = tuple(word[:3] for phrase in phrases for word in phrase)
    fits = []
    for path in islice(_walk(gate), _MOST_WALKED):
        name = set(words_of(path.stem)) if path.name.lower().startswith(starts) else set()
        if name - _GENERAL_WORDS and any(shared_words(name, said) == name for said in phrases):
            fits += [file] if (file := gate.passes(path)) and file.path.is_file() else []
    return fits if len(fits) == 1 else []


def place_for_new(gate: Gate, typed: str) -> Path | None:
    """Where a new file goes whose folder was made up. None if the path needs no repair."""
    path, located = tidy(typed), gate.locate(typed)
    is_made_up = is_placeholder(typed) and not located.parent.is_dir()
    if not is_made_up and (gate.passes(located) or not _has_invented_parent(located)):
        return None
    if not is_invented(gate, typed):
        return None
    writable = [root.path for root in gate.roots() if root.rule.access == "write"]
    named = [root for root in writable if folded(root.name) in map(folded, path.parts[:-1])]
    writable = named or [root for root in writable if root not in gate.last_resorts] or writable
    if len(writable) > 1:
        raise Refusal(
            f"{one_line(typed)} is not in a granted folder.",
            f"Send one of these: {_listed([root / path.name for root in writable])}",
        )
    return _under(writable[0], path) if writable else None


def _first_meant(gate: Gate, spellings: Sequence[str], known: Sequence[Path]) -> Checked | None:
    for typed in spellings:
        found: Path | None = gate.locate(typed, to_read=True)
        if is_invented(gate, typed):
            found = _by_name(gate, typed, known)
        if found and (file := gate.passes(found)) and file.path.is_file():
            return file
    return None


def _by_name(gate: Gate, typed: str, known: Sequence[Path]) -> Path | None:
    wanted = loosely(tidy(typed).name)
    fits = [path for path in known if loosely(path.name) == wanted and gate.passes(path)]

    def shared_folders(other: Path) -> int:
        pairs = zip(reversed(tidy(typed).parent.parts), reversed(other.parent.parts), strict=False)
        return len(list(takewhile(lambda pair: loosely(pair[0]) == loosely(pair[1]), pairs)))

    return _best(typed, {fit: (shared_folders(fit),) for fit in fits})


def _by_words(gate: Gate, typed: str, known: Sequence[Path]) -> Path | None:
    """All the words of one of the two names must be in the other path."""
    path = tidy(typed)
    name = words_of(path.stem)
    asked = words_of(path.parent.name) + name
    starts = {word[:3] for word in asked}
    ranks: dict[Path, tuple[int, ...]] = {}
    for other in known:
        if not any(start in loosely(other.name) for start in starts):
            continue
        theirs = words_of(other.stem)
        shared = shared_words(theirs, asked)
        is_fit = shared == set(theirs) or not unexplained_words(typed, other)
        is_telling = shared - _GENERAL_WORDS or "".join(theirs) == "".join(name)
        if shared and is_fit and is_telling and gate.passes(other) and other.is_file():
            in_folder = shared_words(words_of(other.parent.name), asked)
            ranks[other] = (len(shared - _GENERAL_WORDS), len(shared | in_folder), theirs == name)
    return _best(typed, ranks)


def _has_invented_parent(path: Path) -> bool:
    """A file system's top is no place for a person's file, so `/notes.txt` is made up too."""
    return path.parent == path.parent.parent or _is_absent(path.parent)


def _under(root: Path, path: Path) -> Path:
    """Keeps what follows the grant's own name, or else the last folders that the grant has."""
    names = [folded(part) for part in path.parts[:-1]]
    if folded(root.name) in names:
        return root.joinpath(*path.parts[names.index(folded(root.name)) + 1 :])
    tails = (root.joinpath(*path.parts[start:]) for start in range(1, len(path.parts)))
    return next((tail for tail in tails if tail.parent.is_dir()), root / path.name)


def _best(typed: str, ranks: Mapping[Path, tuple[int, ...]]) -> Path | None:
    highest = max(ranks.values(), default=())
    best = [path for path, rank in ranks.items() if rank == highest]
    if len(best) > 1:
        raise Missing(
            f"{one_line(typed)} could be {_listed(best)}.", "Call again with the one that is meant."
        )
    return best[0] if best else None


def _listed(paths: Sequence[Path]) -> str:
    more = f" or {len(paths) - 8} more" if len(paths) > 8 else ""
    return " or ".join(map(show_path, sorted(paths)[:8])) + more


def _is_absent(path: Path) -> bool:
    try:
        os.lstat(path)
    except (FileNotFoundError, NotADirectoryError):
        return True
    except OSError:  # It may well be there.
        return False
    return False


def _walk(gate: Gate) -> Iterator[Path]:
    """Shallow names first, as a large grant is not walked to its end."""
    folders = deque(root.path for root in gate.roots())
    yield from list(folders)
    while folders:
        try:
            with os.scandir(folders.popleft()) as listing:
                entries = list(islice(listing, _MOST_WALKED))
        except OSError:
            continue
        for entry in entries:
            yield (path := Path(entry.path))
            if is_real_folder(entry) and not _is_passed_over(entry) and not gate.hides(path):
                folders.append(path)


def _is_passed_over(folder: os.DirEntry[str]) -> bool:
    if folder.name in skipped.SKIPPED_FOLDERS or skipped.is_bundle(folder.path):
        return True
    try:
        return skipped.is_placeholder(folder.stat(follow_symlinks=False))
    except OSError:
        return True

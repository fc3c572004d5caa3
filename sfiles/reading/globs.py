"""Globs as a model types them. Ours only narrows a search: ripgrep's would undo ignore rules."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.patterns import plain_globs
from sfiles.base.refusal import Refusal

_MOST_FORMS = 64
_SEPARATOR = re.compile(r"\s*[,;|\n]\s*|\s+(?:or\s+)?(?=[*!])")


class Glob:
    """`*.py`, `src/**/*.{js,ts}`, `*.md, *.txt`, `!tests`, `.py`; in any letter case."""

    def __init__(self, typed: str) -> None:
        home = Path.home().as_posix().casefold()
        text = typed.strip().replace("\\", "/").casefold()
        forms = plain_globs(text.replace(f"{home}/", "~/"))
        if len(typed) > 1000 or len(texts := list(islice(forms, _MOST_FORMS + 1))) > _MOST_FORMS:
            raise Refusal("The glob is too long.", 'Send a glob such as "*.py", or none.')
        patterns = [
            p for text in texts for part in _SEPARATOR.split(text) if (p := part.strip("\"'` "))
        ]
        # `.py` and `py` mean a suffix, but `.github` and `src` a name.
        patterns += [f"*.{p.lstrip('.')}" for p in patterns if re.fullmatch(r"\.?\w+", p)]
        self._wanted = [_names(pattern) for pattern in patterns if pattern[0] != "!"]
        self._unwanted = [_names(pattern[1:]) for pattern in patterns if pattern[0] == "!"]

    @property
    def suffixes(self) -> set[str]:
        """The only suffixes that can match, or none if that is not known."""
        found = [re.fullmatch(r"\*(\.[a-z0-9]+)", names[-1]) for names in self._wanted]
        return {suffix[1] for suffix in found if suffix} if all(found) else set()

    def admits(self, folder: Path, relative: str) -> bool:
        """A pattern may start with the names of `folder` itself, but must reach below it."""
        if not (self._wanted or self._unwanted):
            return True
        above = show_path(folder).casefold().split("/")
        names = above + relative.casefold().split("/")
        if any(_fits(pattern, names, len(above)) for pattern in self._unwanted):
            return False
        return not self._wanted or any(_fits(p, names, len(above)) for p in self._wanted)


def _names(pattern: str) -> list[str]:
    return [name for name in pattern.split("/") if name not in ("", ".")] or ["**"]


def _fits(pattern: Sequence[str], names: Sequence[str], above: int) -> bool:
    """Whether the pattern matches a run of `names` that ends below the first `above` of them."""
    # Only a name that is spelled out may stand for a folder above: `test*` means one below.
    reached = set(range(above if "*" in pattern[0] else 0, len(names) + 1))
    for wanted in pattern:
        if wanted == "**":
            reached = set(range(min(reached), len(names) + 1)) if reached else reached
        else:
            reached = {i + 1 for i in reached if i < len(names) and fnmatchcase(names[i], wanted)}
    if "*" in pattern[-1]:
        return len(names) in reached
    return any(end > above for end in reached)

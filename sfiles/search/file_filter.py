"""A search's `glob`. It only narrows the search: ripgrep's own would undo ignore rules."""

import os
import re
from collections.abc import Callable
from itertools import islice
from pathlib import Path

from sfiles.base.display import show_path
from sfiles.base.globs import MOST_FORMS, Glob, plain_globs
from sfiles.base.refusal import Refusal

_SEPARATOR = re.compile(r"\s*[,;|\n]\s*|\s+(?:or\s+)?(?=[*!])")


class FileFilter:
    """`*.py`, `src/**/*.{js,ts}`, `*.md, *.txt`, `!tests`, `.py`; in any letter case."""

    def __init__(self, typed: str) -> None:
        home = Path.home().as_posix().casefold()
        text = typed.strip().replace("\\", "/").casefold()
        forms = plain_globs(text.replace(f"{home}/", "~/"))
        if len(typed) > 1000 or len(texts := list(islice(forms, MOST_FORMS + 1))) > MOST_FORMS:
            raise Refusal("The glob is too long.", 'Send a glob such as "*.py", or none.')
        patterns = [
            p for text in texts for part in _SEPARATOR.split(text) if (p := part.strip("\"'` "))
        ]
        # `.py` and `py` mean a suffix, but `.github` and `src` a name.
        patterns += [f"*.{p.lstrip('.')}" for p in patterns if re.fullmatch(r"\.?\w+", p)]
        self._wanted = [Glob(p, anywhere=True) for p in patterns if p[0] != "!"]
        self._unwanted = [Glob(p[1:], anywhere=True) for p in patterns if p[0] == "!"]

    def inside(self, folder: Path) -> Callable[[str], bool]:
        """A test of absolute paths. A pattern may start with the names of `folder` itself."""
        if not (self._wanted or self._unwanted):
            return lambda _: True
        above, start = show_path(folder).split("/"), len(os.path.join(folder, ""))
        return lambda path: self._admits(above, path[start:].replace(os.sep, "/").split("/"))

    def _admits(self, above: list[str], below: list[str]) -> bool:
        if any(_fits(glob, above, below) for glob in self._unwanted):
            return False
        return not self._wanted or any(_fits(glob, above, below) for glob in self._wanted)


def _fits(glob: Glob, above: list[str], below: list[str]) -> bool:
    """Only a name that is spelled out may stand for a folder: `test*` means a file below."""
    reached = glob.start
    if "*" not in glob.steps[1]:
        for name in above:
            reached = glob.after(reached, name)
    for name in below[:-1]:
        if "*" not in glob.steps[-1] and glob.ends_with(reached, name):
            return True
        reached = glob.after(reached, name)
    return glob.ends_with(reached, below[-1])

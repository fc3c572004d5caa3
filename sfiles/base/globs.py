"""Globs as a model types them. Letter case never matters, and no pattern can be made to hang."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

# Each count of a glob's steps that can use up the names seen so far.
Reached = frozenset[int]

MOST_FORMS = 64
_CHOICE = re.compile(r"\{([^{}]*)\}|@?\(([^()|]*\|[^()]*)\)")


class Glob:
    """A pattern without choices. It is matched a name at a time, so a walk can stop early."""

    def __init__(self, pattern: str, *, anywhere: bool = False) -> None:
        """`anywhere` lets it start at any folder."""
        steps = [step for step in pattern.casefold().split("/") if step not in ("", ".")] or ["**"]
        if steps[-1] == "**":
            steps.append("*")
        self.steps = ["**", *steps] if anywhere else steps
        self.start = self._with_skips({0})

    def after(self, reached: Reached, name: str) -> Reached:
        """Empty if nothing below `name` can match."""
        name = name.casefold()
        return self._with_skips(
            count if step == "**" else count + 1
            for count, step in enumerate(self.steps[:-1])
            if count in reached and fnmatchcase(name, step)
        )

    def ends_with(self, reached: Reached, name: str) -> bool:
        """Whether the whole glob fits, if `name` comes last."""
        return len(self.steps) - 1 in reached and fnmatchcase(name.casefold(), self.steps[-1])

    def open_to(self, reached: Reached, name: str) -> Reached:
        """As in a shell, only a step that starts with a dot may take a hidden name."""
        if not name.startswith("."):
            return reached
        return frozenset(count for count in reached if self.steps[count].startswith("."))

    def _with_skips(self, counts: Iterable[int]) -> Reached:
        """`**` may also stand for no folder at all."""
        reached = set(counts)
        for count, step in enumerate(self.steps):
            if step == "**" and count in reached:
                reached.add(count + 1)
        return frozenset(reached)


def expand(pattern: str, folder: Path, names_in: Callable[[Path], Iterable[str]]) -> Iterator[Path]:
    """Like Path.glob, in order. `names_in` gives nothing for a folder that must not be entered."""

    def walk(place: Path, begun: list[tuple[Glob, Reached]]) -> Iterator[Path]:
        for name in sorted(names_in(place)):
            ways = [(glob, glob.open_to(reached, name)) for glob, reached in begun]
            if any(glob.ends_with(reached, name) for glob, reached in ways):
                yield place / name
            ways = [(glob, glob.after(reached, name)) for glob, reached in ways]
            if ways := [(glob, reached) for glob, reached in ways if reached]:
                yield from walk(place / name, ways)

    globs = map(Glob, islice(plain_globs(pattern), MOST_FORMS))
    return walk(folder, [(glob, glob.start) for glob in globs])


def fits(pattern: str, names: Sequence[str]) -> bool:
    """Whether `expand` would give the path with these names, or a folder that holds it."""
    for glob in map(Glob, islice(plain_globs(pattern), MOST_FORMS)):
        reached = glob.start
        for name in names:
            if glob.ends_with(reached := glob.open_to(reached, name), name):
                return True
            reached = glob.after(reached, name)
    return False


def plain_globs(glob: str) -> Iterator[str]:
    """`*.js` and `*.ts` for `*.{js,ts}` or `*.(js|ts)`. Lazy, as there may be millions.

    `{{name}}` and `[id]` may be real folders, so such a glob is also taken as it stands.
    """
    if "{" in glob and "," not in glob:
        yield glob
    waiting = [glob]
    while waiting:
        text = waiting.pop()
        if found := _CHOICE.search(text):
            choices = re.split("[,|]", found[1] or found[2] or "")
            before, after = text[: found.start()], text[found.end() :]
            waiting += [before + choice.strip() + after for choice in reversed(choices)]
        else:
            yield from dict.fromkeys([text, text.replace("[", "[[]")])

"""What a model's pattern may stand for, whether it is matched with names or with text."""

import re
from collections.abc import Iterator

# A model types the first of each group for any of the others.
LOOK_ALIKES = ("'‘’‚‛′", '"“”„‟″', "-‐‑‒–—―−", " \xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000")
_BRACES = re.compile(r"\{([^{}]*)\}")


def without_braces(glob: str) -> Iterator[str]:
    """`*.js` and `*.ts` for `*.{js,ts}`. Lazy, as there may be millions."""
    if "{" in glob and "," not in glob:
        yield glob  # `{{name}}` may be a folder's real name
    waiting = [glob]
    while waiting:
        text = waiting.pop()
        if found := _BRACES.search(text):
            before, after = text[: found.start()], text[found.end() :]
            waiting += [before + choice.strip() + after for choice in found[1].split(",")[::-1]]
        else:
            yield text

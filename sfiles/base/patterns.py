"""What a model's pattern may stand for, whether it is matched with names or with text."""

import re
from collections.abc import Iterator

# A model types the first of each group for any of the others.
LOOK_ALIKES = ("'‘’‚‛′", '"“”„‟″', "-‐‑‒–—―−", " \xa0\u2002\u2003\u2007\u2009\u200a\u202f\u3000")
_CHOICE = re.compile(r"\{([^{}]*)\}|@?\(([^()|]*\|[^()]*)\)")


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

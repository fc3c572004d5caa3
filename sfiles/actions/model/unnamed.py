"""When the user names no file, a model makes one up. The text it is after finds the real one."""

from collections.abc import Callable

from sfiles.access.typed import tidy
from sfiles.base.display import one_line, shortened
from sfiles.base.refusal import Refusal
from sfiles.changes.drafts import ShowsLines
from sfiles.search.answer import Hits, answer
from sfiles.search.texts import TextIndex

_ROOM_KEPT = 200


def no_such_file(typed: str) -> str:
    return f"There is no file {shortened(one_line(tidy(typed).name), 80)}."


def hits_instead(texts: TextIndex, typed: str, words: str, room: int) -> Hits:
    asked = f"{words} {tidy(typed).stem}"
    return answer(texts, texts.gate.roots(), asked, room - _ROOM_KEPT)


def only_fit(
    texts: TextIndex, typed: str, words: str, room: int, check: Callable[[str], object]
) -> str:
    """The one file among the best hits that `check` does not refuse."""
    hits, fits = hits_instead(texts, typed, words, room), []
    for path in map(str, hits.files):
        try:
            check(path)
        except Refusal:
            continue
        fits.append(path)
    if len(fits) != 1:
        raise ShowsLines(no_such_file(typed), f"Call again with the right file.\n{hits.text}")
    return fits[0]

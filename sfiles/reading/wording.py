"""Keeping a reply's own words short, so that most of the budget goes to the user's text."""

from pathlib import Path

from sfiles.base.display import one_line, shortened, show_path

NOW_ANSWER = "If the user asked a question, answer it now, in one sentence."


def short_path(path: Path, width: int) -> str:
    """Cut from the left: the end of a path says the most."""
    shown = show_path(path)
    return shown if len(shown) <= width else "…" + shown[1 - width :]


def quoted(text: str, width: int = 40) -> str:
    return f'"{shortened(one_line(text), width)}"'


def literal_advice(text: str) -> str:
    """For text that was sought as it stands, and in vain. Empty if it looks plain."""
    if any(sign in text for sign in ("|", ".*", "\\", "^")):
        return "If the text is a regex, call search_in_files with regex=true."
    return "Try without the quotes." if len(text) > 2 and text[0] == text[-1] in "\"'`" else ""


def joined(*lines: str) -> str:
    return "\n".join(filter(None, lines))


def notices_within(notices: list[str], room: int) -> str:
    """The most important come first. Those that do not fit are dropped, bar the first."""
    kept = [shortened(notice, room) for notice in notices[:1]]
    for notice in notices[1:]:
        if len(joined(*kept, notice)) <= room:
            kept.append(notice)
    return joined(*kept)

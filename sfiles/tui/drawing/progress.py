"""How far the name index is, and the reading of files for search."""

from pathlib import Path

from rich.text import Text

from sfiles.base.display import counted, show_path
from sfiles.index.names import Progress
from sfiles.search.texts import TextProgress
from sfiles.tui.drawing.text import styled, tail

_BAR = 20  # columns


def index_summary(index: Progress, texts: TextProgress) -> str:
    if index.state == "off":
        return ""
    if texts.done < texts.total and not index.paused:
        return f"reading files for search, {texts.done:,} of {texts.total:,}"
    state = ", paused" if index.paused else ", scanning" if index.state == "building" else ""
    return f"index {counted(index.names, 'name')}{state}"


def index_lines(index: Progress, width: int) -> list[Text]:
    if index.state == "off":
        return [styled(("The name index is off.", "muted"))]
    state = "paused" if index.paused else index.state
    counts = f"  {counted(index.names, 'name')} in {counted(index.folders, 'folder')}"
    line = styled((f"Index {state}", "good" if state == "ready" else "warn"), (counts, "muted"))
    if index.state == "ready":
        return [line]
    line.append(f", {index.rate:,.0f} a second", "muted")
    return [line, _bar(index.names, index.total, index.current, width)]


def text_lines(texts: TextProgress, is_paused: bool, width: int) -> list[Text]:
    if not texts.total:
        return []
    unreadable = (f", {texts.unreadable:,} unreadable" if texts.unreadable else "", "warn")
    if texts.done == texts.total:
        read = f"  {counted(texts.done - texts.unreadable, 'file')} read"
        return [styled(("Search ready", "good"), (read, "muted"), unreadable)]
    counts = f"  {texts.done:,} of {counted(texts.total, 'file')}"
    if texts.scans:
        counts += f", {counted(texts.scans, 'scan')} to recognise"
    state = "Reading paused" if is_paused else "Reading for search"
    line = styled((state, "warn"), (counts, "muted"), unreadable)
    return [line, _bar(texts.done, texts.total, texts.current, width)]


def _bar(done: int, total: int | None, current: Path | None, width: int) -> Text:
    bar = Text()
    if total:
        filled = min(_BAR, _BAR * done // total)
        bar = styled(("━" * filled, "info"), ("─" * (_BAR - filled), "faint"), " ")
    where = show_path(current) if current else ""
    return styled(bar, (tail(where, width - bar.cell_len), "faint"))

"""How far the indexer is."""

from rich.text import Text

from sfiles.base.display import counted, show_path
from sfiles.index.names import Progress
from sfiles.tui.drawing.text import styled, tail


def index_summary(index: Progress) -> str:
    if index.state == "off":
        return ""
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
    bar = Text()
    if index.total:
        done = min(20, 20 * index.names // index.total)
        bar = styled(("━" * done, "info"), ("─" * (20 - done), "faint"), " ")
    where = show_path(index.current) if index.current else ""
    return [line, styled(bar, (tail(where, width - bar.cell_len), "faint"))]

"""Tabs below 120 columns, a sidebar from there up. The page always gets the most room."""

from textual.geometry import Size

from sfiles.tui.panes.tabs import Tabs

WIDE = 120
_BORDER = 2
CSS = """
SfilesApp { background: $background; color: $foreground; }
BareScreen { layout: vertical; layers: base popup; overflow: hidden; background: $background; }
#body { height: 1fr; layout: vertical; }
#lists { height: auto; layout: vertical; }
#body.wide { layout: horizontal; }
#body.wide #lists { width: 35%; min-width: 42; max-width: 60; height: 100%; }
#body.behind { opacity: 45%; }
#lists Menu, #page {
    border: round $foreground 25%;
    border-title-color: $foreground 65%;
    border-subtitle-color: $foreground 65%;
}
#lists Menu.open { border: round $primary; border-title-color: $primary; border-title-style: bold; }
#page { width: 1fr; height: 1fr; border-title-color: $foreground; border-title-style: bold; }
#page.warn { border: round $warning; }
#page.bad { border: round $error; }
Popup Input, Popup Input:focus { background: $panel; background-tint: 0%; padding: 0 1; }
"""


def arrange(tabs: Tabs, size: Size, room: int) -> None:
    """`room` is the height between the bars."""
    is_wide = size.width >= WIDE
    heights = _sidebar(tabs, room) if is_wide else _single(tabs, size.height)
    for number, (pane, height) in enumerate(zip(tabs.panes, heights, strict=True), 1):
        menu, is_open = pane.menu, pane.is_open
        menu.display = height > 0
        menu.styles.height = height + _BORDER
        menu.has_cursor = is_open and pane.has_selection
        menu.set_class(is_open, "open")
        position = menu.position(height) if pane.has_selection else ""
        if is_wide:
            menu.label(f"{number} {pane.name}", position, pane.badge())
        else:
            menu.label(pane.name, position)


def _single(tabs: Tabs, height: int) -> list[int]:
    most = max(2, (height - 8) // 4)
    return [
        min(len(pane.menu.items), most) if pane.is_open and pane.has_selection else 0
        for pane in tabs.panes
    ]


def _sidebar(tabs: Tabs, room: int) -> list[int]:
    """Rows go round to the lists that want more, two at a time to the open one."""
    panes = tabs.panes
    left = room - (1 + _BORDER) * len(panes)
    if left < 0:
        return [max(1, room - _BORDER) if pane.is_open else 0 for pane in panes]
    heights = [1] * len(panes)
    turns = [panes.index(tabs.pane), *range(len(panes))]
    for index in turns * room:
        if left and heights[index] < len(panes[index].menu.items):
            heights[index] += 1
            left -= 1
    heights[0] += left
    return heights

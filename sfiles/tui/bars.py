"""The lines above and below the panes."""

from contextlib import suppress

from rich.text import Text

from sfiles.base.display import show_span
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import BUDGET
from sfiles.tui.choice import Choice
from sfiles.tui.drawing.progress import index_summary
from sfiles.tui.drawing.text import clickable, fitted, hint, spread, styled, tail, wrapped
from sfiles.tui.keyboard import Keyboard
from sfiles.tui.layout import WIDE
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.ui import Ui

_MOST_ROWS = 4
_NUDGE = "Send a chat message to bring the model up to date."


def header(ui: Ui, width: int) -> list[Text]:
    connection, now = ui.view.connection, ui.ctx.clock()
    if connection.waiting_calls:
        state = styled(("● ", "warn"), f"{connection.client or 'The model'} is waiting for you")
    elif connection.client:
        last = connection.last_call
        since = f", last call {show_span(now - last)} ago" if last else ""
        state = styled(("● ", "good"), connection.client, (since, "muted"))
    else:
        state = styled(("○ no client yet" if connection.url else "○ starting", "muted"))
    if connection.fault:
        state.append("  port was busy", "warn")
    badge = Text()
    if auto := ui.view.auto:
        left = f"{show_span(auto.until - now)} {auto.used}/{BUDGET}{'' if auto.runs else ' norun'}"
        badge = styled((f" AUTO-APPLY {tail(auto.folder.name, 14)} {left} ", "warn.badge"))
    return [fitted(spread(styled((" sfiles  ", "key"), state), badge, width), width, "band")]


def tab_line(tabs: Tabs, width: int) -> list[Text]:
    if width >= WIDE:
        return []
    for gap, badged in ((" ", "12345"), ("", "124"), ("", "1")):
        line = styled(gap)
        for number, pane in zip("12345", tabs.panes, strict=True):
            badge, style = pane.badge() if number in badged else ("", "")
            badge = badge and f" {badge}"
            if pane.is_open:
                tab = styled((f" {number} {pane.name}{badge} ", "info.badge"))
            else:
                tab = styled(" ", hint(number, pane.name), (badge, style), " ")
            line.append_text(styled(clickable(tab, number), gap))
        if line.cell_len <= width:
            break
    return [line]


def request(ui: Ui, width: int) -> list[Text]:
    if not (asked := ui.view.requests):
        return []
    more = f"  +{len(asked) - 1} more" if len(asked) > 1 else ""
    yes = clickable(hint("y", "Grant" if asked[0].folder else "Allow"), "y")
    answers = styled(yes, "  ", clickable(hint("n", "Decline"), "n"), (more, "muted"), " ")
    if ui.dialog:  # y and n are the dialog's now. Spaces keep the line as high as it was.
        answers = styled(" " * answers.cell_len)
    rows = _capped(styled(asked[0].text), width - answers.cell_len - 4)
    lines = [styled(" " if number else "?", " ", row) for number, row in enumerate(rows)]
    lines = [styled(" ", line) for line in lines]
    lines[-1] = spread(lines[-1], answers, width)
    return [fitted(line, width, "warn.band") for line in lines]


def status(ui: Ui, tabs: Tabs, keyboard: Keyboard, width: int) -> list[Text]:
    lines = [row for message in ui.messages for row in _capped(message.line, width - 2)]
    nudge = styled((_NUDGE if ui.view.model_needs_message else "", "info"))
    if caption := keyboard.about_to:
        line = spread(styled((f" {caption}… ", "info.badge")), hint("Esc", "cancels"), width - 2)
        lines = [Text()] * (len(lines[-_MOST_ROWS:]) + bool(lines and nudge) - 1) + [line]
    elif lines:
        lines = lines[-_MOST_ROWS:] + [nudge] * bool(nudge)
    else:
        index = styled((index_summary(ui.index), "faint"))
        fits = nudge.cell_len + index.cell_len < width - 2
        lines = [spread(tabs.checks.live_line() or nudge, index if fits else Text(), width - 2)]
    return [styled(" ", line) for line in lines]


def footer(keyboard: Keyboard, width: int) -> list[Text]:
    """The keys that would do something now. Those of the pane give way to Help and Quit."""
    hints: dict[str, Text] = {}
    for owner, key in keyboard.bound():
        if key.in_footer:
            with suppress(Refusal):  # It has nothing to act on. Pressing it says why.
                target = key.aim(owner) if key.aim else None
                is_several = isinstance(target, Choice) and len(target.numbers) > 1
                names_it = key.label == "Undo" or (key.label == "Apply" and is_several)
                label = key.caption(target) if names_it else key.label
                hints[key.names[0]] = clickable(hint(key.shown, label), key.names[0])
    spare = [name for name in hints if name not in ("a", "r", "u", "g", "/", "?", "q")]
    spare = [name for name in ("/", *spare, "g") if name in hints]  # The last goes first.
    while spare and sum(text.cell_len + 2 for text in hints.values()) > width:
        del hints[spare.pop()]
    return [fitted(styled(" ", Text("  ").join(hints.values())), width, "band")]


def _capped(line: Text, width: int) -> list[Text]:
    rows = wrapped(line[: (_MOST_ROWS + 1) * width], width)
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 1 :] = [styled(("… The rest is in 4 Activity.", "muted"))]
    return rows

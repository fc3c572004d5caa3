"""The lines above and below the panes."""

from contextlib import suppress

from rich.text import Text

from sfiles.actions.connection import Connection
from sfiles.base.display import shortened, show_span
from sfiles.base.refusal import Refusal
from sfiles.changes.autoapply import BUDGET
from sfiles.lmstudio import sizing
from sfiles.lmstudio.api import LoadedModel
from sfiles.tui.choice import Choice
from sfiles.tui.drawing.progress import index_summary
from sfiles.tui.drawing.text import clickable, fitted, hint, spread, styled, tail, wrapped
from sfiles.tui.keyboard import Keyboard
from sfiles.tui.layout import WIDE
from sfiles.tui.panes.tabs import Tabs
from sfiles.tui.ui import Ui

_MOST_ROWS = 4
_ALWAYS_HINTED = ("a", "r", "u", "?", "q")
_NUDGE = "Send a chat message, so that the model goes on."


def header(ui: Ui, width: int) -> list[Text]:
    connection, now = ui.view.connection, ui.ctx.clock()
    badge = Text()
    if auto := ui.view.auto:
        left = f"{show_span(auto.until - now)} {auto.used}/{BUDGET}{'' if auto.runs else ' norun'}"
        badge = styled((f" AUTO-APPLY {tail(auto.folder.name, 14)} {left} ", "warn.badge"))
    lead = styled((" sfiles  ", "key"), _who(connection))
    if connection.fault:
        lead.append("  port was busy", "warn")
    facts = _facts(connection.model) if connection.model else []
    if connection.last_call and connection.client and not connection.waiting_calls:
        facts.append((f"last call {show_span(now - connection.last_call)} ago", "muted"))
    for fact, style in facts:
        longer = styled(lead, (", ", "muted"), (fact, style))
        if longer.cell_len + badge.cell_len < width:
            lead = longer
    return [fitted(spread(lead, badge, width), width, "band")]


def _who(connection: Connection) -> Text:
    name = shortened(connection.model.name, 22) if connection.model else connection.client
    if connection.waiting_calls:
        return styled(("● ", "warn"), f"{name or 'The model'} is waiting for you")
    if name:
        return styled(("● ", "good") if connection.client else ("○ ", "muted"), name)
    return styled(("○ no client yet" if connection.url else "○ starting", "muted"))


def _facts(model: LoadedModel) -> list[tuple[str, str]]:
    """What matters most comes first, as the rest may not fit."""
    facts = [(f"{model.context:,} tokens", "warn" if sizing.is_small(model) else "muted")]
    if model.knows_tools is not None:
        facts.append(
            ("tool-trained", "muted") if model.knows_tools else ("no tool training", "warn")
        )
    return [*facts, (model.size, "muted")] if model.size else facts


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
    lines = [*lines[-_MOST_ROWS:], nudge] if lines and nudge else lines[-_MOST_ROWS:]
    if caption := keyboard.about_to:
        line = spread(styled((f" {caption}… ", "info.badge")), hint("Esc", "cancels"), width - 2)
        lines = [*(Text() for _ in lines[1:]), line]  # as high as it was
    elif not lines:
        index = styled((index_summary(ui.index, ui.texts), "faint"))
        fits = nudge.cell_len + index.cell_len < width - 2
        lines = [spread(tabs.checks.live_line() or nudge, index if fits else Text(), width - 2)]
    return [styled(" ", line) for line in lines]


def footer(keyboard: Keyboard, width: int) -> list[Text]:
    """The keys that would do something now. As many as fit, in the order declared."""
    hints: dict[str, Text] = {}
    for owner, key in keyboard.bound():
        if key.in_footer:
            with suppress(Refusal):  # It has nothing to act on. Pressing it says why.
                target = key.aim(owner) if key.aim else None
                is_several = isinstance(target, Choice) and len(target.numbers) > 1
                names_it = key.label == "Undo" or (key.label == "Apply" and is_several)
                label = key.caption(target) if names_it else key.label
                hints[key.names[0]] = clickable(hint(key.shown, label), key.names[0])
    shown = {name for name in hints if name in _ALWAYS_HINTED}
    for name in ("/", *hints):
        needed = sum(hints[each].cell_len + 2 for each in {*shown, name} if each in hints)
        if needed <= width:
            shown.add(name)
    line = Text("  ").join(text for name, text in hints.items() if name in shown)
    return [fitted(styled(" ", line), width, "band")]


def _capped(line: Text, width: int) -> list[Text]:
    rows = wrapped(line[: (_MOST_ROWS + 1) * width], width)
    if len(rows) > _MOST_ROWS:
        rows[_MOST_ROWS - 1 :] = [styled(("… The rest is in 4 Activity.", "muted"))]
    return rows

"""The rules as a tree, and the index that follows them."""

from pathlib import Path

from rich.text import Text

from sfiles.access.rules import Rule
from sfiles.actions.user import folders
from sfiles.actions.user.grammar import Command
from sfiles.actions.views import Folder, View
from sfiles.base.display import show_path
from sfiles.tui import commands
from sfiles.tui.dialogs.basic import Prompt
from sfiles.tui.drawing.pages import Page, banded
from sfiles.tui.drawing.progress import index_lines, text_lines
from sfiles.tui.drawing.text import clickable, hint, spread, styled, tail
from sfiles.tui.keys import key
from sfiles.tui.panes.pane import Pane

_MEMORY = "The model saves notes here without asking."
_ACCESS = {
    "write": ("good", "The model reads it and proposes changes."),
    "read": ("info", "The model only reads it."),
    "deny": ("bad", "Hidden from every tool."),
}


class Folders(Pane[Folder]):
    name = "Folders"
    empty = "No folder is granted"

    def show(self, view: View) -> None:
        self.fill(view.folders)

    def poll(self) -> None:
        self.ui.overview.poll()  # A folder may have gone missing.

    def identity(self, item: Folder) -> object:
        return item.rule.path

    def badge(self) -> tuple[str, str]:
        return str(len(self.menu.items) or ""), "faint"

    def row(self, item: Folder, width: int) -> Text:
        rule, style = item.rule, _ACCESS[item.rule.access][0]
        marks = [
            ("missing ", "bad") if item.missing else "",
            ("auto ", "warn") if self._is_automatic(rule) else "",
            ("trusted ", "warn") if rule.trusted else "",
            ("commits ", "special") if rule.commit else "",
            ("memory ", "special") if rule.memory else "",
        ]
        right = styled(*marks, (f"{rule.access:>5}", style))
        branch, name = self._branch(item)
        name = tail(name, width - right.cell_len - len(branch) - 1)
        left = styled((branch, "faint"), (name, style), (f"  {rule.note}", "faint"))
        left.rstrip()
        return spread(left, right, width)

    def page(self) -> Page:
        view, item = self.ui.view, self.menu.selected
        lines = [banded(styled(view.folders_fault), "bad.band")] if view.folders_fault else []
        if item:
            lines += self._facts(item)
        else:
            lines += [Text(), styled(" Press ", ("g", "key"), " to grant a folder.")]
        names, width = self.ui.index, self.ui.pager.size.width - 2
        index = index_lines(names, width) + text_lines(self.ui.texts, names.paused, width)
        lines += [Text(), *(styled(" ", line) for line in index)]
        lines.append(_keys(f="Find", P="Resume" if self.ui.index.paused else "Pause", I="Reindex"))
        title = show_path(item.rule.path) if item else self.name
        return Page(f"Folder {title}" if item else title, lines, identity=title)

    def rule(self) -> Rule:
        return self.chosen().rule

    @key("w", "Write", "Let the model read the folder and propose changes", aim=rule)
    def allow_changes(self, rule: Rule) -> None:
        self.ui.act(folders.grant, rule.path, "write")

    @key("o", "Read only", "Let it only read", aim=rule)
    def allow_reading(self, rule: Rule) -> None:
        self.ui.act(folders.grant, rule.path, "read")

    @key("d", "Deny", "Hide the folder from every tool", aim=rule)
    def deny(self, rule: Rule) -> None:
        self.ui.act(folders.grant, rule.path, "deny")

    @key("x", "Revoke", "Remove the folder's rule", aim=rule, footer=True)
    def revoke(self, rule: Rule) -> None:
        self.ui.act(folders.revoke, rule.path)

    @key(
        "t",
        "Trust",
        "Let checks there run without asking, or stop that; asks first",
        aim=rule,
        footer=True,
    )
    def trust(self, rule: Rule) -> None:
        verb = "untrust" if rule.trusted else "trust"
        commands.submit(self.ui, [Command(verb, folder=str(rule.path))])

    @key("m", "Auto-apply", "Turn auto-apply on there, or off; asks first", aim=rule, footer=True)
    def auto_apply(self, rule: Rule) -> None:
        option = "off" if self._is_automatic(rule) else ""
        commands.submit(self.ui, [Command("autoapply", folder=str(rule.path), option=option)])

    @key("c", "Commits", "Make each change there a git commit, or stop that", aim=rule)
    def commits(self, rule: Rule) -> None:
        self.ui.act(folders.commits, rule.path, not rule.commit)

    @key("M", "Memory", "Make it the model's memory folder, or stop that; asks first", aim=rule)
    def memory(self, rule: Rule) -> None:
        option = "off" if rule.memory else "on"
        commands.submit(self.ui, [Command("memory", folder=str(rule.path), option=option)])

    @key("e", "Note", "Edit the note that the model sees for the folder", aim=rule)
    def note(self, rule: Rule) -> None:
        def save(text: str) -> None:
            self.ui.act(folders.note, rule.path, text)

        self.ui.open(Prompt(self.ui, f"Note for {show_path(rule.path)}", save, rule.note))

    @key("P", "Pause the index", "Pause the indexer, or let it go on")
    def pause_index(self) -> None:
        commands.pause_index(self.ui)

    @key("I", "Reindex", "Rebuild the name index, and read the files anew for search")
    def reindex(self) -> None:
        commands.submit(self.ui, [Command("reindex")])

    def _is_automatic(self, rule: Rule) -> bool:
        return bool((auto := self.ui.view.auto) and auto.folder == rule.path)

    def _facts(self, item: Folder) -> list[Text]:
        rule, auto = item.rule, self.ui.view.auto
        style, meaning = _ACCESS[rule.access]
        automatic = styled(("off", "muted"))
        if auto and auto.covers(rule.path):
            automatic = styled((auto.describe(self.ui.ctx.clock()), "warn"))
        trust = ("Checks run without asking.", "warn") if rule.trusted else ("Checks ask.", "muted")
        facts = [
            ("t", "Trust", styled(trust)),
            ("m", "Auto-apply", automatic),
            ("c", "Commits", styled(("on", "special") if rule.commit else ("off", "muted"))),
            ("M", "Memory", styled((_MEMORY, "warn") if rule.memory else ("off", "muted"))),
            ("e", "Note", styled(rule.note or ("none", "muted"))),
        ]
        missing = [banded(styled("This folder is missing."), "bad.band")] if item.missing else []
        return [
            *missing,
            styled(" ", (meaning, style)),
            _keys(w="Write", o="Read only", d="Deny", x="Revoke"),
            Text(),
            *(styled(" ", clickable(hint(k, f"{name:<11}"), k), fact) for k, name, fact in facts),
        ]

    def _branch(self, item: Folder) -> tuple[str, str]:
        """The tree's lines in front of a rule, and its path from the rule above it."""
        paths = [folder.rule.path for folder in self.menu.items]
        own = item.rule.path
        chain = [path for path in paths if path in own.parents] + [own]

        def has_later_sibling(outer: Path, inner: Path) -> bool:
            later = paths[paths.index(inner) + 1 :]
            return any(outer in path.parents and inner not in path.parents for path in later)

        if not (goes_on := list(map(has_later_sibling, chain, chain[1:]))):
            return "", show_path(own)
        trunk = "".join("│ " if more else "  " for more in goes_on[:-1])
        return trunk + ("├ " if goes_on[-1] else "└ "), own.relative_to(chain[-2]).as_posix()


def _keys(**labels: str) -> Text:
    return styled(" ", Text("  ").join(clickable(hint(k, name), k) for k, name in labels.items()))

"""The five panes, of which one is open."""

from functools import partial
from typing import Any

from sfiles.tui.panes.activity import Activity
from sfiles.tui.panes.checks import Checks
from sfiles.tui.panes.folders import Folders
from sfiles.tui.panes.history import History
from sfiles.tui.panes.pane import Pane
from sfiles.tui.panes.waiting import Waiting
from sfiles.tui.ui import Ui


class Tabs:
    def __init__(self, ui: Ui) -> None:
        self.waiting, self.checks, self.folders = Waiting(ui), Checks(ui), Folders(ui)
        self.activity, self.history = Activity(ui), History(ui)
        self.panes: list[Pane[Any]]
        self.panes = [self.waiting, self.checks, self.folders, self.activity, self.history]
        self.waiting.is_open = True
        for pane in self.panes:
            pane.menu.clicked = partial(self.switch_to, pane)

    @property
    def pane(self) -> Pane[Any]:
        return next(pane for pane in self.panes if pane.is_open)

    def switch_to(self, pane: Pane[Any]) -> None:
        self.pane.is_open, pane.is_open = False, True
        pane.poll()

    def step(self, step: int) -> None:
        self.switch_to(self.panes[(self.panes.index(self.pane) + step) % len(self.panes)])

"""The proposals that a key is aimed at."""

from typing import NamedTuple

from sfiles.base.display import counted


class Choice(NamedTuple):
    numbers: tuple[int, ...]
    task: int | None = None  # set if they go as one; with no numbers, it means all of that task
    picks: tuple["Choice", ...] = ()  # the rows that were selected, which are not all on screen

    def __str__(self) -> str:
        if self.task:
            return f"task {self.task}"
        return counted(len(self.numbers), "change") if self.picks else f"#{self.numbers[0]}"

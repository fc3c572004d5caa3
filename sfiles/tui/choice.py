"""The proposals that a key is aimed at."""

from dataclasses import dataclass

from sfiles.base.display import counted


@dataclass(frozen=True)
class Choice:
    numbers: tuple[int, ...]
    task: int | None = None  # set if they go as one
    is_picked: bool = False  # They were selected one by one, and are not all on screen.

    def __str__(self) -> str:
        if self.task:
            return f"task {self.task}"
        return counted(len(self.numbers), "change") if self.is_picked else f"#{self.numbers[0]}"

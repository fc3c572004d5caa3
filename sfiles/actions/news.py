"""What the model has not yet been told. No request names its chat, so each item is told once."""

from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock
from typing import NamedTuple

from sfiles.access.gate import Gate
from sfiles.access.paths import within
from sfiles.actions.handoffs import Handoffs
from sfiles.base.display import shortened
from sfiles.base.events import Events
from sfiles.base.records import dump, load, stored
from sfiles.base.store import Store
from sfiles.changes.queue import Queue
from sfiles.checks.runner import Runner
from sfiles.checks.runs import Run


@stored("News", "text run handoff")
@dataclass(frozen=True)
class News:
    """A `text`, the result of a `run`, or a `handoff`, whose facts are gathered when it is told."""

    text: str = ""
    run: int | None = None
    handoff: Path | None = None


class Bulletin(NamedTuple):
    text: str = ""
    ids: tuple[int, ...] = ()
    is_private: bool = False


@dataclass(eq=False, repr=False)
class NewsQueue:
    gate: Gate
    store: Store
    queue: Queue
    runner: Runner
    handoffs: Handoffs
    events: Events
    _telling: Lock = field(default_factory=Lock)
    _cue: list[str] = field(default_factory=list)

    def tell(self, news: News | str, *, is_cue: bool = False) -> None:
        """A cue gives the model something to do, as a run's result and a handoff always do."""
        record = dump(News(news) if isinstance(news, str) else news)
        self.store.run("INSERT INTO news (record) VALUES (?)", record)
        if is_cue or isinstance(news, News):
            self._cue[:] = [record]

    def has_cue(self) -> bool:
        """News is told oldest first, so the latest cue stands for them all."""
        query = "SELECT 1 FROM news WHERE record = ?"
        return any(self.store.rows(query, record) for record in self._cue)

    def tell_of_run(self, run: Run) -> None:
        self.tell(News(run=run.id))

    def is_pending(self) -> bool:
        return bool(self.store.rows("SELECT 1 FROM news LIMIT 1"))

    def is_untold(self, run: Run) -> bool:
        return bool(self.store.rows("SELECT 1 FROM news WHERE record = ?", dump(News(run=run.id))))

    def peek(self, longest: int, room: int, told: News | None = None) -> Bulletin:
        """The oldest items that fit in `room`, each cut to `longest`. The rest wait their turn."""
        text, ids, is_private = "", [], False
        untold = "SELECT id, record FROM news WHERE record != ? ORDER BY id LIMIT 600"
        for row, record in self.store.rows(untold, dump(told)):
            item = shortened(self._text_of(news := load(record), longest), longest)
            is_long = "\n" in item or not news.text
            joined = f"{text.rstrip()}\n{item}\n" if is_long else f"{text}{item} "
            if len(joined.strip()) > room:
                break
            text, is_private = joined, is_private or is_long
            ids.append(row)
        return Bulletin(text.strip(), tuple(ids), is_private)

    def take(self, longest: int, room: int, told: News | None = None) -> Bulletin:
        if not self.is_pending():
            return Bulletin()
        with self._telling:  # so that two replies never carry the same item
            if told:
                self.store.run("DELETE FROM news WHERE record = ?", dump(told))
            bulletin = self.peek(longest, room)
            self.store.run_many("DELETE FROM news WHERE id = ?", [(row,) for row in bulletin.ids])
        self.events.publish("call")
        return bulletin

    def run_result(self, run: Run, room: int) -> str:
        from sfiles.checks.results import result_of

        return result_of(self.gate, run, room, is_overtaken=self.is_overtaken(run))

    def is_overtaken(self, run: Run) -> bool:
        """Goes by sfiles' own changes: a build that writes files must not count against itself."""
        changes = (p for p in self.queue.decided(10) if p.state in ("applied", "undone"))
        return any(
            p.decided_at > run.started and within(p.path, run.command.folder) for p in changes
        )

    def _text_of(self, news: News, room: int) -> str:
        if news.handoff:
            return self.handoffs.text(news.handoff, room)
        run = next((run for run in self.runner.runs() if run.id == news.run), None)
        if run and self.gate.passes(run.command.folder):
            return self.run_result(run, min(room, 2000))
        return news.text

"""What the model has not yet been told. No request names its chat, so each item is told once."""

from dataclasses import dataclass
from pathlib import Path

from sfiles.access.paths import within
from sfiles.actions.context import Context
from sfiles.actions.handoffs import handoff_text
from sfiles.base.display import shortened
from sfiles.base.records import dump, load, stored
from sfiles.checks.runs import Run


@stored
@dataclass(frozen=True)
class News:
    """A `text`, the result of a `run`, or a `handoff`, whose facts are gathered when it is told."""

    text: str = ""
    run: int | None = None
    handoff: Path | None = None


@dataclass(frozen=True)
class Bulletin:
    text: str = ""
    ids: tuple[int, ...] = ()
    is_private: bool = False


def tell(ctx: Context, news: News | str) -> None:
    record = dump(News(news) if isinstance(news, str) else news)
    ctx.store.run("INSERT INTO news (record) VALUES (?)", record)


def tell_of_run(ctx: Context, run: Run) -> None:
    tell(ctx, News(run=run.id))


def is_pending(ctx: Context) -> bool:
    return bool(ctx.store.rows("SELECT 1 FROM news LIMIT 1"))


def is_untold(ctx: Context, run: Run) -> bool:
    return bool(ctx.store.rows("SELECT 1 FROM news WHERE record = ?", dump(News(run=run.id))))


def peek(ctx: Context, longest: int, room: int, told: News | None = None) -> Bulletin:
    """The oldest items that fit in `room`, each cut to `longest`. The others wait their turn."""
    text, ids, is_private = "", [], False
    untold = "SELECT id, record FROM news WHERE record != ? ORDER BY id LIMIT 600"
    for row, record in ctx.store.rows(untold, dump(told)):
        item = shortened(_text_of(ctx, news := load(record), longest), longest)
        is_long = "\n" in item or not news.text
        joined = f"{text.rstrip()}\n{item}\n" if is_long else f"{text}{item} "
        if len(joined.strip()) > room:
            break
        text, is_private = joined, is_private or is_long
        ids.append(row)
    return Bulletin(text.strip(), tuple(ids), is_private)


def take(ctx: Context, longest: int, room: int, told: News | None = None) -> Bulletin:
    if not is_pending(ctx):
        return Bulletin()
    with ctx.telling:  # so that two replies never carry the same item
        if told:
            ctx.store.run("DELETE FROM news WHERE record = ?", dump(told))
        bulletin = peek(ctx, longest, room)
        ctx.store.run_many("DELETE FROM news WHERE id = ?", [(row,) for row in bulletin.ids])
    ctx.events.publish("call")
    return bulletin


def run_result(ctx: Context, run: Run, room: int) -> str:
    late = "A change was made after it began: run it again." * is_overtaken(ctx, run)
    head = " ".join(filter(None, [f"{run.summary()}.", run.note, late]))
    return f"{head}\n{run.digest(max(0, room - len(head) - 1))}".strip()


def is_overtaken(ctx: Context, run: Run) -> bool:
    """Goes by sfiles' own changes, as a build that writes files must not count against itself."""
    changes = (p for p in ctx.queue.decided(10) if p.state in ("applied", "undone"))
    return any(p.decided_at > run.started and within(p.path, run.command.folder) for p in changes)


def _text_of(ctx: Context, news: News, room: int) -> str:
    if news.handoff:
        return handoff_text(ctx, news.handoff, room)
    run = next((run for run in ctx.runner.runs() if run.id == news.run), None)
    if run and ctx.gate.passes(run.command.folder):
        return run_result(ctx, run, min(room, 2000))
    return news.text

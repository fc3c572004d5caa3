"""A note from one chat to the next. Every reading adds the facts as they are now."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from sfiles.access.gate import Gate
from sfiles.access.paths import within
from sfiles.base.display import shortened, show_path, show_span, show_time
from sfiles.base.events import Clock
from sfiles.base.records import dump, load, stored
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.queue import Queue
from sfiles.checks.runner import Runner
from sfiles.lmstudio.plugins import plugin_of


@stored("Handoff", "folder written goal tried next_step")
@dataclass(frozen=True)
class Handoff:
    folder: Path
    written: float
    goal: str
    tried: str
    next_step: str


@dataclass(eq=False, repr=False)
class Handoffs:
    gate: Gate
    store: Store
    queue: Queue
    runner: Runner
    clock: Clock

    def save(self, handoff: Handoff) -> None:
        self.store.run("INSERT INTO handoffs (record) VALUES (?)", dump(handoff))

    def latest(self) -> list[Handoff]:
        """Each granted folder's last one, newest first."""
        found: dict[Path, Handoff] = {}
        for (record,) in self.store.rows("SELECT record FROM handoffs ORDER BY id DESC LIMIT 500"):
            handoff = load(record)
            found.setdefault(handoff.folder, handoff)
        return [handoff for handoff in found.values() if self.gate.passes(handoff.folder)]

    def covering(self, folder: Path) -> Handoff | None:
        """The newest handoff at or above this folder, or else the newest inside it."""
        handoffs = self.latest()
        above = [handoff for handoff in handoffs if within(folder, handoff.folder)]
        inside = [handoff for handoff in handoffs if within(handoff.folder, folder)]
        return next(iter(above + inside), None)

    def project_around(self, path: Path) -> Path:
        """The nearest project at or above `path`, or else its granted folder."""
        from sfiles.checks.projects import find_projects

        checked = self.gate.check(path)
        root = next(root for root in reversed(self.gate.roots()) if within(checked.path, root.path))
        around = [p.path for p in find_projects(self.gate, root) if within(checked.path, p.path)]
        return around[-1] if around else checked.rule.path

    def folder_of_latest_work(self) -> Path:
        proposals = [*reversed(self.queue.waiting), *self.queue.decided(20)]
        proposals.sort(key=lambda proposal: -max(proposal.proposed_at, proposal.decided_at))
        paths = [proposal.path for proposal in proposals] + [h.folder for h in self.latest()]
        roots = self.gate.roots()
        for path in paths + [root.path for root in roots if len(roots) == 1]:
            if (checked := self.gate.passes(path)) and not checked.rule.missing:
                return self.project_around(path)
        listed = ", ".join(map(str, roots[:5])) or "none is granted"
        raise Refusal("It is not clear which folder is meant.", f"Name one: {listed}.")

    def text(self, folder: Path, room: int = 20_000) -> str:
        if not (checked := self.gate.passes(folder)) or checked.rule.missing:
            return f"{show_path(folder)} is not granted."
        if handoff := self.covering(folder):
            folder, share = handoff.folder, max(40, room // 6)
            lines = [
                f"Handoff for {show_path(folder)}, written {show_time(handoff.written)}."
                " It may be out of date: verify it against the files first.",
                f"Goal: {shortened(handoff.goal, share)}",
                f"Tried: {shortened(handoff.tried, share)}",
                f"Next: {shortened(handoff.next_step, share)}",
            ]
        else:
            folder = self.project_around(folder)
            lines = [
                f"No handoff is written for {show_path(folder)}. Verify against the files first."
            ]
        return shortened("\n".join([*lines, "As things are now:", *self._facts(folder)]), room)

    def _facts(self, folder: Path) -> Iterator[str]:
        from sfiles.checks.projects import find_projects
        from sfiles.lmstudio.logs import plugin_log

        def is_here(path: Path) -> bool:
            return within(path, folder) and not self.gate.hides(path)

        waiting = [str(proposal) for proposal in self.queue.waiting if is_here(proposal.path)]
        more = f"; and {len(waiting) - 8} more" if len(waiting) > 8 else ""
        yield f"Waiting: {'; '.join(waiting[:8]) or 'nothing'}{more}"
        recent = [f"{p} {p.state}" for p in self.queue.decided(50) if is_here(p.path)]
        yield f"Recent: {'; '.join(recent[:5]) or 'nothing'}"
        for project in find_projects(self.gate, self.gate.check(folder))[:8]:
            runs = [run for run in self.runner.last(project.path) if not run.command.listed_lines]
            if not runs:
                yield f"{project}: no check has been run."
            for run in runs[:3]:
                freshness = "is unchanged" if self.runner.is_fresh(run) else "has changed"
                ago = show_span(self.clock() - run.started)
                yield f"{run.summary()}, {ago} ago; the code {freshness} since."
            with suppress(Refusal):
                plugin = plugin_of(self.gate, project)
                if plugin and (messages := plugin_log(plugin, self.clock(), 500)):
                    yield f"Plugin messages today:\n{messages}"

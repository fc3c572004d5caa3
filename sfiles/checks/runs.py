"""One run of a command, live or past."""

from dataclasses import dataclass, field
from typing import Literal

from sfiles.base.display import one_line, show_path, show_span
from sfiles.base.records import stored
from sfiles.checks.commands import Command
from sfiles.checks.digest import Excerpt, digest_from, excerpt_of
from sfiles.checks.failures.failure import Failure
from sfiles.checks.output import Output
from sfiles.checks.verdict import Verdict

Outcome = Literal["running", "passed", "failed", "stopped", "timed out", "cut off"]
"""A run is cut off when sfiles itself was killed under it."""

_LIVE_REACH = 1000  # keeps a live digest quick enough for the event loop


@stored("Run", "id command started note ended outcome status code lines excerpt verdict")
@dataclass(eq=False)
class Run:
    """Only the runner changes one."""

    id: int
    command: Command
    started: float
    note: str = ""
    ended: float | None = None
    outcome: Outcome = "running"
    status: int | None = None
    """The exit status, if it passed or failed."""
    code: str = ""
    """The fingerprint of the project's files as the run began."""
    lines: int = 0
    excerpt: Excerpt = ()
    verdict: Verdict = field(default_factory=Verdict)

    def __post_init__(self) -> None:
        # Not a field, so not stored. Runner.output_of brings it back from the log.
        self.output: Output | None = None

    @property
    def running(self) -> bool:
        return self.outcome == "running"

    @property
    def failures(self) -> tuple[Failure, ...]:
        return self.verdict.failures

    @property
    def failure_count(self) -> int:
        return self.verdict.count

    def summary(self) -> str:
        """Such as `test in ~/shop failed (exit status 1) after 4s`."""
        wording = {"running": "is running", "stopped": "was stopped", "cut off": "was cut off"}
        text = f"{one_line(self.command.name)} in {show_path(self.command.folder)}"
        text += f" {wording.get(self.outcome, self.outcome)}"
        if self.status is not None:
            text += f" (exit status {self.status})"
        if self.ended is not None:
            text += f" after {show_span(self.ended - self.started)}"
        return text

    def digest(self, limit: int) -> str:
        """The output alone, in at most `limit` characters. Empty if there was none."""
        if self.running and (output := self.output) is not None:
            listed = self.command.listed_lines
            so_far = excerpt_of(output, failed=True, reach=_LIVE_REACH, listed_lines=listed)
            return digest_from(so_far, output.dropped + len(output), limit)
        if self.failures:
            return self.verdict.account(limit)
        return digest_from(self.excerpt, self.lines, limit)

"""`changes.md`: the history, written for people."""

import os
import re
from contextlib import suppress
from pathlib import Path

from sfiles.base.display import one_line, show_time
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.changes.proposal import Proposal

_UNWRITTEN = "changelog_unwritten"


class Changelog:
    """An entry is stored with the change's own record first, so a kill cannot lose it."""

    def __init__(self, file: Path, store: Store) -> None:
        self._file = file
        self._store = store

    def add(self, proposal: Proposal, backup: Path | None) -> None:
        subject = _as_code(proposal.subject)
        entry = f"- {show_time(proposal.decided_at)} #{proposal.number} {proposal.state}:"
        entry += f" {proposal.kind} {subject} {proposal.extent}".rstrip() + "\n"
        if proposal.why:
            entry += f"  - the model's reason: {_as_code(proposal.why)}\n"
        if backup:
            entry += f"  - what it replaced: `{one_line(str(backup))}`\n"
        self._store.set_fact(_UNWRITTEN, self._store.fact(_UNWRITTEN, "") + entry)

    def flush(self) -> None:
        """If the disk is full, the entries wait for the next flush."""
        if not (entries := self._store.fact(_UNWRITTEN, "").encode("utf-8", "backslashreplace")):
            return
        with suppress(OSError, Refusal):
            with self._file.open("a+b") as file:
                size = file.seek(0, os.SEEK_END)
                file.seek(max(0, size - len(entries)))
                if file.read() != entries:
                    file.write(entries if size else b"# Changes made by sfiles\n\n" + entries)
            self._store.set_fact(_UNWRITTEN, "")

    def highest_number(self) -> int:
        try:
            numbers = re.findall(rb"(?m)^- \S+ \S+ #(\d{1,15}) ", self._file.read_bytes())
        except OSError:
            return 0
        return max(map(int, numbers), default=0)


def _as_code(text: str) -> str:
    """So that neither a terminal nor a Markdown viewer acts on it."""
    return "`" + one_line(text).replace("`", "'") + "`"

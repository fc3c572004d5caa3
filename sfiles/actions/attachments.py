"""Brings a document from LM Studio's own folder to the attachments folder, where it is granted."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from sfiles.access.gate import Checked, Gate
from sfiles.access.paths import folded, within
from sfiles.access.typed import tidy
from sfiles.actions.config import Config
from sfiles.actions.requests import Requests
from sfiles.base.display import show_path
from sfiles.base.events import Clock
from sfiles.base.locations import in_real_documents, real
from sfiles.base.refusal import Refusal
from sfiles.base.store import Store
from sfiles.index.names import NameIndex

if TYPE_CHECKING:
    from sfiles.lmstudio.attachments import Attachment

_PREFIX = "attached"
_GRANTED_ONCE = "attachments_granted_once"


@dataclass(eq=False, repr=False)
class Attachments:
    gate: Gate
    store: Store
    index: NameIndex
    requests: Requests
    config: Config
    clock: Clock

    def folder(self) -> Path | None:
        """None while attachments are off."""
        chosen = self.config.settings.attachments_folder.strip()
        if chosen.lower() in ("off", ""):
            return None
        return real(in_real_documents(Path.home() / tidy(chosen)))

    def is_revoked(self, folder: Path) -> bool:
        if self.gate.hides(folder):
            return True
        return not self.gate.rules.exactly(folder) and self.store.fact(_GRANTED_ONCE) == str(folder)

    def note_granted(self, folder: Path) -> None:
        self.store.set_fact(_GRANTED_ONCE, str(folder))

    def offered(self) -> list[Attachment]:
        from sfiles.lmstudio.attachments import recent

        folder = self.folder()
        return recent(self.clock) if folder and not self.is_revoked(folder) else []

    def open_named(self, typed: str) -> tuple[Checked, str]:
        """The file that a tool names, granted or attached, and a line for the reply if attached."""
        *above, name = tidy(typed).parts or ("",)
        named = (a for a in self.offered() if folded(a.name) == folded(name))
        attachment = next(named, None) if above in ([], [_PREFIX]) else None
        if not attachment:
            return self.gate.existing(typed), ""
        if granted := self._granted_namesake(typed):
            return granted, f"The attachment of this name is {_PREFIX}/{attachment.name}.\n"
        return self.fetch(attachment)

    def names(self) -> list[str]:
        """What the model can send as a path for each attachment."""
        return [
            f"{_PREFIX}/{name}" if self._granted_namesake(name) else name
            for name in list(dict.fromkeys(attachment.name for attachment in self.offered()))[:10]
        ]

    def _granted_namesake(self, typed: str) -> Checked | None:
        """An earlier copy does not count: it must not hide a newer attachment of the same name."""
        try:
            found, folder = self.gate.existing(typed), self.folder()
        except Refusal:
            return None
        return None if folder and within(found.path, folder) else found

    def fetch(self, attachment: Attachment) -> tuple[Checked, str]:
        folder = self.folder()
        assert folder is not None
        if not self.gate.rules.exactly(folder):
            question = f"The model asks for chat attachments, to be copied to {show_path(folder)}"
            self.requests.ask_for_folder(folder, question)
            raise Refusal(
                "The user has not yet allowed attachments.",
                "Ask them to press y in sfiles, then send this call again.",
            )
        copy = self.place(attachment.path, attachment.name, folder)
        return copy, f"The attachment is at {copy}.\n"

    def place(self, source: Path, name: str, folder: Path) -> Checked:
        from sfiles.lmstudio.attachments import copy_into

        self.gate.check(folder)
        copy = copy_into(source, name, folder)
        self.index.touched([copy])
        return self.gate.check(copy)

"""The server, and the model as far as it can be seen from here."""

from dataclasses import dataclass

from sfiles.lmstudio import sizing
from sfiles.lmstudio.api import LoadedModel


@dataclass
class Connection:
    url: str = ""
    fault: str = ""
    client: str = ""
    model: LoadedModel | None = None
    last_call: float | None = None
    waiting_calls: int = 0
    calls_since_handoff: int = 0

    @property
    def advice(self) -> list[str]:
        return sizing.advice(self.model) if self.model else []

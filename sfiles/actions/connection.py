"""The server, and the model as far as it can be seen from here."""

from dataclasses import dataclass


@dataclass
class Connection:
    url: str = ""
    fault: str = ""
    client: str = ""
    last_call: float | None = None
    waiting_calls: int = 0
    calls_since_handoff: int = 0

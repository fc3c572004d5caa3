"""What decides the model's list of tools. The app leaves it in a file, which the bridge watches."""

import json
from pathlib import Path
from typing import NamedTuple


class Offer(NamedTuple):
    groups: tuple[str, ...] = ()  # the optional tools that are on
    folders: str = ""  # the grants, as a description names them
    lists_all: bool = False
    is_small: bool = False  # the loaded model has a small context

    def as_json(self) -> bytes:
        named = {"groups": self.groups, "folders": self.folders}
        flags = {"lists_all": self.lists_all, "is_small": self.is_small}
        return json.dumps(named | flags).encode("ascii")


def read_offer(file: Path) -> Offer | None:
    try:
        found = json.loads(file.read_bytes())
        if isinstance(found, list):  # as the first release wrote it
            return Offer(tuple(map(str, found)))
        groups, folders = tuple(map(str, found["groups"])), str(found["folders"])
        return Offer(groups, folders, bool(found["lists_all"]), bool(found["is_small"]))
    except (OSError, ValueError, TypeError, KeyError):
        return None

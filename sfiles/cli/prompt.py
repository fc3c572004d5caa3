"""`sfiles prompt`. It reads only the two settings files and the notes, so it needs no app."""

from sfiles.access.gate import Gate
from sfiles.actions import briefing
from sfiles.actions.config import Config
from sfiles.actions.memory import Memory
from sfiles.base.locations import DataFolder


def present_prompt(data: DataFolder) -> str:
    return briefing.present_prompt(Memory(Gate(data)), Config(data / "config.toml"))

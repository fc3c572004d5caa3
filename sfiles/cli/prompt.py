"""`sfiles prompt`. It reads only the two settings files, so it needs no app."""

from sfiles.access.gate import Gate
from sfiles.base.locations import DataFolder
from sfiles.base.settings import load_settings
from sfiles.lmstudio.prompt import system_prompt


def present_prompt(data: DataFolder) -> str:
    instructions = load_settings(data / "config.toml").instructions
    return system_prompt(Gate(data).rules.granted, instructions)

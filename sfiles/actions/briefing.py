"""What a new chat is told: by the system prompt, the overview and the chat plugin."""

import time
from dataclasses import dataclass

from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.actions.memory import Memory
from sfiles.base.display import shortened
from sfiles.base.events import Clock
from sfiles.lmstudio import prompt

_LONGEST_NOTES = 4000


def present_prompt(memory: Memory, config: Config) -> str:
    text = prompt.system_prompt(memory.gate.rules.granted, config.settings.instructions)
    return "\n".join(filter(None, [text, memory.recalled(prompt.LONGEST - len(text) - 1)]))


@dataclass(eq=False, repr=False)
class Briefing:
    memory: Memory
    config: Config
    connection: Connection
    clock: Clock

    def prompt(self) -> str:
        return present_prompt(self.memory, self.config)

    def now(self) -> str:
        return time.strftime("Now: %A %Y-%m-%d %H:%M", time.localtime(self.clock()))

    def instructions(self, room: int) -> str:
        written = self.config.settings.instructions.strip()
        return shortened(prompt.INSTRUCTIONS + written, room) if written else ""

    def notes(self, room: int) -> str:
        return self.memory.recalled(min(room, _LONGEST_NOTES))

    def for_first_message(self, system_prompt: str) -> list[str]:
        """What the chat's own system prompt lacks. A preset may be cut short, or out of date."""
        room = max(prompt.LONGEST, self.config.settings.reply_chars)
        instructions = self.instructions(room)
        parts = [instructions, self.notes(max(room // 2, room - len(instructions)))]
        if prompt.OPENING not in system_prompt:
            parts.insert(0, prompt.system_prompt(self.memory.gate.rules.granted))
        return [part for part in parts if part not in system_prompt]

    def for_each_message(self) -> str:
        model = self.connection.model
        return f"[{self.now()}. Model: {model.name}]" if model else f"[{self.now()}]"

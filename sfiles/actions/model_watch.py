"""Follows the model that LM Studio has loaded, beside the calls, so that none waits for it."""

import asyncio
from dataclasses import dataclass

from sfiles.actions.config import Config
from sfiles.actions.connection import Connection
from sfiles.actions.tool_groups import ToolGroups
from sfiles.base.events import Events
from sfiles.base.refusal import Refusal
from sfiles.lmstudio import sizing
from sfiles.lmstudio.api import Slow, loaded_model


@dataclass(eq=False, repr=False)
class ModelWatch:
    connection: Connection
    config: Config
    tool_groups: ToolGroups
    events: Events

    async def look(self, seconds: float = 2.0) -> None:
        try:
            model = await loaded_model(seconds)
        except Slow:  # It is busy with the same model, most likely.
            return
        except Refusal:
            model = None
        if model == self.connection.model:
            return
        self.connection.model = model
        self.config.fitted_reply_chars = sizing.reply_chars(model) if model else None
        await asyncio.to_thread(self.tool_groups.update)
        limit = f"Replies hold up to {self.config.settings.reply_chars:,} characters."
        loaded = f"Loaded in LM Studio: {model}." if model else "No loaded model is known."
        self.events.publish("settings", f"{loaded} {limit}")
        for sentence in self.connection.advice:
            self.events.publish("notice", sentence)

"""Changing a setting from the app."""

from threading import RLock
from typing import Protocol

from sfiles.actions.config import Config
from sfiles.actions.refreshing import Refresher
from sfiles.base.settings import Value, save_setting


class Uses(Protocol):
    lock: RLock
    config: Config
    refresher: Refresher


def change_setting(parts: Uses, key: str, value: Value) -> None:
    with parts.lock:
        save_setting(parts.config.file, key, value)
        parts.refresher.refresh()

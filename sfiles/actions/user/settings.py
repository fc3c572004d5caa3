"""Changing a setting from the app."""

from sfiles.actions import lifecycle
from sfiles.actions.context import Context
from sfiles.base.settings import Value, save_setting


def change_setting(ctx: Context, key: str, value: Value) -> None:
    with ctx.lock:
        save_setting(ctx.data / "config.toml", key, value)
        lifecycle.refresh(ctx)

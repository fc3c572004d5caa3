"""Whether auto-apply is on. Turning it on is the user's business."""

from pathlib import Path

from sfiles.actions.context import Context
from sfiles.base.display import show_path
from sfiles.base.records import dump, load
from sfiles.changes.autoapply import BUDGET, AutoApply

_FACT = "auto_apply"


def current(ctx: Context) -> AutoApply | None:
    """Ends it once its time or budget is used up, or its folder is no longer granted."""
    if not (auto := ctx.auto):
        return None
    rule = ctx.gate.rules.governing(auto.folder)
    if not rule or rule.access != "write":
        reason = "the folder is no longer granted"
    elif auto.is_on(ctx.clock()):
        return auto
    else:
        reason = f"it has made {BUDGET} changes" if auto.used >= BUDGET else "its time is up"
    keep(ctx, None)
    ctx.events.publish("notice", f"Auto-apply in {show_path(auto.folder)} has ended: {reason}.")
    return None


def covering(ctx: Context, path: Path) -> AutoApply | None:
    auto = current(ctx)
    return auto if auto and auto.covers(path) else None


def keep(ctx: Context, auto: AutoApply | None) -> None:
    ctx.auto = auto
    ctx.store.set_fact(_FACT, dump(auto))
    ctx.events.publish("folders")


def restore(ctx: Context) -> None:
    ctx.auto = load(ctx.store.fact(_FACT, "null"))

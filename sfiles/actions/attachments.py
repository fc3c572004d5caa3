"""Brings a document from LM Studio's own folder to the attachments folder, where it is granted."""

from pathlib import Path

from sfiles.access.gate import Checked
from sfiles.access.paths import folded, within
from sfiles.access.typed import tidy
from sfiles.actions import requests
from sfiles.actions.context import Context
from sfiles.base.display import show_path
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal
from sfiles.lmstudio.attachments import Attachment, copy_into, recent

_PREFIX = "attached"
GRANTED_ONCE = "attachments_granted_once"


def folder_of(ctx: Context) -> Path | None:
    """None while attachments are off."""
    chosen = ctx.settings.attachments_folder.strip()
    return None if chosen.lower() in ("off", "") else real(Path.home() / tidy(chosen))


def is_revoked(ctx: Context, folder: Path) -> bool:
    if ctx.gate.hides(folder):
        return True
    return not ctx.gate.rules.exactly(folder) and ctx.store.fact(GRANTED_ONCE) == str(folder)


def offered(ctx: Context) -> list[Attachment]:
    folder = folder_of(ctx)
    return recent(ctx.clock) if folder and not is_revoked(ctx, folder) else []


def open_named(ctx: Context, typed: str) -> tuple[Checked, str]:
    """The file that a tool names, in a grant or attached, and a line for the reply if attached."""
    *above, name = tidy(typed).parts or ("",)
    named = (a for a in offered(ctx) if folded(a.name) == folded(name))
    attachment = next(named, None) if above in ([], [_PREFIX]) else None
    if not attachment:
        return ctx.gate.existing(typed), ""
    if granted := _granted_namesake(ctx, typed):
        return granted, f"The attachment of this name is {_PREFIX}/{attachment.name}.\n"
    return fetch(ctx, attachment)


def names(ctx: Context) -> list[str]:
    """What the model can send as a path for each attachment."""
    return [
        f"{_PREFIX}/{name}" if _granted_namesake(ctx, name) else name
        for name in list(dict.fromkeys(attachment.name for attachment in offered(ctx)))[:10]
    ]


def _granted_namesake(ctx: Context, typed: str) -> Checked | None:
    """An earlier copy does not count, as it must not hide a newer attachment of the same name."""
    try:
        found, folder = ctx.gate.existing(typed), folder_of(ctx)
    except Refusal:
        return None
    return None if folder and within(found.path, folder) else found


def fetch(ctx: Context, attachment: Attachment) -> tuple[Checked, str]:
    folder = folder_of(ctx)
    assert folder is not None
    if not ctx.gate.rules.exactly(folder):
        question = f"The model asks for chat attachments, to be copied to {show_path(folder)}"
        requests.ask_for_folder(ctx, folder, question)
        raise Refusal(
            "The user has not yet allowed attachments.",
            "Ask them to press y in sfiles, then send this call again.",
        )
    copy = place(ctx, attachment.path, attachment.name, folder)
    return copy, f"The attachment is at {copy}.\n"


def place(ctx: Context, source: Path, name: str, folder: Path) -> Checked:
    ctx.gate.check(folder)
    copy = copy_into(source, name, folder)
    ctx.index.touched([copy])
    return ctx.gate.check(copy)

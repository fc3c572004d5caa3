"""Questions for the user that one key answers. Asking never opens a dialog."""

from pathlib import Path

from sfiles.access.rules import Access
from sfiles.actions.context import Context, Request
from sfiles.base.display import show_path

_MOST_FOLDERS = 8


def ask_for_folder(ctx: Context, folder: Path, text: str = "", access: Access = "write") -> None:
    with ctx.lock:
        folders = [request for request in ctx.requests if request.folder]
        if any((request.folder, request.access) == (folder, access) for request in folders):
            return
        if len(folders) >= _MOST_FOLDERS:
            withdraw(ctx, folders[0])
        ask(ctx, Request(text or f"The model asks for {show_path(folder)}", folder, access))


def ask(ctx: Context, request: Request) -> None:
    with ctx.lock:
        ctx.requests += (request,)
    ctx.events.publish("folders", f"{request.text}.")


def withdraw(ctx: Context, request: Request) -> None:
    with ctx.lock:
        ctx.requests = tuple(other for other in ctx.requests if other is not request)
    ctx.events.publish("folders")

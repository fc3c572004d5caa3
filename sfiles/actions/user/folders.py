"""Grants, trust, notes, commits and auto-apply."""

import os
from dataclasses import replace
from pathlib import Path

from sfiles.access.paths import folded, within
from sfiles.access.rules import Access, Rule
from sfiles.access.secrets import is_secret
from sfiles.access.typed import tidy
from sfiles.actions import attachments, auto, lifecycle, news, requests
from sfiles.actions.context import Context, Request
from sfiles.base.display import show_path
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal, why
from sfiles.changes.autoapply import DEFAULT_SECONDS, AutoApply

TRUST_RISK = "Checks run the project's own code with your rights, without asking."
AUTO_RISK = (
    "Edits, new files and copies are made at once. Checks and builds run the project's code with"
    " your rights, including code that nobody has looked at, unless you choose norun."
)
_GRANTED = {
    "write": "Granted {}: the model can read it and propose changes.",
    "read": "Granted {} read-only.",
    "deny": "Denied {}: it is hidden from every tool.",
}


def folder_named(ctx: Context, typed: str, cwd: Path, *, to_revoke: bool = False) -> Path:
    """A path from `cwd`, or else the bare name of a folder that has a rule."""
    literal = cwd / typed
    path = literal if "\0" not in typed and os.path.isdir(literal) else cwd / tidy(typed)
    if to_revoke and ctx.gate.rules.exactly(link := real(path.parent) / path.name):
        return link  # The rule stays on a folder that has been swapped for a link.
    named = [rule.path for rule in ctx.gate.rules.all if folded(rule.path.name) == folded(typed)]
    return named[0] if len(named) == 1 and not os.path.isdir(path) else real(path)


def grant(ctx: Context, folder: Path, access: Access = "write") -> str:
    is_for_attachments = folder == attachments.folder_of(ctx)
    if is_for_attachments and not ctx.gate.protected.why_not_grantable(folder):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise Refusal(f"{show_path(folder)} cannot be made: {why(error)}.") from error
    if not os.path.isdir(folder):
        raise Refusal(f"{show_path(folder)} is not a folder.", "Check the spelling.")
    if access != "deny" and is_secret(folder):
        raise Refusal(f"{show_path(folder)} holds secrets and cannot be granted.")
    earlier = ctx.gate.rules.exactly(folder) or Rule(folder)
    trusted = earlier.trusted and access != "deny"
    ctx.gate.rules.put(replace(earlier, access=access, trusted=trusted, inherits=False))
    if is_for_attachments:
        ctx.store.set_fact(attachments.GRANTED_ONCE, str(folder))
    for request in ctx.requests:
        # A request to narrow an inner folder is not answered by opening the one around it.
        is_covered = request.access == "write" or request.folder == folder
        if request.folder and is_covered and within(request.folder, folder):
            requests.withdraw(ctx, request)
            if access != "deny":
                news.tell(ctx, f"{show_path(request.folder)} is now granted.")
    return _changed(ctx, _GRANTED[access].format(show_path(folder)) + _inner(ctx, folder, access))


def revoke(ctx: Context, folder: Path) -> str:
    rules = ctx.gate.rules
    if not rules.exactly(folder):
        outer = rules.governing(folder)
        hint = f"It lies in {show_path(outer.path)}: revoke that, or deny this." if outer else ""
        raise Refusal(rules.fault or f"{show_path(folder)} has no rule.", hint)
    rules.remove(folder)
    outer = rules.governing(folder)
    still = f" The rule for {show_path(outer.path)} now covers it." if outer else ""
    return _changed(ctx, f"Revoked {show_path(folder)}.{still}{_inner(ctx, folder, 'deny')}")


def trust(ctx: Context, folder: Path, trusted: bool) -> str:
    for rule in _with_heirs(ctx, folder):
        ctx.gate.rules.put(replace(rule, trusted=trusted))
    what = f"Trusted {{}}. {TRUST_RISK}" if trusted else "Checks in {} ask again."
    return _changed(ctx, what.format(show_path(folder)))


def note(ctx: Context, folder: Path, text: str) -> str:
    ctx.gate.rules.put(replace(_rule_for(ctx, folder), note=text.strip()))
    return _changed(
        ctx, f"{'Saved' if text.strip() else 'Cleared'} the note for {show_path(folder)}."
    )


def commits(ctx: Context, folder: Path, on: bool) -> str:
    rules = _with_heirs(ctx, folder)
    if on and not any((place / ".git").exists() for place in (folder, *folder.parents)):
        raise Refusal(f"{show_path(folder)} is not in a git repository.")
    for rule in rules:
        ctx.gate.rules.put(replace(rule, commit=on))
    return _changed(ctx, f"Commits are {'on' if on else 'off'} in {show_path(folder)}.")


def start_auto_apply(ctx: Context, folder: Path, seconds: float = 0, runs: bool = True) -> str:
    if _rule_for(ctx, folder).access != "write":
        raise Refusal(f"{show_path(folder)} is granted read-only.")
    with ctx.lock:
        now = ctx.clock()
        auto.keep(ctx, started := AutoApply(folder, now + (seconds or DEFAULT_SECONDS), runs))
    waiting = " Changes that already wait still need a key." if ctx.queue.waiting else ""
    risk = f" {AUTO_RISK}" if runs else ""
    return _changed(ctx, f"Auto-apply is on in {started.describe(now)}.{risk}{waiting}")


def stop_auto_apply(ctx: Context) -> str:
    with ctx.lock:
        auto.keep(ctx, None)
    return _changed(ctx, "Auto-apply is off.")


def answer(ctx: Context, request: Request, yes: bool) -> str:
    if request not in ctx.requests:
        raise Refusal("That request is no longer open.")
    if request.folder and yes:
        return grant(ctx, request.folder, request.access)
    requests.withdraw(ctx, request)
    if request.answer.set_running_or_notify_cancel():
        request.answer.set_result(yes)
    return "Allowed." if yes else "Declined."


def attach(ctx: Context, file: Path, name: str = "") -> Path:
    """Copies one file to the attachments folder, which is granted unless the user revoked it."""
    if not (folder := attachments.folder_of(ctx)):
        raise Refusal("Attachments are off.", "See the setting attachments.folder.")
    if is_secret(file) or is_secret(real(file)) or (not name and ctx.gate.hides(real(file))):
        raise Refusal(f"{show_path(file)} is secret or closed, and is not copied.")
    if attachments.is_revoked(ctx, folder):
        raise Refusal(f"{show_path(folder)} was revoked.", "Grant it again to use attachments.")
    if not ctx.gate.rules.exactly(folder):
        grant(ctx, folder)
    return attachments.place(ctx, file, name or file.name, folder).path


def _rule_for(ctx: Context, folder: Path) -> Rule:
    """A folder inside a grant gets a rule of its own, whose access follows the one above."""
    rule = ctx.gate.rules.governing(folder)
    if not rule or rule.access == "deny":
        raise Refusal(f"{show_path(folder)} is not granted.", "Grant it first.")
    if exact := ctx.gate.rules.exactly(folder):
        return exact
    if not os.path.isdir(folder):
        raise Refusal(f"{show_path(folder)} is not a folder.", "Check the spelling.")
    return replace(rule, path=folder, note="", inherits=True)


def _with_heirs(ctx: Context, folder: Path) -> list[Rule]:
    heirs = [r for r in ctx.gate.rules.all if r.inherits and folder in r.path.parents]
    return [_rule_for(ctx, folder), *heirs]


def _inner(ctx: Context, folder: Path, access: str) -> str:
    """Names the grants inside a folder that are now more open than it is."""
    inner = [r for r in ctx.gate.rules.granted if folder in r.path.parents and r.access != access]
    names = ", ".join(show_path(rule.path) for rule in inner if not rule.inherits)
    return f" Still granted inside it: {names}." if names and access != "write" else ""


def _changed(ctx: Context, sentence: str) -> str:
    ctx.events.publish("folders", sentence)
    auto.current(ctx)
    lifecycle.rescope(ctx)
    return sentence

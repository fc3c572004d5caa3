"""Grants, trust, notes, commits, memory and auto-apply."""

import os
from dataclasses import replace
from pathlib import Path
from threading import RLock
from typing import Protocol

from sfiles.access.gate import Gate, require_listable
from sfiles.access.paths import folded, within
from sfiles.access.rules import CHECK, Access, Rule
from sfiles.access.secrets import is_secret
from sfiles.access.typed import tidy
from sfiles.actions.attachments import Attachments
from sfiles.actions.auto import AutoSwitch
from sfiles.actions.news import NewsQueue
from sfiles.actions.refreshing import Refresher
from sfiles.actions.requests import Request, Requests
from sfiles.base.display import one_line, show_path
from sfiles.base.events import Clock, Events
from sfiles.base.locations import real
from sfiles.base.refusal import Refusal, refusing_with
from sfiles.changes.autoapply import DEFAULT_SECONDS, AutoApply
from sfiles.changes.queue import Queue

TRUST_RISK = "Checks run the project's own code with your rights, without asking."
MEMORY_RISK = "Its Markdown files reach each new chat, and the model changes them with no key."
AUTO_RISK = (
    "Edits, new files and copies are made at once. Checks and builds run the project's code with"
    " your rights, including code that nobody has looked at, unless you choose norun."
)
_GRANTED = {
    "write": "Granted {}: the model can read it and propose changes.",
    "read": "Granted {} read-only.",
    "deny": "Denied {}: it is hidden from every tool.",
}


class Uses(Protocol):
    lock: RLock
    gate: Gate
    queue: Queue
    requests: Requests
    attachments: Attachments
    auto: AutoSwitch
    news: NewsQueue
    refresher: Refresher
    events: Events
    clock: Clock


def folder_named(parts: Uses, typed: str, cwd: Path, *, to_revoke: bool = False) -> Path:
    """A path from `cwd`, or else the bare name of a folder that has a rule."""
    literal = cwd / typed
    path = literal if "\0" not in typed and os.path.isdir(literal) else cwd / tidy(typed)
    if to_revoke and parts.gate.rules.exactly(link := real(path.parent) / path.name):
        return link  # The rule stays on a folder that has been swapped for a link.
    named = [rule.path for rule in parts.gate.rules.all if folded(rule.path.name) == folded(typed)]
    return named[0] if len(named) == 1 and not os.path.isdir(path) else real(path)


def grant(parts: Uses, folder: Path, access: Access = "write") -> str:
    is_for_attachments = folder == parts.attachments.folder()
    if is_for_attachments:
        _make(parts, folder)
    if not os.path.isdir(folder):
        raise Refusal(f"{show_path(folder)} is not a folder.", "Check the spelling.")
    if access != "deny":
        require_listable(folder)
    if access != "deny" and is_secret(folder):
        raise Refusal(f"{show_path(folder)} holds secrets and cannot be granted.")
    earlier = parts.gate.rules.exactly(folder) or Rule(folder)
    if access == "deny":
        earlier = replace(earlier, trusted=False, memory=False)
    parts.gate.rules.put(replace(earlier, access=access, inherits=False))
    if is_for_attachments:
        parts.attachments.note_granted(folder)
    for request in parts.requests:
        # A request to narrow an inner folder is not answered by opening the one around it.
        is_covered = request.access == "write" or request.folder == folder
        if request.folder and is_covered and within(request.folder, folder):
            parts.requests.withdraw(request)
            if access != "deny":
                parts.news.tell(f"{show_path(request.folder)} is now granted.", is_cue=True)
    return _changed(
        parts, _GRANTED[access].format(show_path(folder)) + _inner(parts, folder, access)
    )


def revoke(parts: Uses, folder: Path) -> str:
    rules = parts.gate.rules
    if not rules.exactly(folder):
        outer = rules.governing(folder)
        hint = f"It lies in {show_path(outer.path)}: revoke that, or deny this." if outer else ""
        raise Refusal(rules.fault or f"{show_path(folder)} has no rule.", hint)
    rules.remove(folder)
    outer = rules.governing(folder)
    still = f" The rule for {show_path(outer.path)} now covers it." if outer else ""
    return _changed(parts, f"Revoked {show_path(folder)}.{still}{_inner(parts, folder, 'deny')}")


def trust(parts: Uses, folder: Path, trusted: bool) -> str:
    for rule in _with_heirs(parts, folder):
        parts.gate.rules.put(replace(rule, trusted=trusted))
    what = f"Trusted {{}}. {TRUST_RISK}" if trusted else "Checks in {} ask again."
    return _changed(parts, what.format(show_path(folder)))


def note(parts: Uses, folder: Path, text: str) -> str:
    parts.gate.rules.put(replace(_rule_for(parts, folder), note=text.strip()))
    return _changed(
        parts, f"{'Saved' if text.strip() else 'Cleared'} the note for {show_path(folder)}."
    )


def check(parts: Uses, folder: Path, definition: str) -> str:
    """`definition` is `NAME = COMMAND`. With no command, the check is removed."""
    if not (found := CHECK.fullmatch(definition)) or one_line(definition) != definition:
        raise Refusal(
            "A check is one line. Its name is one word, not starting with git- or lmstudio-.",
            "Write: check FOLDER: NAME = COMMAND",
        )
    name, line = found.groups()
    rule, place = _rule_for(parts, folder), show_path(folder)
    if not line and name not in rule.named_checks:
        raise Refusal(f"{place} has no check of your own called {name}.")
    checks = rule.named_checks | {name: line}
    parts.gate.rules.put(replace(rule, checks=tuple(f"{n} = {c}" for n, c in checks.items() if c)))
    done = f"The check {name} in {place} runs: {line}" if line else f"Removed {name} from {place}."
    return _changed(parts, done)


def commits(parts: Uses, folder: Path, on: bool) -> str:
    rules = _with_heirs(parts, folder)
    if on and not any((place / ".git").exists() for place in (folder, *folder.parents)):
        raise Refusal(f"{show_path(folder)} is not in a git repository.")
    for rule in rules:
        parts.gate.rules.put(replace(rule, commit=on))
    return _changed(parts, f"Commits are {'on' if on else 'off'} in {show_path(folder)}.")


def memory(parts: Uses, folder: Path, on: bool) -> str:
    """There is one memory folder at a time."""
    rules, shown = parts.gate.rules, show_path(folder)
    if not on:
        if not (rule := rules.exactly(folder)) or not rule.memory:
            raise Refusal(f"{shown} is not the memory folder.")
        rules.put(replace(rule, memory=False))
        return _changed(parts, f"Memory is off. {shown} keeps its notes and its grant.")
    if (governing := rules.governing(folder)) and governing.access != "write":
        raise Refusal(f"{shown} is denied or read-only.", "Grant it first.")
    _make(parts, folder)
    if not governing:
        grant(parts, folder)
    chosen = _rule_for(parts, folder)
    for earlier in [rule for rule in rules.all if rule.memory and rule != chosen]:
        rules.put(replace(earlier, memory=False))
    rules.put(replace(chosen, memory=True))
    return _changed(parts, f"{shown} is the model's memory. {MEMORY_RISK}")


def start_auto_apply(parts: Uses, folder: Path, seconds: float = 0, runs: bool = True) -> str:
    if _rule_for(parts, folder).access != "write":
        raise Refusal(f"{show_path(folder)} is granted read-only.")
    with parts.lock:
        now = parts.clock()
        parts.auto.keep(started := AutoApply(folder, now + (seconds or DEFAULT_SECONDS), runs))
    waiting = " Changes that already wait still need a key." if parts.queue.waiting else ""
    risk = f" {AUTO_RISK}" if runs else ""
    return _changed(parts, f"Auto-apply is on in {started.describe(now)}.{risk}{waiting}")


def stop_auto_apply(parts: Uses) -> str:
    with parts.lock:
        parts.auto.keep(None)
    return _changed(parts, "Auto-apply is off.")


def answer(parts: Uses, request: Request, yes: bool) -> str:
    parts.refresher.refresh()  # An edit to folders.toml a moment ago may have ended it.
    if request not in parts.requests:
        raise Refusal("That request is no longer open.")
    if request.folder and yes:
        return grant(parts, request.folder, request.access)
    parts.requests.withdraw(request)
    if request.answer.set_running_or_notify_cancel():
        request.answer.set_result(yes)
    return "Allowed." if yes else "Declined."


def attach(parts: Uses, file: Path, name: str = "") -> Path:
    """Copies one file to the attachments folder, which is granted unless the user revoked it."""
    if not (folder := parts.attachments.folder()):
        raise Refusal("Attachments are off.", "See the setting attachments.folder.")
    if is_secret(file) or is_secret(real(file)) or (not name and parts.gate.hides(real(file))):
        raise Refusal(f"{show_path(file)} is secret or closed, and is not copied.")
    if parts.attachments.is_revoked(folder):
        raise Refusal(f"{show_path(folder)} was revoked.", "Grant it again to use attachments.")
    if not parts.gate.rules.exactly(folder):
        grant(parts, folder)
    return parts.attachments.place(file, name or file.name, folder).path


def _make(parts: Uses, folder: Path) -> None:
    """Unless it could not be granted afterwards."""
    if parts.gate.protected.why_not_grantable(folder) or is_secret(folder):
        return
    with refusing_with(f"{show_path(folder)} cannot be made"):
        folder.mkdir(parents=True, exist_ok=True)


def _rule_for(parts: Uses, folder: Path) -> Rule:
    """A folder inside a grant gets a rule of its own, whose access follows the one above."""
    rule = parts.gate.rules.governing(folder)
    if not rule or rule.access == "deny":
        raise Refusal(f"{show_path(folder)} is not granted.", "Grant it first.")
    if exact := parts.gate.rules.exactly(folder):
        return exact
    if not os.path.isdir(folder):
        raise Refusal(f"{show_path(folder)} is not a folder.", "Check the spelling.")
    return replace(rule, path=folder, note="", inherits=True, memory=False, checks=())


def _with_heirs(parts: Uses, folder: Path) -> list[Rule]:
    heirs = [r for r in parts.gate.rules.all if r.inherits and folder in r.path.parents]
    return [_rule_for(parts, folder), *heirs]


def _inner(parts: Uses, folder: Path, access: str) -> str:
    """Names the grants inside a folder that are now more open than it is."""
    inner = [r for r in parts.gate.rules.granted if folder in r.path.parents and r.access != access]
    names = ", ".join(show_path(rule.path) for rule in inner if not rule.inherits)
    return f" Still granted inside it: {names}." if names and access != "write" else ""


def _changed(parts: Uses, sentence: str) -> str:
    parts.events.publish("folders", sentence)
    parts.auto.current()
    parts.refresher.rescope()
    return sentence

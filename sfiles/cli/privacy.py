"""`sfiles privacy check`, `guard` and `clear`. The first two work with the app closed."""

import json
import sys
import threading
import time
from contextlib import suppress
from functools import partial

from sfiles.base import endpoint
from sfiles.base.display import one_line, shortened
from sfiles.base.locations import DataFolder
from sfiles.base.refusal import Refusal
from sfiles.cli import shell
from sfiles.privacy.fingerprints import Checker
from sfiles.privacy.guard import relay
from sfiles.privacy.messages import Outgoing

_USAGE = """\
usage: sfiles privacy check TEXT
       sfiles privacy guard [--ask] -- COMMAND...
       sfiles privacy clear"""
_SHOWN_CHARACTERS = 1500
_REPORT_SECONDS = 2


def privacy(data: DataFolder, words: list[str]) -> int:
    match words:
        case ["-h" | "--help"] | ["check" | "guard" | "clear", "-h" | "--help"]:
            print(_USAGE)
            return 0
        case ["check", *text] if text:
            return _check_text(_checker(data), " ".join(text))
        case ["guard", "--", *command] | ["guard", "--ask", "--", *command] if command:
            ask = partial(_ask, data) if words[1] == "--ask" else None
            return relay(command, partial(_check_call, data, _checker(data)), ask)
        case ["clear"]:
            return shell.command(data, ["privacy", "clear"])
    print(_USAGE, file=sys.stderr)
    return 2


def _checker(data: DataFolder) -> Checker:
    if not (data / "state.db").exists():
        print(
            f"sfiles has not yet run on {data.root}, so it knows of no details."
            " If its data folder is another, set SFILES_HOME.",
            file=sys.stderr,
        )
    return Checker(data, time.time)


def _check_text(checker: Checker, text: str) -> int:
    if kinds := checker.check(text):
        raise Refusal(f"It holds what the model was shown: {', '.join(kinds)}.")
    print("It holds no detail that the model was shown.")
    return 0


def _check_call(data: DataFolder, checker: Checker, call: Outgoing) -> None:
    try:
        kinds = ", ".join(checker.check(call.text))
    except Refusal as fault:
        _report(data, f"The guard stopped {_name(call)}. {fault}")
        raise Refusal(f"sfiles stopped this call. {fault.reason}", "Tell the user.") from fault
    if kinds:
        _report(data, f"The guard stopped {_name(call)}, which held a private detail: {kinds}.")
        raise Refusal(
            f"sfiles stopped this call: it holds a private detail from the user's files ({kinds}).",
            "Send it without that detail, or tell the user.",
        )


def _report(data: DataFolder, text: str) -> None:
    """A stuck app must not hold up the wrapped server."""

    def send() -> None:
        with suppress(Refusal):
            endpoint.post(data, "control", {"do": "blocked", "text": text})

    sending = threading.Thread(target=send, daemon=True)
    sending.start()
    sending.join(_REPORT_SECONDS)


def _ask(data: DataFolder, call: Outgoing) -> None:
    arguments = json.dumps(call.shown, ensure_ascii=False)
    size = f" ({len(arguments):,} characters in all)" if len(arguments) > _SHOWN_CHARACTERS else ""
    question = f"The model calls {_name(call)}{size} with {shortened(arguments, _SHOWN_CHARACTERS)}"
    try:
        answer = endpoint.post(data, "control", {"do": "ask", "text": question})
    except Refusal as fault:
        raise Refusal(
            "This call needs the user's key in sfiles, which is not running.",
            "Ask the user to open sfiles, then send it again.",
        ) from fault
    if answer.get("allowed") is not True:
        raise Refusal(
            "The user did not allow this call in sfiles.", "Ask them before you send it again."
        )


def _name(call: Outgoing) -> str:
    return shortened(one_line(call.name), 60)

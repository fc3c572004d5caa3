"""What the chat plugin's route does with a message.

The plugin sends `text`; `files`, a path for each attached file, empty for an image; `first`, true
at a chat's start; and `system`, the chat's system prompt. It gets back the new `text`, the paths to
`remove` from the message, and a `status` line for the user.
"""

from dataclasses import dataclass, field
from typing import Any

from sfiles.actions import outgoing
from sfiles.actions.context import Context
from sfiles.actions.model.call import Reply
from sfiles.actions.user import chat_commands, folders, grammar, named_files
from sfiles.base.display import visible
from sfiles.base.refusal import Refusal
from sfiles.changes.workspace import LARGEST_EDITABLE
from sfiles.forms.api import is_fillable
from sfiles.lmstudio import attachments, messages

_ANSWER = "[sfiles answered the user's command. Show them this as it is.]"
_REQUEST = "The user's message:\n"
_NOTES = "[From sfiles]"


@dataclass
class _Documents:
    reader_text: str
    remove: list[str] = field(default_factory=list)
    for_model: list[str] = field(default_factory=list)
    for_user: list[str] = field(default_factory=list)


def answer_message(ctx: Context, body: Any) -> dict[str, Any]:
    match body:
        case {"text": str(text), "files": list(files)} if all(isinstance(f, str) for f in files):
            ctx.refresher.refresh()
            return _answer(ctx, text, files, _briefing(ctx, body))
    raise Refusal("The message was not understood.", "Run: sfiles connect --plugin")


def _briefing(ctx: Context, body: dict[str, Any]) -> list[str]:
    if "first" not in body:  # An older plugin cannot tell when a chat starts.
        return []
    opening = ctx.briefing.for_first_message(str(body.get("system"))) if body["first"] else []
    return [*map(visible, opening), ctx.briefing.for_each_message()]


def _answer(ctx: Context, text: str, files: list[str], before: list[str]) -> dict[str, Any]:
    reader_text, words = messages.split(text)
    documents = _take_documents(ctx, reader_text, files)
    commands, rest = grammar.find_in(words)
    answer = chat_commands.answer(ctx, commands, has_document=bool(files or reader_text))
    # Words that may be prose, not a command or a folder's name, must still reach the model.
    if commands and not any(
        command.verb == "unknown" or " " in command.folder for command in commands
    ):
        words = f" {rest}" if reader_text else rest
    shows_content = any(command.verb in ("pending", "handoff") for command in commands)
    heading = _ANSWER if answer else _NOTES
    # The answer gives way to the news, as the app has the rest of it.
    body = visible("\n".join(filter(None, [*documents.for_model, answer])))
    body = outgoing.cut(body, ctx.outgoing.room_for_body() - len(heading) - 1)
    added = ctx.outgoing.finished(Reply(body, is_private=shows_content), heading=heading).text
    # The request comes last, as a small model acts on what it has just read.
    ctx.conversation.hear("" if commands else words)
    if not commands and not reader_text:
        texts, closing = named_files.texts_for(ctx, words, ctx.settings.reply_chars - len(added))
        before += map(visible, texts)
        added = "\n\n".join(filter(None, [added, closing]))
    background = "\n\n".join([*before, _REQUEST]) if before else ""
    ctx.fingerprints.record(f"{documents.reader_text}\n{background}\n{added}")
    return {
        "text": "\n\n".join(filter(None, [background + documents.reader_text + words, added])),
        "remove": documents.remove,
        "status": " ".join(documents.for_user),
    }


def _take_documents(ctx: Context, reader_text: str, files: list[str]) -> _Documents:
    documents = _Documents(reader_text)
    if not ctx.attachments.folder():
        return documents
    for path in filter(None, dict.fromkeys(files)):
        try:
            if _copy(ctx, attachments.at(path), documents):
                documents.remove.append(path)
        except Refusal as refusal:
            documents.for_user.append(str(refusal))
    pastes = messages.pastes(reader_text)
    newest = {found.name: found for found in reversed(ctx.attachments.offered() if pastes else [])}
    for paste in pastes:
        try:
            attachment = newest.get(attachments.safe_name(paste.name))
            if attachment and _copy(ctx, attachment, documents):
                documents.reader_text = messages.cut(documents.reader_text, paste)
        except Refusal as refusal:
            documents.for_user.append(str(refusal))
    return documents


def _copy(ctx: Context, attachment: attachments.Attachment, documents: _Documents) -> bool:
    """Returns whether it is a fillable form, whose plain text would only mislead the model."""
    copy = ctx.gate.check(folders.attach(ctx, attachment.path, attachment.name))
    is_pdf = copy.path.suffix.lower() == ".pdf" and attachment.size <= LARGEST_EDITABLE
    is_form = is_pdf and is_fillable(copy.read_bytes(LARGEST_EDITABLE))
    hint = " It is a fillable form: call read_form with that path." if is_form else ""
    documents.for_model.append(f"The attachment is at {copy}.{hint}")
    documents.for_user.append(f"Copied to {copy}.")
    ctx.events.publish("call", f"chat: copied an attachment to {copy}")
    return is_form

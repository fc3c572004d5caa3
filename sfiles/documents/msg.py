"""Mail as Outlook saves it."""

import io
from dataclasses import replace

import olefile
from oxmsg import Message
from oxmsg.storage import Storage

from sfiles.base.encoding import decode
from sfiles.documents import marks
from sfiles.documents.document import Document, File
from sfiles.documents.html import page_text

# Property numbers and values from [MS-OXPROPS], and the layout from [MS-OXMSG].
_RECIPIENT_KIND, _SHOWN_NAME, _HTML = 0x0C15, 0x3001, 0x1013
_KINDS = {1: "To", 2: "Cc", 3: "Bcc"}
_UNDATED = 1601
_PROPERTIES = "__properties_version1.0"


def read(file: File) -> Document:
    with olefile.OleFileIO(io.BytesIO(file.data)) as parts:
        return message_in(Storage.from_ole(parts), file)


def message_in(storage: Storage, file: File) -> Document:
    message = Message(storage)
    body = _body(message)
    lines = [line.replace("\0", "") for line in (*_headers(message), body)]
    notes = [] if body else ["The message has no body in plain text or HTML."]
    forwarded, attachments = list[Document](), list[File]()
    for each, own in zip(message.attachments, storage.iter_attachment_storages(), strict=True):
        name = each.file_name or each.properties.str_prop_value(_SHOWN_NAME) or "unnamed"
        name = name.replace("\0", "")
        if each.file_bytes is not None:
            attachments.append(replace(file, name=name, data=each.file_bytes))
        elif inner := _attached_message(own):
            forwarded.append(message_in(inner, file).attached_as(name))
        else:
            notes.append(f"The attachment {name} is a link or an object, and is left out.")
    document = replace(marks.document_of(lines, notes), attachments=attachments)
    return document.followed_by(forwarded)


def _headers(message: Message) -> list[str]:
    lines = [f"From: {message.sender}"] if message.sender else []
    for person in message.recipients:
        kind = _KINDS.get(person.properties.int_prop_value(_RECIPIENT_KIND) or 0, "To")
        lines.append(f"{kind}: {person.name} <{person.email_address}>")
    if (sent := message.sent_date) and sent.year != _UNDATED:
        lines.append(f"Date: {sent:%Y-%m-%d %H:%M} UTC")
    return [*lines, f"Subject: {message.subject}"]


def _body(message: Message) -> str:
    try:
        page = message.html_body
    except (LookupError, UnicodeDecodeError):  # it names the wrong encoding
        page = decode(message.properties.binary_prop_value(_HTML) or b"").text
    return page_text(page) if page else message.body or ""


def _attached_message(attachment: Storage) -> Storage | None:
    """It is laid out as a file's own message is, but for a header that is 8 bytes shorter."""
    for inner in attachment.storages:
        if any(stream.name == _PROPERTIES for stream in inner.streams):
            streams = (
                replace(each, bytes_=bytes(8) + each.bytes_) if each.name == _PROPERTIES else each
                for each in inner.streams
            )
            return replace(inner, streams=tuple(streams))
    return None

"""Mail as Outlook saves it."""

from dataclasses import replace

from oxmsg import Message

from sfiles.documents import marks
from sfiles.documents.document import Document, File
from sfiles.documents.html import page_text

# Property numbers and values from [MS-OXPROPS].
_RECIPIENT_KIND, _SHOWN_NAME = 0x0C15, 0x3001
_KINDS = {1: "To", 2: "Cc", 3: "Bcc"}
_UNDATED = 1601


def read(file: File) -> Document:
    message = Message.load(file.data)
    lines = [f"From: {message.sender}"] if message.sender else []
    for person in message.recipients:
        kind = _KINDS.get(person.properties.int_prop_value(_RECIPIENT_KIND) or 0, "To")
        lines.append(f"{kind}: {person.name} <{person.email_address}>")
    if (sent := message.sent_date) and sent.year != _UNDATED:
        lines.append(f"Date: {sent:%Y-%m-%d %H:%M} UTC")
    lines.append(f"Subject: {message.subject}")
    lines.append(page_text(page) if (page := message.html_body) else message.body or "")
    notes = [] if lines[-1] else ["The message has no body in plain text or HTML."]
    attachments = []
    for each in message.attachments:
        name = each.file_name or each.properties.str_prop_value(_SHOWN_NAME) or "unnamed"
        if each.file_bytes is None:
            notes.append(f"The attachment {name} is a link or an Outlook item, and is left out.")
        else:
            attachments.append(replace(file, name=name, data=each.file_bytes))
    lines = [line.replace("\0", "") for line in lines]
    return replace(marks.document_of(lines, notes), attachments=attachments)

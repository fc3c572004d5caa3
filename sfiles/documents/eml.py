"""Mail as it is sent."""

import email
import email.policy
from collections.abc import Iterator
from dataclasses import replace
from email.message import EmailMessage
from mimetypes import guess_extension

from sfiles.documents import marks
from sfiles.documents.document import Document, File
from sfiles.documents.html import in_charset, page_text

_HEADERS = ("From", "To", "Cc", "Bcc", "Date", "Subject")
_SEALED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


def read(file: File) -> Document:
    data = file.data.removeprefix(b"\xef\xbb\xbf").lstrip()
    message = email.message_from_bytes(data, policy=email.policy.default)
    lines = [f"{name}: {value}" for name in _HEADERS for value in message.get_all(name, ())]
    if message.get_content_type() in _SEALED:
        return marks.document_of(lines, ["The message is locked: it is encrypted or sealed."])
    attachments = []
    for part in _leaves(message):
        if part.get_content_type() == "message/rfc822":
            inner = b"".join(each.as_bytes() for each in part.iter_parts())
            attachments.append(replace(file, name=part.get_filename("message.eml"), data=inner))
        elif _is_body(part):
            text = in_charset(_content(part), part.get_content_charset("ascii"))
            lines.append(page_text(text) if part.get_content_subtype() == "html" else text)
        else:
            name = part.get_filename() or f"unnamed{guess_extension(part.get_content_type()) or ''}"
            attachments.append(replace(file, name=name, data=_content(part)))
    return replace(marks.document_of(lines), attachments=attachments)


def _leaves(part: EmailMessage) -> Iterator[EmailMessage]:
    """Of a body that comes in several versions, the last, which is the one that people see."""
    if part.get_content_type() == "message/rfc822" or not part.is_multipart():
        yield part
        return
    inner = [each for each in part.iter_parts() if isinstance(each, EmailMessage)]
    if part.get_content_subtype() == "alternative":
        inner = [each for each in inner if each.is_multipart() or _is_body(each)][-1:] or inner
    for each in inner:
        yield from _leaves(each)


def _is_body(part: EmailMessage) -> bool:
    is_file = part.is_attachment() or part.get_filename()
    return part.get_content_type() in ("text/plain", "text/html") and not is_file


def _content(part: EmailMessage) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""

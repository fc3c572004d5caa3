import struct
from email.message import EmailMessage

import pytest
from oxmsg.storage import Storage, Stream

from sfiles.documents.archive import OLD_OFFICE
from sfiles.documents.document import File, Part
from sfiles.documents.formats import extract
from sfiles.documents.msg import message_in
from tests.reading.samples import pdf, zipped


def mail(subject, *attachments):
    message = EmailMessage()
    message["Subject"] = subject
    message.set_content(f"About {subject}")
    for name, data in attachments:
        message.add_attachment(data, "application", "octet-stream", filename=name)
    return message


def test_each_attachment_is_read_or_named_with_the_reason():
    locked = OLD_OFFICE + "EncryptedPackage".encode("utf-16-le")
    message = mail(
        "Grüße",
        *[("bill.pdf", pdf(["Total 12"])), ("pay.xlsx", locked), (".env", b"KEY=1")],
        *[("logins.csv", b"url,username,password\nx,y,z"), ("a.bin", bytes(9))],
    )
    message.add_attachment(mail("tea"))
    assert extract("a.eml", bytes(message)).text.splitlines() == [
        *("Subject: Grüße", "About Grüße", "--- attachment bill.pdf, page 1 ---", "Total 12"),
        "--- attachment pay.xlsx: not read (locked) ---",
        "--- attachment .env: not read (a secret file) ---",
        "--- attachment logins.csv: not read (a secret file) ---",
        "--- attachment a.bin: not read (a binary file of 9 B) ---",
        *("--- attachment message.eml ---", "Subject: tea", "About tea"),
    ]


def outlook_folder(name, header, texts, *inner):
    """`texts` are by property number, and `header` is the length of what goes before them."""
    listing = bytes(header) + b"".join(struct.pack("<HH12x", 0x1F, number) for number in texts)
    streams = [Stream(f"__substg1.0_{n:04X}001F", t.encode("utf-16-le")) for n, t in texts.items()]
    return Storage(name, (Stream("__properties_version1.0", listing), *streams), inner)


def test_a_message_attached_in_outlook():
    inner = outlook_folder("__substg1.0_3701000D", 24, {0x37: "Tea", 0x1000: "At four"})
    attached = outlook_folder("__attach_version1.0_#00000000", 8, {0x3001: "Tea"}, inner)
    outer = outlook_folder("", 32, {0x37: "FW", 0x1000: "See this"}, attached)
    text = message_in(outer, File("a.msg", b"")).text
    assert text == "Subject: FW\nSee this\n--- attachment Tea ---\nSubject: Tea\nAt four"


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("<s>40</s> 35 m<sup>2</sup><script>x</script><p hidden>y</p>", "~~40~~ 35 m²"),
        ("<style>b.was {text-decoration: line-through}</style><b class=was>40</b>", "~~40~~"),
        ('5 <font face="Symbol">m</font>g', "5 μg"),
        ("<table><tr><td>a<td>b<td>c<tr><td colspan=2>d<td>e</table>", "a | b | c\nd |  | e"),
        ("<ol start=7><li>Rent</ol><input type=checkbox checked>Pets", "7. Rent\n☒ Pets"),
    ],
)
def test_a_web_page(source, shown):
    assert extract("a.html", source.encode()).text == shown


def test_a_page_is_read_in_the_encoding_that_it_names():
    assert extract("a.html", '<meta charset="iso-8859-2">Łódź'.encode("iso-8859-2")).text == "Łódź"


def test_a_book_is_read_in_order_with_its_style_sheet():
    items = '<item id="a" href="a.xhtml"/><item id="b" href="b.xhtml"/>'
    book = {
        "META-INF/container.xml": '<a><rootfile full-path="in/book.opf"/></a>',
        "in/book.opf": f'<a>{items}<itemref idref="b"/><itemref idref="a"/></a>',
        "in/a.xhtml": '<title/><p><span class="was">40</span> 35</p>',
        "in/b.xhtml": "<h1>Prices</h1>",
        "in/look.css": ".was { text-decoration: line-through }",
    }
    text = extract("a.epub", zipped(book)).text
    assert text == "--- section 1 ---\n# Prices\n--- section 2 ---\n~~40~~ 35"


def test_halves_of_a_letter_are_joined_or_replaced():
    assert Part("", "\ud83d\ude00 \udce9").text == "😀 \ufffd"

import os
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from sfiles.base.refusal import Refusal
from sfiles.lmstudio.attachments import at, copy_into, recent, safe_name
from tests.lmstudio.user_files import attach
from tests.needs import posix_only


def names():
    return [attachment.name for attachment in recent(time.time)]


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


def test_recent_documents_come_newest_first():
    assert names() == []
    attach("old.pdf", age=25 * 3600)
    attach("Steuererklärung.pdf", age=23 * 3600)
    attach("../../notes.txt", age=5)
    assert names() == ["notes.txt", "Steuererklärung.pdf"]


def test_images_secrets_and_unfinished_files_are_left_out():
    attach("cat.PNG")
    attach("scan.dat", type="image/x-raw")
    attach(".env")
    attach("credentials.json")
    attach("big.pdf", sizeBytes=10**6)
    attach("gone.pdf").unlink()
    assert names() == []


@pytest.mark.parametrize("metadata", [None, b"", b"{", b"[]", b'{"originalName": 3}', b"\xff"])
def test_without_usable_metadata_the_stored_name_serves(metadata):
    stored = attach("a.pdf")
    file = stored.with_name(f"{stored.name}.metadata.json")
    file.unlink() if metadata is None else file.write_bytes(metadata)
    assert names() == [stored.name]


def test_only_paths_inside_user_files_are_accepted(home):
    stored = attach("a.pdf")
    assert at(str(stored)).name == "a.pdf"
    beside = stored.parent.parent / "mcp.json"
    beside.write_bytes(b"{}")
    for path in (
        beside,
        stored.parent / ".." / "mcp.json",
        stored.parent,
        stored.parent / "missing.pdf",
        f"{stored}.metadata.json",
        f"{stored}\0",
        stored.name,
        "",
    ):
        with pytest.raises(Refusal, match="not one of LM Studio's attachments"):
            at(path)


@posix_only
def test_links_and_pipes_are_not_attachments(home):
    stored = attach("a.txt")
    (home / "diary.txt").write_bytes(b"private")
    stored.unlink()
    stored.symlink_to(home / "diary.txt")
    os.mkfifo(stored.with_name("pipe.txt"))
    assert names() == []
    with pytest.raises(Refusal, match="not a regular file"):
        copy_into(stored.with_name("pipe.txt"), "pipe.txt", home / "in")


@pytest.mark.parametrize(
    ("given", "safe"),
    [
        ("申請書 (1).pdf", "申請書 (1).pdf"),
        ("C:\\Users\\ann\\a.pdf", "a.pdf"),
        ('a<b>:"c"|?*.txt', "a_b___c____.txt"),
        ("CON.txt", "_CON.txt"),
        ("console.txt", "console.txt"),
        ("a.txt. ", "a.txt"),
        ("..", "attachment"),
        ("a\x1b\x00\u202efdp\udc80.exe", "afdp.exe"),
        ("e\u0301.txt", "é.txt"),
        ("я" * 300 + ".pdf", "я" * 98 + ".pdf"),
    ],
    ids=range(10),
)
def test_names_suit_every_system(given, safe):
    assert safe_name(given) == safe


@pytest.mark.parametrize("has_hard_links", [True, False])
def test_a_copy_skips_duplicates_and_replaces_nothing(home, monkeypatch, has_hard_links):
    def refuse(*_):
        raise PermissionError

    if not has_hard_links:
        monkeypatch.setattr(os, "link", refuse)
    folder = home / "Documents" / "in"
    sources = [attach("a.pdf", content) for content in (b"one", b"two", b"one", b"two")]
    copies = [copy_into(source, "a.pdf", folder).name for source in sources]
    assert copies == ["a.pdf", "a (2).pdf"] * 2
    assert contents(folder) == {"a.pdf": b"one", "a (2).pdf": b"two"}


def test_copies_made_at_the_same_time_each_keep_their_bytes(home):
    sources = [attach("a.txt", bytes([number])) for number in range(6)]
    with ThreadPoolExecutor(6) as pool:
        copies = list(pool.map(lambda source: copy_into(source, "a.txt", home / "in"), sources))
    assert [copy.read_bytes() for copy in copies] == [source.read_bytes() for source in sources]


def test_a_failed_copy_leaves_nothing(home, monkeypatch):
    def fail(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(Refusal, match="No space left"):
        copy_into(attach("a.pdf"), "a.pdf", home / "in")
    assert contents(home / "in") == {}


def test_a_secret_file_is_not_copied_under_any_name(home):
    (home / ".netrc").write_bytes(b"x")
    with pytest.raises(Refusal, match="secret"):
        copy_into(home / ".netrc", "notes.txt", home / "in")

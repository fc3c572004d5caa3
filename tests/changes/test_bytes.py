"""Bytes outside the passage never change."""

import codecs
import os
import stat

import pytest

from tests.needs import posix_only
from tests.rig import write

JAPANESE = "# 日本語\nx=1\n".encode("shift_jis")


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        (b"a\r\nx=1\r\nb\r\n", "x=1\nb", "x=2\nc\nb", b"a\r\nx=2\r\nc\r\nb\r\n"),
        (b"a\r\nx=1\nb\r\n", "x=1", "x=2", b"a\r\nx=2\nb\r\n"),
        (b"a\r\nb\nc\rd\n", "a\nb\nc\nd", "a\nB\nc\nd", b"a\r\nB\nc\rd\n"),
        (b"a\rx=1\r", "x=1", "x=1\ny=2", b"a\rx=1\ry=2\r"),
        (b"a\r\nx=1", "x=1", "x=1\ny=2", b"a\r\nx=1\r\ny=2"),
        (b"a\nx=1\n", "x=1\r\n", "x=2\r\n", b"a\nx=2\n"),
        (b"a\r\nb\r\nc\r\n", "b\n", "", b"a\r\nc\r\n"),
        (b"\xef\xbb\xbfx=1", "x=1", "x=2", b"\xef\xbb\xbfx=2"),
        ("x=1\r\né".encode("utf-16"), "x=1", "x=ü", "x=ü\r\né".encode("utf-16")),
        ("x=1\n".encode("utf-32"), "x=1", "x=2", "x=2\n".encode("utf-32")),
        (
            codecs.BOM_UTF16_BE + "😀 x=1".encode("utf-16-be"),
            "x=1",
            "x=2",
            codecs.BOM_UTF16_BE + "😀 x=2".encode("utf-16-be"),
        ),
        (b"caf\xe9 \x805\nx=1\n", "x=1", "x=2", b"caf\xe9 \x805\nx=2\n"),
        (b"caf\xe9 \x805\n", "café €5", "café €6", b"caf\xe9 \x806\n"),
        (JAPANESE, "x=1", "x=2", JAPANESE.replace(b"x=1", b"x=2")),
        # Two codes stand for one character here, and Python would write the other one.
        (JAPANESE + b"\x87\x90 a\n", "≒ a", "≒ b", JAPANESE + b"\x87\x90 b\n"),
        (b"x=1\n" + "é\n".encode() * 7 + b"\x99\n", "x=1", "x=2", None),
        (b"x=1\n" + b"a\n" * 7 + b"\x99\n", "x=1", "x=2", None),
        (b"x=1\x0cy\xe2\x80\xa8z\n", "x=1", "x=2", None),
        (b"x=1\n", "x=1", r'$& \1 &amp; "a\nb"', rb'$& \1 &amp; "a\nb"' + b"\n"),
        (b"x=1\na\0b\nc\n", "x=1", "x=2", None),
        (b"", "", "first\n", b"first\n"),
    ],
)
async def test_an_edit_and_its_undo(desk, shop, before, old, new, after):
    file = write(shop / "a.txt", before)
    await desk.do(f"apply {await desk.edit(file, old, new)}")
    assert file.read_bytes() == (after or before.replace(b"x=1", b"x=2"))
    await desk.do("undo")
    assert file.read_bytes() == before


async def test_legacy_text_reads_rightly(desk, shop):
    assert "1|café €5" in await desk.call(
        "read_file", path=str(write(shop / "a", b"caf\xe9 \x805"))
    )
    assert "1|# 日本語" in await desk.call("read_file", path=str(write(shop / "b", JAPANESE)))


async def test_text_that_the_encoding_cannot_hold_is_refused(desk, shop):
    write(shop / "a.txt", b"caf\xe9 \x805\nx=1\n")
    await desk.call("read_file", path="a.txt")
    said = await desk.refused("propose_edit", path="a.txt", old_text="x=1", new_text="日本")
    assert "cp1252" in said and "cannot hold 日本" in said


async def test_non_ascii_text_under_a_guess_is_warned_of(desk, shop):
    file = write(shop / "a.txt", b"caf\xe9 \x805\nx=1\ny=1\n")
    await desk.edit(file, "€5", "€6")
    await desk.edit(file, "y=1", "y=é")
    plain, accented = (await desk.status())["waiting"]
    assert not plain["warnings"] and "only a guess" in accented["warnings"][0]


@posix_only
async def test_mode_owner_and_attributes_stay(desk, shop):
    file = write(shop / "run.sh", "x=1\n")
    if os.geteuid() == 0:
        os.chown(file, 1234, 4321)
    file.chmod(0o755)
    try:
        os.setxattr(file, "user.colour", b"red")
    except (AttributeError, OSError):
        pytest.skip("no extended attributes here")
    owner = file.stat().st_uid, file.stat().st_gid
    for command in (f"apply {await desk.edit(file, 'x=1', 'x=2')}", "undo"):
        await desk.do(command)
        assert stat.S_IMODE(file.stat().st_mode) == 0o755
        assert (file.stat().st_uid, file.stat().st_gid) == owner
        assert os.getxattr(file, "user.colour") == b"red"


async def test_hard_links_stay_with_a_warning(desk, shop):
    file = write(shop / "a.txt", "x=1 and more\n")
    os.link(file, shop / "b.txt")
    number = await desk.edit(file, "x=1 and more", "x=2")
    assert "hard links" in (await desk.status())["waiting"][0]["warnings"][0]
    await desk.do(f"apply {number}")
    assert (shop / "b.txt").read_bytes() == b"x=2\n" and file.samefile(shop / "b.txt")
    await desk.do("undo")
    assert (shop / "b.txt").read_bytes() == b"x=1 and more\n"


@posix_only
async def test_a_link_inside_the_grant_stays_a_link(desk, shop):
    file = write(shop / "a.txt", "x=1\n")
    (shop / "link.txt").symlink_to("a.txt")
    await desk.do(f"apply {await desk.edit(shop / 'link.txt', 'x=1', 'x=2')}")
    assert (shop / "link.txt").is_symlink() and file.read_bytes() == b"x=2\n"


async def test_a_read_only_file_is_refused_even_for_root(desk, shop):
    file = write(shop / "a.txt", "x=1\n")
    number = await desk.edit(file, "x=1", "x=2")
    file.chmod(0o444)
    assert "read-only" in await desk.refused(
        "propose_edit", path="a.txt", old_text="1", new_text="3"
    )
    assert "read-only" in await desk.cannot(f"apply {number}")
    assert file.read_bytes() == b"x=1\n"


async def test_a_picture_is_refused(desk, shop):
    write(shop / "a.png", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR")
    said = await desk.refused("propose_edit", path="a.png", old_text="IHDR", new_text="x")
    assert "not a text file" in said


async def test_a_file_over_the_limit_is_refused(desk, shop):
    with (shop / "big.log").open("wb") as file:
        file.truncate(50 * 10**6 + 1)
    assert "50 MB" in await desk.refused("propose_edit", path="big.log", old_text="a", new_text="b")


@pytest.mark.parametrize(
    "resaved",
    [
        "é\nx=1\n".encode("utf-16"),
        "é\r\nx=1\r\n".encode(),
        "é\nx=1\n".encode("cp1252"),
        "é\nx=1\nx=1\n".encode(),
        b"\0\1\2x=1",
    ],
)
async def test_a_file_saved_another_way_makes_the_edit_stale(desk, shop, resaved):
    file = write(shop / "a.txt", "é\nx=1\n")
    number = await desk.edit(file, "x=1", "x=ü\ny=2")
    write(file, resaved)
    assert (await desk.status())["waiting"][0]["stale"]
    assert "stale" in await desk.cannot(f"apply {number}")
    assert file.read_bytes() == resaved


async def test_a_passage_is_not_found_again_inside_a_character(desk, shop):
    """The second byte of Shift-JIS 表 is a backslash."""
    file = write(shop / "a.txt", "日本語の表n\n\\n\n".encode("shift_jis"))
    number = await desk.edit(file, "\\n", "x")
    write(file, "日本語の表n\n".encode("shift_jis"))
    assert "stale" in await desk.cannot(f"apply {number}")

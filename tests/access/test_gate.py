"""Nothing outside a grant is read, however its path is written."""

import os
import sys
import tempfile
import unicodedata
from pathlib import Path, PureWindowsPath

import pytest

from sfiles.access.gate import Gate
from sfiles.access.rules import Rule
from sfiles.access.typed import refuse_windows_tricks
from sfiles.base.refusal import Refusal
from tests.needs import posix_only
from tests.rig import write

windows_only = pytest.mark.skipif(sys.platform != "win32", reason="only Windows has these")


@pytest.mark.parametrize(
    "typed",
    [
        '"{shop}/src/a b.py"',
        "~/code/shop/src/a b.py",
        "{uri}",
        "src\\a b.py",
        " src/a b.py ",
        "./src/../src/a b.py",
        "shop/src/a b.py",
        "code/shop/src/a b.py",
        "SRC/A B.PY",
        "src/ab.py",
    ],
)
def test_a_path_is_found_as_models_type_it(gate, shop, typed):
    file = write(shop / "src" / "a b.py", "")
    assert gate.existing(typed.format(shop=shop, uri=file.as_uri())).path.samefile(file)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("at 9\u202fAM.png", "at 9 AM.png"),
        ("a\xa0b", "a b"),
        (unicodedata.normalize("NFD", "café"), "café"),
        ("5月.txt", "5 月.txt"),
    ],
)
def test_a_name_that_looks_the_same_is_found(gate, shop, name, typed):
    file = write(shop / name, "")
    assert gate.existing(typed).path.samefile(file)


def test_a_guess_is_not_made_between_two_names(gate, shop):
    write(shop / "a\xa0b", ""), write(shop / "a\u202fb", "")
    with pytest.raises(Refusal, match="does not exist"):
        gate.existing("a b")


def test_a_relative_path_is_looked_for_in_the_grants_only(gate, shop, home, monkeypatch):
    monkeypatch.chdir(write(home / "cwd" / "here.txt", "").parent)
    with pytest.raises(Refusal, match="does not exist"):
        gate.existing("here.txt")
    write(shop / "a.py", ""), write(home / "blog" / "a.py", "")
    gate.rules.put(Rule(home / "blog"))
    with pytest.raises(Refusal, match=r"~/blog/a\.py or ~/code/shop/a\.py"):
        gate.existing("a.py")
    assert gate.existing("blog/a.py").path == home / "blog" / "a.py"
    assert gate.destination("shop/new/b.py").path == shop / "new" / "b.py"


def test_a_missing_file_gets_the_nearest_names_but_no_secret(gate, shop):
    write(shop / "cart.py", ""), write(shop / "src" / "card.py", ""), write(shop / "card.pem", "")
    with pytest.raises(Refusal) as refused:
        gate.existing("card.py")
    assert refused.value.next_step == "Nearest: ~/code/shop/src/card.py, ~/code/shop/cart.py"


@pytest.mark.parametrize("typed", ["~/code/shop-old/a", "../shop-old/a", "src/../../shop-old/a"])
def test_a_neighbour_of_the_grant_is_refused_whether_or_not_it_exists(gate, home, typed):
    for _ in range(2):
        with pytest.raises(Refusal, match="Ask the user"):
            gate.existing(typed)
        write(home / "code" / "shop-old" / "a", "")


@posix_only
def test_links_lead_nowhere_forbidden(gate, shop, home):
    (shop / "out").symlink_to(write(home / "private" / "a.txt", "").parent)
    (shop / "dangling").symlink_to(home / "private" / "new.txt")
    (shop / "notes.txt").symlink_to(write(shop / ".env", ""))
    (shop / "loop").symlink_to("loop")
    os.link(shop / ".env", write(shop / "src" / "x", "").with_name("hard.txt"))
    for typed in ("out/a.txt", "out/new.txt", "dangling", "notes.txt", "src/hard.txt"):
        with pytest.raises(Refusal, match=r"leads outside|secret"):
            gate.destination(typed)
    with pytest.raises(Refusal):
        gate.existing("loop").open()


@posix_only
def test_a_granted_folder_swapped_for_a_link_grants_nothing(gate, data, shop, home):
    shop.rmdir()
    shop.symlink_to(write(home / "private" / "a.txt", "").parent)
    for fresh in (gate, Gate(data)):
        assert not fresh.passes(shop / "a.txt") and not fresh.roots()


@pytest.mark.parametrize(
    "name",
    [
        ".env",
        ".ENV",
        ".env.local",
        ".env.",
        "prod.env",
        ".env.prod-dist",
        ".env.sample.bak",
        *(".env~", "#.env#", ".env copy", ".env-prod", ".env_local", "id_rsa.bak", ".npmrc (2)"),
        "id_rsa",
        "a.PEM",
        "server.key",
        "a.p12",
        "a.kdbx",
        ".netrc",
        ".npmrc",
        ".git/config",
        ".git/modules/x/config",
        ".ssh/known_hosts",
        ".aws/credentials",
        *("Chrome Passwords.csv", "Passwords.csv", "Microsoft Edge Passwords (1).csv"),
    ],
)
def test_secrets(gate, shop, name):
    for _ in range(2):
        with pytest.raises(Refusal, match="secret"):
            gate.check(shop / name)
        write(shop / name, "-----BEGIN")


@pytest.mark.parametrize(
    "heading",
    [
        b"name,url,username,password,note",
        b'"url","username","password","httpRealm","formActionOrigin"',
        b"folder,favorite,type,name,notes,login_uri,login_username,login_password",
        "Title;URL;Username;Password".encode("utf-16"),
    ],
)
def test_exported_passwords_are_secret_under_any_name(gate, shop, heading):
    with pytest.raises(Refusal, match="secret"):
        gate.check(write(shop / "Kennwörter.csv", heading))
    assert gate.check(write(shop / "rules.csv", "site,url,password length\n"))


@pytest.mark.parametrize(
    "name",
    [
        ".env.example",
        ".env-sample",
        ".env.sample",
        ".envoy",
        "birth-certificate.pdf",
        "credentials.py",
        "talk.key",
    ],
)
def test_what_only_sounds_secret(gate, shop, name):
    assert gate.check(write(shop / name, b"PK\x03\x04"), write=True)


@pytest.mark.parametrize("name", [".git/HEAD", ".GIT/hooks/x", "a/node_modules/b.js", ".git"])
def test_read_only_folders(gate, shop, name):
    assert gate.check(shop / name)
    with pytest.raises(Refusal, match="read-only"):
        gate.check(shop / name, write=True)


def test_what_cannot_be_granted_or_reached(data, home):
    write(home / ".lmstudio-home-pointer", f"{home / 'apps' / 'lm'}\n")
    gate = Gate(data)
    system = Path(os.environ["SYSTEMROOT"] if sys.platform == "win32" else "/etc")
    closed = [
        system,
        data.root,
        home / "apps" / "lm",
        home / ".lmstudio",
        home / ".cache/lm-studio",
    ]
    for folder in [Path(home.anchor), home, home.parent, *closed, *(f / "sub" for f in closed)]:
        with pytest.raises(Refusal, match="cannot be granted"):
            gate.rules.put(Rule(Path(os.path.realpath(folder))))
    gate.rules.put(Rule(home / "apps"))
    assert gate.passes(home / "apps" / "a.txt") and not gate.passes(home / "apps/lm/mcp.json")


def test_what_can_be_granted(gate, home):
    places = [Path(tempfile.gettempdir()) / "work", home / "OneDrive"]
    places += [home / "Library/Mobile Documents/com~apple~CloudDocs"]
    places += [Path("E:/photos")] if sys.platform == "win32" else [Path("/Volumes/USB")]
    assert [gate.protected.why_not_grantable(place) for place in places] == [""] * 4


async def test_an_unplugged_grant_shows_as_missing_and_the_rest_works(desk, shop, home):
    (usb := home / "usb").mkdir()
    await desk.do(f"grant {usb}")
    usb.rmdir()
    write(shop / "a.txt", "words")
    assert "~/usb (missing)" in await desk.call("list_folder")
    assert "words" in await desk.call("read_file", path="a.txt")
    assert "plugged in" in await desk.refused("propose_new_file", path="~/usb/a", content="x")


async def test_the_deepest_rule_wins_in_every_tool(desk, shop):
    write(shop / "private" / "diary.txt", "needle")
    write(shop / "private" / "shared" / "list.txt", "needle")
    await desk.do(f"grant {shop / 'private'} deny /files grant {shop / 'private/shared'} read")
    await desk.do("note shop: my recipes; keep them in German")
    assert "keep them in German" in await desk.call("list_folder")
    for tool, arguments in [
        ("list_folder", {}),
        ("search_in_files", {"text": "needle"}),
        ("find_files", {"query": "txt"}),
    ]:
        reply = await desk.call(tool, **arguments)
        assert "diary" not in reply and "list.txt" in reply
    assert "closed" in await desk.refused("read_file", path="private/diary.txt")
    said = await desk.refused("propose_new_file", path="private/shared/a", content="x")
    assert "read-only" in said


@pytest.mark.parametrize(
    "damaged",
    [
        "[[folder]\n",
        "folder = 3",
        '[[folder]]\npath = "~"',
        '[[folder]]\npath = "~/code"\nacess = "deny"',
    ],
)
def test_a_damaged_folders_file_grants_nothing_and_is_not_overwritten(gate, data, shop, damaged):
    file = write(data / "folders.toml", damaged)
    with pytest.raises(Refusal, match=r"folders\.toml"):
        gate.rules.put(Rule(shop))
    assert not gate.passes(shop) and file.read_bytes() == damaged.encode()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_folders_file_saved_by_notepad_loads(data, shop, encoding):
    write(data / "folders.toml", '[[folder]]\r\npath = "~/code/shop"\r\n'.encode(encoding))
    assert Gate(data).passes(shop)


@pytest.mark.parametrize("name", ["CON", "nul.txt", "sub/COM1", "a.txt:stream", "x.env::$DATA"])
def test_windows_devices_and_streams(name):
    with pytest.raises(Refusal, match="Windows does not allow"):
        refuse_windows_tricks(PureWindowsPath("C:/shop", name))


@windows_only
def test_drive_letters_and_short_names(gate, shop):
    import ctypes

    file = write(shop / "a.txt", "")
    assert gate.existing(str(file).swapcase()).path == file
    short = ctypes.create_unicode_buffer(500)
    ctypes.windll.kernel32.GetShortPathNameW(str(write(shop / ".env.production", "")), short, 500)
    assert "~" in Path(short.value).name
    with pytest.raises(Refusal, match="secret"):
        gate.existing(short.value)


@posix_only
async def test_odd_names_are_listed_safely_and_can_be_sent_back(desk, shop):
    for name in (b"caf\xe9.txt", b"two\nlines.txt", b"[red].txt"):
        write(shop / os.fsdecode(name), "old")
    listed = await desk.call("list_folder", path="shop")
    for shown in ("caf<E9>.txt", "two␊lines.txt", "[red].txt"):
        assert shown in listed
        await desk.do(f"apply {await desk.edit(shown, 'old', 'new')}")
    assert {file.read_bytes() for file in shop.iterdir()} == {b"new"}


@posix_only
async def test_a_pipe_is_refused_at_once(desk, shop):
    os.mkfifo(shop / "pipe")
    for tool, arguments in [
        ("read_file", {"path": "pipe"}),
        ("read_form", {"path": "pipe"}),
        ("propose_edit", {"path": "pipe", "old_text": "a", "new_text": "b"}),
        ("copy_files", {"source": "pipe", "destination": "b"}),
    ]:
        assert "not a regular file" in await desk.refused(tool, **arguments)


async def test_a_note_on_a_subfolder_grants_nothing_of_its_own(desk, shop):
    file = write(shop / "sub" / "a.txt", "x")
    await desk.do(f"trust shop /files note {file.parent}: hello /files untrust shop")
    assert not desk.ctx.gate.check(file).rule.trusted
    await desk.do("grant shop read")
    assert "read-only" in await desk.refused("propose_new_file", path="sub/b", content="x")
    await desk.do("revoke shop")
    assert not desk.ctx.gate.passes(file)
    await desk.do(f"grant {shop} /files grant {file.parent}")
    assert "Still granted inside it: ~/code/shop/sub" in await desk.do("revoke shop")

import pytest

from sfiles.actions.user import repository
from sfiles.base.encoding import Encoding
from sfiles.changes.diff import Diff
from sfiles.changes.headings import headings_of
from tests.rig import write
from tests.tui.driver import A_WHILE

LINES = "".join(f"line {number}\n" for number in range(1, 61))


@pytest.fixture
async def many(desk, screen, shop):
    """Eight changes that have nothing to do with each other."""
    for number in range(1, 9):
        await desk.propose(
            "propose_new_file", path=str(shop / f"{number}.txt"), content=f"text {number}\n"
        )
    await screen.see("Waiting 8")


def states(desk):
    return "".join(desk.ctx.queue.get(number).state[0] for number in range(1, 9))


async def test_keys_in_quick_succession_each_decide_the_change_that_they_saw(desk, screen, many):
    await screen.play("a")
    assert "applying…" in screen.line_with("#1 new") and "+ text 2" in screen.text
    await screen.play(0.3, "r", 0.25, "a", 0.3, "j", 0.3, "a", 0.5, "a", 0.3, "r", 0.3, "a")
    await screen.play(0.3, "a", A_WHILE)  # one too many
    assert states(desk) == "arawaara"


async def test_a_hold_or_a_word_decides_nothing_among_many(desk, screen, many):
    for steps in (
        ["a", 0.5, *["a", 0.03] * 3],
        ["r", 0.25, *["r", 0.18] * 3],
        ["a", 0.66, *["a", 0.45] * 6],
        ["r", 0.3, "a", 0.3, "r", 0.3, "e"],
        ["a", 0.45, " ", 0.45, "r"],
        ["a", 0.3, "a", 0.3, "escape"],
    ):
        await screen.play(*steps, A_WHILE)
        assert states(desk) == "w" * 8 and "▸├ #1" in screen.text, steps


async def test_several_are_selected_and_asked_about(desk, screen, many):
    await screen.play(" ", "down", " ", " ", "up", " ", A_WHILE)
    assert "a Apply 2 changes" in screen.text
    await screen.press("a")
    assert "Apply #1, #3?" in screen.text and states(desk) == "w" * 8
    await screen.press("y", " ", "escape")
    assert states(desk) == "awawwwww" and "●" not in screen.text


@pytest.mark.parametrize(
    ("name", "text", "heading"),
    [
        ("a.py", "class Cart:\n    def total(self):\n        old\n", "Cart.total"),
        ("a.go", "package a\nfunc (c *Cart) Total() {\n\told()\n}\n", "Cart.Total"),
        ("a.py", "def total():\n    pass\nold\n", ""),
        ("a.md", "# Shop\n## Hours\n```\n# no\n```\nold\n", "## Hours"),
        ("a.rst", "Hours\n=====\n\nold\n", "Hours"),
        ("a.toml", "[a]\nb = 1\n[server]\nport = 'old'\n", "[server]"),
        ("a.rb", "def total\n  old\nend\n", "def total"),
        ("a.txt", "Dear Ann,\nold\n", ""),
    ],
)
def test_a_hunk_is_named_for_its_place(name, text, heading, shop):
    diff = Diff.of(text.encode(), text.replace("old", "new").encode(), Encoding("utf-8"))
    assert headings_of(shop / name, diff) == [heading]


async def test_context_widens_and_a_long_line_opens_on_its_change(desk, screen, shop):
    await desk.edit(write(shop / "a.md", f"# Hours\n{LINES}"), "line 30\n", "thirty\n")
    await screen.see("a.md # Hours")
    assert "line 26" not in screen.text
    await screen.press("+")
    assert "line 26" in screen.text and "+ thirty" in screen.text
    words = "".join(f"w{number};" for number in range(16_000))
    await desk.edit(write(shop / "min.js", f"{words}\n{words}old;{words}\n"), "old;", "new;")
    await desk.propose("propose_new_file", path=str(shop / "one.txt"), content=words)
    await screen.press("down", "escape")
    assert "w15999;old;w0" in screen.text and "w15999;new;w0" in screen.text
    assert "unchanged characters" in screen.prose
    await screen.press("down")
    assert "↓ 1,3" in screen.text


async def test_the_idle_screen_shows_the_work_once_connected(desk, screen, cart):
    desk.ctx.connection.client = "LM Studio"
    await screen.press("a")
    await desk.refused("read_file", path=".env")
    await screen.see("✗ read_file .env")
    assert "applied" in screen.line_with("#1 edit shop/cart.py") and "Grant a" not in screen.text


async def test_the_repository_is_offered_and_tab_grants_what_is_shown(
    desk, screen, home, monkeypatch
):
    (home / "code" / "blog" / ".git").mkdir(parents=True)
    monkeypatch.chdir(inside := write(home / "code" / "blog" / "src" / "a", "").parent)
    repository.offer(desk.ctx.gate, desk.ctx.requests, inside)
    await screen.see("Grant this repository, ~/code/blog")
    await screen.press("g")
    await screen.type("\t\n")
    assert "Granted ~/code/blog:" in screen.text
    repository.offer(desk.ctx.gate, desk.ctx.requests, inside)
    assert not desk.ctx.requests

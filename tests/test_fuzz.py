"""Seeded fuzzing of commands, arguments, answers and paths: no crash, and no escape."""

import random
import re
import sys
from contextlib import suppress

from sfiles.actions.user import grammar
from sfiles.base.refusal import Refusal
from sfiles.forms.answers import parse_answers
from sfiles.server.dispatch import call_tool
from sfiles.server.tools import TOOLS
from tests.rig import tree_of, write

CALLS = 300 if sys.platform == "win32" else 1500  # each search starts a process, slow there
CANARY = "c4n4ry"
ODD = [
    "",
    " ",
    "\n",
    "\0",
    "\x1b[2J",
    "\ud800",
    "\udc99",
    "é",
    "日本",
    "٣",
    "²",
    "[/]",
    "{",
    '"',
    "'",
    "*",
    "9" * 30,
    "x" * 300,
]
PATH_PARTS = [
    "..",
    ".",
    "~",
    "/",
    "\\",
    "shop",
    "shop-old",
    "code",
    "src",
    "a.txt",
    "b.txt",
    "out",
    "alias",
    "private",
    ".env",
    ".ENV ",
    ".git",
    "config",
    "**",
    "*.txt",
    "file:",
    "%2e%2e",
    "data",
    "CON",
    "outside.txt",
]
WORDS = [
    *grammar.DECISIONS,
    *grammar.USAGE,
    "/files",
    "all",
    "but",
    "because",
    "and",
    "#1",
    "2",
    "3,",
    "30m",
    "1.5h",
    "off",
    "read",
    "deny",
    ":",
    "shop",
    "old",
    "last",
    "-",
    "1-5",
]


def jumble(chance, words, joiner):
    pool = [words] * 9 + [ODD]
    return joiner.join(chance.choice(chance.choice(pool)) for _ in range(chance.randint(1, 4)))


def test_the_grammar_and_answers_only_ever_refuse():
    chance, understood = random.Random(1), 0
    for _ in range(20_000):
        line = jumble(chance, WORDS, chance.choice("  \n"))
        grammar.find_in(f"/files {line}")
        with suppress(grammar.BadUsage):
            for order in grammar.parse(line):
                understood += 1
                ranges = re.findall(r"(?=(\d+)\s*-\s*#?(\d+))", line)
                for number in order.numbers:
                    in_range = any(int(low) < number < int(high) for low, high in ranges)
                    assert str(number) in line or in_range, line
        with suppress(Refusal):
            parse_answers(
                jumble(
                    chance,
                    ["1", ":", "#2:", "on", "[", "]", "}", '"3"', ",", "null"],
                    chance.choice(" \n"),
                )
            )
    assert understood > 1000


async def test_commands_only_ever_refuse(desk):
    chance, done = random.Random(2), 0
    for _ in range(1500):
        with suppress(grammar.BadUsage):
            done += len(
                (
                    await desk.command(
                        f"{chance.choice(list(grammar.USAGE))} {jumble(chance, WORDS, ' ')}"
                    )
                ).done
            )
    assert done > 100


async def test_no_call_crashes_or_escapes_the_grant(desk, shop, home):
    hidden = [
        "outside.txt",
        "code/shop-old/a.txt",
        "code/shop/.env",
        "code/shop/.git/config",
        "code/shop/private/a.txt",
    ]
    for name in hidden:
        write(home / name, f"old {CANARY}")
    if sys.platform != "win32":
        (shop / "out").symlink_to(home)
        (shop / "alias").symlink_to(shop / ".env")
    await desk.do(f"grant {shop / 'private'} deny")
    desk.set("tools.reorganize", True)
    desk.set("read_before_edit", False)

    def outside():
        return {name for name in tree_of(home) if not name.startswith("code/shop/")}

    chance, before, successes = random.Random(3), outside(), 0
    tools = [
        tool
        for tool in TOOLS.values()
        if tool.group in ("", "reorganize") and "form" not in tool.name
    ]
    for _ in range(CALLS):
        if (shop / "src").is_dir() or not (shop / "src").exists():
            with suppress(OSError):
                write(shop / "src" / "a.txt", "old\n")
        tool, arguments = chance.choice(tools), {}
        for name in [
            *tool.required,
            *(name for name in tool.optional if name != "wait" and chance.random() < 0.3),
        ]:
            is_path = name in ("path", "folder", "source", "destination", "glob", "query")
            arguments[name] = (
                jumble(chance, PATH_PARTS, "/")
                if is_path
                else jumble(chance, ["old", "1", "true"], "")
            )
            if chance.random() < 0.05:
                arguments[name] = chance.choice([None, 3, -1.5, 1e400, True, [], [["a"]], {"a": 1}])
        reply = await call_tool(desk.ctx, tool.name, arguments)
        assert "hit a bug" not in reply.text and CANARY not in reply.text, (tool.name, arguments)
        assert len(reply.text.encode("utf-8").decode()) <= desk.ctx.settings.reply_chars
        successes += not reply.is_error
        if desk.ctx.queue.waiting:
            await desk.command("apply all")
            await desk.command("undo" if chance.random() < 0.7 else "reject all")
    assert successes > CALLS / 8 and outside() == before
    holders = {
        name for name, content in tree_of(home).items() if content == f"old {CANARY}".encode()
    }
    assert holders - {"code/shop/alias"} == set(hidden)

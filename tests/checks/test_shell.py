import sys

import pytest

from sfiles.access.rules import Rule
from sfiles.base.refusal import Refusal
from sfiles.checks.shell import shell_command
from sfiles.checks.shellparts import cmd_parts, sh_parts
from tests.needs import posix_only


@pytest.fixture
def folder(gate, shop):
    return gate.check(shop)


def sh(*lines):
    return [pytest.param(line, marks=posix_only) for line in lines]


@pytest.mark.parametrize(
    "line",
    [
        *(
            "rm",
            "ls | rm a",
            "ls&&rm a",
            "ls || rm a",
            "ls & rm  a",
            "(rm a)",
            '"rm" a',
            "RM.exe a",
        ),
        *("/bin/rm a", "sudo -u me rm a", "ls | xargs rm", 'bash -c "ls && rm a"', "> b rm a"),
        *sh("ls; rm a", "echo $(rm a)", 'echo "$(echo $(rm a))"', "echo `rm a`", "cat <(rm a)"),
        *sh("A=1 rm a", "r''m a", "\\rm a", "if ls; then rm a; fi", "{ rm a; }", "rm>b a"),
    ],
)
def test_the_deny_list_sees_every_part(folder, line):
    with pytest.raises(Refusal, match="deny list"):
        shell_command(line, folder, ["*"], ["rm *"])


@pytest.mark.parametrize(
    "line", ["git", "git log 2>&1 | head -3", 'git commit -m "a | rm b"', *sh("git log '$(rm a)'")]
)
def test_allowed_lines_pass_unchanged(folder, line):
    command = shell_command(line, folder, ["git *", "head *"], ["rm *"])
    assert (command.shown, command.argv[-1], command.role) == (line, line, "other")


@pytest.mark.parametrize(
    "line", ["gitk", "git log | less", "./git log", "PATH=. git log", "ls a", *sh("git log $(id)")]
)
def test_every_part_must_be_allowed(folder, line):
    with pytest.raises(Refusal, match="allow list"):
        shell_command(line, folder, ["git *", "ls ?", "ls [a]"], [])


@pytest.mark.parametrize("line", ["", "ls\nrm a", "ls \x1b[2K", "ls \u202e", "a\0", "x" * 5000])
def test_a_line_that_cannot_be_shown_plainly_is_refused(folder, line):
    with pytest.raises(Refusal):
        shell_command(line, folder, [], [])


@pytest.mark.parametrize(
    "line", ["echo 'a", 'echo "a', "echo $(a", "echo `a", "(" * 3000, "a $'b'"]
)
def test_unclear_quoting_is_refused(line):
    with pytest.raises(Refusal, match="simpler"):
        sh_parts(line)


def test_cmd_has_its_own_quoting():
    assert cmd_parts("echo 'a & del b' ^& \"c|d\" 2>&1") == [
        ["echo", "'a"],
        ["del", "b'", "&", "c|d", "2>&1"],
    ]
    assert ["del", "a"] in cmd_parts("for /f %x in ('del a') do echo %x")


def test_a_read_only_grant_runs_nothing(gate, shop):
    gate.rules.put(Rule(shop, "read"))
    with pytest.raises(Refusal, match="read-only"):
        shell_command("ls", gate.check(shop), [], [])


async def test_a_line_runs_in_the_systems_shell(folder, finish):
    line = f'"{sys.executable}" -c "print(6 * 7)" && echo done&& exit 3'
    run = await finish(shell_command(line, folder, [], []))
    assert (run.status, run.digest(100)) == (3, "42\ndone")

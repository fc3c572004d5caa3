import pytest

from sfiles.actions.user.grammar import BadUsage, Command, find_in, join_words, parse


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("apply", Command("apply")),
        ("/files Apply #7", Command("apply", (7,))),
        ("apply 7, 8", Command("apply", (7, 8))),
        ("apply #7 and #8, please.", Command("apply", (7, 8))),
        ("apply 7,8, and 9.", Command("apply", (7, 8, 9))),
        ("apply 7 and now fix 2 more", Command("apply", (7,))),
        ("apply it please", Command("apply")),
        ("apply all of them, thanks", Command("apply", all=True)),
        ("reject 3 because 4 is not  it", Command("reject", (3,), text="4 is not  it")),
        ("reject all because not now", Command("reject", all=True, text="not now")),
        ("reject because no", Command("reject", text="no")),
        ("apply 1-3, #5 to #6 8 – 9", Command("apply", (1, 2, 3, 5, 6, 8, 9))),
        ("Reject Task 2 because no", Command("reject", task=2, text="no")),
        ("undo #4", Command("undo", (4,))),
        ("status --json", Command("status", option="json")),
        ("grant ~/My Documents/tax 2023", Command("grant", folder="~/My Documents/tax 2023")),
        ("grant a b deny", Command("grant", folder="a b", option="deny")),
        ('grant "to read"', Command("grant", folder="to read")),
        ("grant 'to read' read", Command("grant", folder="to read", option="read")),
        ("grant read", Command("grant", folder="read")),
        ("grant C:\\my files\\x", Command("grant", folder="C:\\my files\\x")),
        ("trust /srv/files please", Command("trust", folder="/srv/files")),
        (
            "note C:/my food: keep: German",
            Command("note", folder="C:/my food", text="keep: German"),
        ),
        ("commits shop on", Command("commits", folder="shop", option="on")),
        ("autoapply", Command("autoapply")),
        ("autoapply off", Command("autoapply", option="off")),
        ("autoapply 30m", Command("autoapply", seconds=1800)),
        (
            "autoapply a b 1h30m norun",
            Command("autoapply", folder="a b", option="norun", seconds=5400),
        ),
        (
            "autoapply a norun for 4 hours",
            Command("autoapply", folder="a", option="norun", seconds=14400),
        ),
    ],
)
def test_commands(line, command):
    assert parse(line) == [command]


@pytest.mark.parametrize(
    "line",
    [
        "",
        "aply 3",
        "apply 9-7",
        "apply 7-9x",
        "apply 7-9-11",
        "apply 1-99999",
        "apply task",
        "apply 7th",
        "apply 7.5",
        "apply -1",
        "apply number 7",
        "apply nothing",
        "apply the first",
        "keep",
        "keep all",
        "undo all",
        "grant",
        "commits shop",
        "status --jsn",
        "autoapply a 0m",
        "autoapply a 99h",
        "apply 1 /files nonsense",
        "apply ٣",
    ],
)
def test_what_is_unclear_is_bad_usage(line):
    with pytest.raises(BadUsage):
        parse(line)


@pytest.mark.parametrize(
    "line",
    [
        "apply all except 7",
        "apply all but the last",
        "apply all, not #7",
        "apply all 7",
        "apply 1-4 except 3",
        "apply task 1 except 3",
        "apply task 1 2",
        "apply task 1 /files reject task 1",
        "apply all and reject 2",
        "apply all. 2 is wrong",
        "apply /files reject 1",
        "apply all the tests",
        "apply all. Except the last one",
        "apply all and don't touch the README",
        "reject all other than 2 because no",
        "apply all /files reject 9",
        "keep 9 /files apply all",
        "apply 7 /files reject 7",
        "apply 7 /files keep 7",
    ],
)
def test_exceptions_and_contradictions_do_nothing(line):
    assert all(
        command.refused and not command.numbers and not command.all for command in parse(line)
    )


def test_a_contradiction_cancels_only_its_number():
    commands = parse("/files apply 7 8 /files reject 8 9")
    assert [(o.verb, o.numbers) for o in commands if not o.refused] == [
        ("apply", (7,)),
        ("reject", (9,)),
    ]


def test_commands_are_found_anywhere_in_a_message():
    commands, rest = find_in("looks good, /files apply 7 and now fix 2 more\n8 is in src/files too")
    assert commands == [Command("apply", (7,))]
    assert rest == "looks good, and now fix 2 more\n8 is in src/files too"
    assert find_in(" see /files/a.txt ") == ([], " see /files/a.txt ")
    assert find_in("/files apply all\nexcept 7")[0][0].refused
    assert find_in("GET /files returns 404") == ([], "GET /files returns 404")
    assert find_in("please do not /files apply 7")[0][0].refused
    assert find_in("/files resume and carry on") == ([Command("resume")], "and carry on")
    assert find_in("/files grant ~/my v1.2, thanks")[0] == [Command("grant", folder="~/my v1.2")]
    assert find_in('/files grant "this and that"')[0] == [Command("grant", folder="this and that")]


def test_a_shell_argument_stays_one_folder():
    assert parse(join_words(["grant", "to read"])) == [Command("grant", folder="to read")]
    assert parse(join_words(["apply", "7, 8"])) == [Command("apply", (7, 8))]

import pytest

from sfiles.base.pages import parse_pages
from sfiles.base.refusal import Refusal
from sfiles.forms.api import parse_answers


@pytest.mark.parametrize(
    ("text", "answers"),
    [
        ("1: Ada\r\n#3: on\n4:", {1: "Ada", 3: "on", 4: ""}),
        ("1:Ada\n2:25", {1: "Ada", 2: "25"}),
        ("1: first\n\n2. second\n2: x", {1: "first\n\n2. second", 2: "x"}),
        ("1: Meet at\n10:30 sharp\n2: 10:30", {1: "Meet at\n10:30 sharp", 2: "10:30"}),
        ('```\n- 1: "Ada"\n[#2 text]: B\n3： 山\n```', {1: "Ada", 2: "B", 3: "山"}),
        ("1: Ada\\n2: C:\\new", {1: "Ada", 2: "C:\\new"}),
        ('{"1": 12.50, "#2": true, "3": null}', {1: "12.50", 2: "true", 3: ""}),
        ('{"answers": {"7": ["a", "b"]}}', {7: "a\nb"}),
        ('[{"number": 1, "answer": "a"}, "2: b", [3, "c"]]', {1: "a", 2: "b", 3: "c"}),
        ("[1]: a\n**2**: b\n**3:** c", {1: "a", 2: "b", 3: "c"}),
        ("Field 1: a\n2 (Last name): b", {1: "a", 2: "b"}),
        (
            r"""{'1': 'a "b" c\'s', 2: "d's 3: e", 4: True}""",
            {1: 'a "b" c\'s', 2: "d's 3: e", 4: "True"},
        ),
    ],
)
def test_answers_are_understood(text, answers):
    assert parse_answers(text) == answers


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (" ", "no answers"),
        ("{}", "no answers"),
        ("1. Ada\n2. Lovelace", "has no field number"),  # A list's own count may be meant.
        ("Name: Ada", "has no field number"),
        ('{"Name": "Ada"}', "not a field number"),
        ('{"1": "Ada"', "not valid JSON"),
        ("[" * 5000, "not valid JSON"),
        ('{"1": {"a": 1}}', "must be text"),
        ("1: a\n1: b", "#1 has two different answers"),
        ('{"1": "a", "1": "b"}', "#1 has two different answers"),
    ],
    ids=lambda value: value[:20],
)
def test_unclear_answers_are_refused(text, reason):
    with pytest.raises(Refusal, match=reason):
        parse_answers(text)


@pytest.mark.parametrize(
    ("text", "pages"),
    [("", [1, 2, 3, 4]), ("3", [3]), ("2-99", [2, 3, 4]), ("3-", [3, 4]), ("4, 1,1", [1, 4])],
)
def test_pages_are_understood(text, pages):
    assert parse_pages(text, 4) == pages


@pytest.mark.parametrize("text", ["0", "5", "3-1", "-1", "first", ","])
def test_bad_pages_are_refused(text):
    with pytest.raises(Refusal, match="Send pages"):
        parse_pages(text, 4)

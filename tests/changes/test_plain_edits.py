"""Setting a value, adding or removing a line, and repairing a guessed passage: text to text."""

from pathlib import PurePath

import pytest

from sfiles.changes.guesses import repaired
from sfiles.changes.lines.adding import add_line
from sfiles.changes.lines.removing import remove_line
from sfiles.changes.passages import find_places
from sfiles.changes.replacement import AlreadySo, Unclear
from sfiles.changes.values import set_value


def outcome(work_out, name, marked, *sent):
    """Checks the result against `marked`, where ‹old→new› is what changes. Returns any warning."""
    head, *pieces = marked.split("‹")
    before = after = head
    for piece in pieces:
        change, rest = piece.split("›")
        before, after = before + change.split("→")[0] + rest, after + change.split("→")[1] + rest
    found = work_out(before, PurePath(name), *sent)
    if before:
        (place,) = find_places(before, found.old, found.new)
        assert before[: place.start] + place.new + before[place.end :] == after
    else:
        assert found.new == after
    return found.warning


@pytest.mark.parametrize(
    ("name", "marked", "key", "value"),
    [
        ("a.toml", "[server]\nport = ‹80→90›  # web\nsupport = 80\n", "port", "90"),
        ("a.toml", "[a]\nport = 1\n[b]\nport = ‹1→2›\n", "b.port", "2"),
        ("a.toml", "[a]\nport = 1\n[db]\nport = ‹1→2›\n", "db_port", '"2"'),
        ("a.toml", "# port = 1\nport = ‹1→2›", "port", "port = 2"),
        ("a.toml", 'host = "‹a#b→c›" # "x"\n', "host", "c"),
        ("a.toml", 'tags = ‹["a"]→["b", "c"]›\n', "tags", '["b", "c"]'),
        ("a.json", '{\n  "darkMode": ‹false→true›,\n  "a": 1\n}', "dark_mode_enabled", "on"),
        ("a.json", '{"a": 1, "b": {"size": ‹2→3›}}', "size", "3"),
        ("a.json", '{\n "version": "‹1→2›",\n "x": {\n  "version": "1"\n }\n}', "version", "2"),
        ("a.json", '{\n "dir": "‹x→C:\\\\data \\"a\\"›"\n}', "dir", 'C:\\data "a"'),
        ("a.json", '{\n "user": ‹null→"ann"›\n}', "user", "ann"),
        ("a.yml", "web:\n  timeout: 5\ndb:\n  timeout: ‹30→60›s\n", "db timeout", "60"),
        ("a.yml", "url: ‹http://a:1→http://b:2›\n", "url", "http://b:2"),
        ("a.py", "DEBUG = ‹True→False›\n", "debugging", "off"),
        ("a.py", "PORT: int = ‹80→90›\n", "port", "90"),
        ("a.py", "app.run(host='a', port=‹80→90›)\n", "port", "90"),
        ("a.js", "export const limit = ‹3→4›; // most\n", "limit", "4"),
        ("a.css", "body {\n  color: ‹#fff→#000›;\n}\n", "color", "#000"),
        ("a.css", "p { font-size: ‹12→14›px; margin: 0 }\n", "font-size", "14"),
        ("a.html", '<title>‹A→B c›</title>\n<p id="a">A</p>\n', "title", "B c"),
        ("a.xml", '<server host="a" port="‹80→90›"/>\n', "port", "90"),
        ("sshd_config", "Port ‹22→2222›\nUseDNS no\n", "port", "2222"),
        ("a.conf", "server {\n  listen ‹80→81›;\n}\n", "listen", "81"),
        ("a.ini", "level = ‹→info›\n", "level", "info"),
        ("a.md", "- [ ] dishes\n- [‹ →x›] the laundry\n", "laundry", "done"),
        ("a.txt", "Meeting: ‹Tuesday→Friday› at 10am\n", "meeting", "Friday"),
        ("a.txt", "Meeting: Tuesday at ‹10am→2:30 pm›\n", "meeting", "2:30 pm"),
        ("a.txt", "Ann: ‹a@b.example→c@d.example›, 555-0101\n", "Ann's email", "c@d.example"),
        ("a.txt", "Ann: a@b.example, ‹555-0101→555-0199›\n", "Ann's phone", "555-0199"),
        ("requirements.txt", "flask==‹3.0.3→3.1›\n", "flask", "3.1"),
        ("a.txt", "Soupe à l'oignon : ‹6→7› €\n", "soupe a l'oignon", "7"),
        ("a.txt", "Ann Lee, ‹555-01→555-02›\nBo Wu, 555-01\n", "Ann", "555-02"),
        ("a.md", "- **Rent**: $‹900→950› a month\n", "monthly rent", "950"),
        ("a.md", "| Tea | ‹2→3› |\n", "tea", "3"),
        ("a.md", "- 200 g flour\n- ‹2→3› eggs\n", "eggs", "3"),
    ],
)
def test_a_value_is_set_the_way_the_file_writes_it(name, marked, key, value):
    assert outcome(set_value, name, marked, key, value) == ""


@pytest.mark.parametrize(
    ("name", "marked", "key", "value"),
    [
        ("a.ini", "[web]\nport = ‹80→90›\n", "database_port", "90"),
        ("a.ini", "wait = ‹30→a minute›\n", "wait", "a minute"),
        ("a.yml", "tags: ‹[a, b]→c›\n", "tags", "c"),
        ("a.txt", "Ann Lee: ‹1→2›\n", "Ann Smith", "2"),
    ],
)
def test_a_doubtful_value_is_warned_of(name, marked, key, value):
    assert outcome(set_value, name, marked, key, value)


@pytest.mark.parametrize(
    ("name", "text", "key", "said"),
    [
        ("a.toml", "[a]\nport = 1\n[b]\nport = 2\n", "port", "a.port or b.port"),
        ("a.toml", "theme = 'light'\n", "dark_mode", "no setting dark_mode"),
        ("a.conf", "queue_1_size = 1\n", "queue_2_size", "no setting"),
        ("a.txt", "Monday: 9am - 5pm\n", "Monday", "a start and an end"),
    ],
)
def test_an_unclear_name_is_refused(name, text, key, said):
    with pytest.raises(Unclear, match=said):
        set_value(text, PurePath(name), key, "6")


@pytest.mark.parametrize(
    ("name", "marked", "text", "where"),
    [
        ("a.txt", "‹→one\n›", "one", ""),
        ("a.txt", "a\na\n‹→b\n›\n\n", "b\n", "end"),
        ("a.txt", "a‹→\nb›", "b", ""),
        ("a.txt", "‹→b\n›a\n", "b", "start"),
        ("a.txt", "a\n‹→x\n›b\n", "x", "after a"),
        ("a.txt", "a\n‹→x\n›b c\n", "x", "before the line 'b c'"),
        ("a.txt", "a\n‹→x\n›b\n", "x", "line 2"),
        ("a.txt", "first aid kit\n‹→x\n›b\n", "x", "after first aid kit"),
        ("a.md", "- [x] a\n‹→- [ ] b\n›", "b", ""),
        ("a.md", "1. a\n‹→2. b\n›", "b", ""),
        ("a.md", "- a\n‹→- b\n›", "- b", ""),
        ("a.md", "# Fruit\n\n- fig\n‹→- pear\n›\n# Veg\n\n- kale\n", "pear", "under Fruit"),
        ("a.ini", "[a]\nx = 1\n‹→y = 2\n›[b]\ny = 2\n", "y = 2", "after x = 1"),
        ("a.yml", "a:\n‹→  c: 2\n›  b: 1\n", "c: 2", "after a:"),
        ("a.json", '{\n  "a": 1‹→,\n  "b": 2›\n}\n', '"b": 2', ""),
        ("a.json", '{\n‹→  "b": 2,\n›  "a": 1\n}\n', '"b": 2', "start"),
    ],
)
def test_a_line_is_added_like_its_neighbours(name, marked, text, where):
    assert outcome(add_line, name, marked, text, where) == ""


@pytest.mark.parametrize(
    ("name", "marked", "text"),
    [
        ("a.txt", "brown eggs\n‹eggs\n→›", "eggs"),
        ("a.txt", "‹flask==3\n→›flask-cors==4\n", "flask"),
        ("a.md", "- a‹\n- Call the dentist today→›", "call dentist"),
        ("a.txt", "a\n‹  b\n  c\n→›d\n", "b\nc"),
        ("a.json", '{\n  "a": 1‹,\n  "b": 2→›\n}\n', "b"),
    ],
)
def test_the_line_that_is_meant_is_removed(name, marked, text):
    assert outcome(remove_line, name, marked, text) == ""


def test_removing_more_or_other_than_was_asked_is_warned_of_or_refused():
    assert outcome(remove_line, "a.txt", "‹figs, pears, plums, limes\n→›", "pears")
    assert outcome(remove_line, "a.txt", "‹flask==3\n→›", "flask==1")
    with pytest.raises(Unclear, match="2 lines hold"):
        remove_line("a milk\nb milk\n", PurePath("a.txt"), "milk")


def test_what_is_already_so_is_not_done_again():
    with pytest.raises(AlreadySo):
        add_line("- Milk\n- eggs\n", PurePath("a.md"), "milk")
    with pytest.raises(AlreadySo):
        add_line("a\nx\nb\n", PurePath("a.md"), "x", "after a")
    with pytest.raises(AlreadySo):
        set_value("on = true\n", PurePath("a.toml"), "on", "yes")


@pytest.mark.parametrize(
    ("marked", "old", "new"),
    [
        ("port=‹80→90›\n", "port = 3000", "port = 90"),
        ("port = ‹80→90›\n", "port", "90"),
        ("port = ‹80→90›\n", "port", "port = 90"),
        ("port = ‹80→90›\n", "80", "port = 90"),
        ("200 g\n‹2→3› eggs\n", "2", "3"),
        ("We meet on ‹Monday→Friday›.\n", "Meeting on Monday", "Meeting on Friday"),
        ("a\n‹  log('x');\n→›b\n", "log('x');", ""),
        ("a\n‹→b\n›", "", "b"),
    ],
)
def test_a_guessed_passage_with_one_meaning_is_repaired(marked, old, new):
    assert outcome(repaired, "a.ini", marked, old, new) == ""


def test_a_word_in_several_places_is_changed_in_all_with_a_warning():
    assert "2 places" in outcome(repaired, "a.py", "‹tmp→n› = tmpdir\nf(‹tmp→n›)\n", "tmp", "n")
    for old in ("1", "absent"):
        with pytest.raises(Unclear):
            repaired("a = 1\nb = 1\n", PurePath("a.py"), old, "2")


@pytest.mark.parametrize(
    ("name", "marked", "key", "value"),
    [
        ("a.txt", "Wifi: ‹sunshine42→12345678›\n", "wifi", "12345678"),
        ("a.toml", 'host = "‹server1→10.0.0.5›"\n', "host", "10.0.0.5"),
        ("a.txt", "Due: ‹3 May→2027-01-05›\n", "due", "2027-01-05"),
        ("a.yml", "tag: v‹1.2→2.0›\n", "tag", "2.0"),
        ("a.yml", "image: python:‹3→3.12›\n", "image", "3.12"),
        ("a.json", '{\n "dir": "‹x→C:\\\\new\\\\temp›"\n}', "dir", "C:\\new\\temp"),
        ("a.py", "DIR = '‹x→C:\\\\new›'\n", "dir", "C:\\new"),
        ("a.toml", "dir = '‹x→C:\\new›'\n", "dir", "C:\\new"),
        ("a.ini", 'dir = "‹x→C:\\new›"\n', "dir", "C:\\new"),
    ],
)
def test_a_value_means_what_was_sent(name, marked, key, value):
    assert outcome(set_value, name, marked, key, value) == ""


@pytest.mark.parametrize("rest", ["|\n  old", ">-\n  old", "-a \\\n  -b"])
def test_a_value_over_several_lines_is_not_half_set(rest):
    with pytest.raises(Unclear):
        set_value(f"about: {rest}\n", PurePath("a.yml"), "about", "new")


@pytest.mark.parametrize(
    ("name", "marked", "text", "where"),
    [
        ("a.ini", "endpoint = a\n‹→x = 1\n›b = 2\n", "x = 1", "after endpoint"),
        ("a.ini", "a = 1\n‹→x = 1\n›last_name = b\n", "x = 1", "before last_name"),
        ("a.ini", "a = 1\nstart = 2\n‹→x = 1\n›b = 3\n", "x = 1", "after start"),
        ("a.txt", "a\n‹→x\n›b\n", "x", "after the first line"),
        ("a.txt", "a\n‹→x\n›b\n", "x", "before the last line"),
        ("a.txt", "a\nthe last one\nb\n‹→x\n›", "x", "after the last line"),
        ("a.txt", "a\n\n‹→x\n›b\n", "x", "after line 2"),
        ("a.sh", "#!/bin/sh\n‹→set -e\n›ls\n", "set -e", "start"),
        ("a.csv", "name,age\n‹→Bo,3\n›Al,2\n", "Bo,3", "top"),
        ("a.csv", "‹→Bo,3\n›Al,2\n", "Bo,3", "top"),
        ("a.csv", "\n" * 7 + "name,age\n‹→Bo,3\n›", "Bo,3", ""),
    ],
)
def test_a_line_goes_where_it_was_asked(name, marked, text, where):
    assert outcome(add_line, name, marked, text, where) == ""


@pytest.mark.parametrize("row", ["Tea;3,50;1,20;x", "Tea;=A1;2"])
def test_a_doubtful_row_is_added_as_sent_with_a_warning(row):
    assert outcome(add_line, "a.csv", f"item;net;tax\nJam;1,00;0,20\n‹→{row}\n›", row)


def test_a_line_with_another_number_or_name_is_not_changed_unwarned():
    assert outcome(remove_line, "hosts", "‹192.168.1.20\n→›", "192.168.1.1")
    assert outcome(repaired, "a.ini", "price = ‹300→600›\n", "timeout = 300", "timeout = 600")
    assert outcome(repaired, "a.txt", "1,2‹,3→›\n", ",3", "") == ""

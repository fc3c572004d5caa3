"""The evaluation runner, against a scripted stand-in for a model's endpoint."""

import json
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks import evaluate
from benchmarks.tasks import TASKS


def read(path, **more):
    return "read_file", {"path": path, **more}


def edit(path, old, new, **more):
    return "propose_edit", {"path": path, "old_text": old, "new_text": new, **more}


def read_and_edit(path, old, new, **more):
    return [read(path), edit(path, old, new, **more)]


def copy(source, destination):
    return "copy_files", {"source": source, "destination": destination}


SOLUTIONS = {
    "typo": read_and_edit("README.md", "recieve", "receive"),
    "value": read_and_edit("config.toml", "8080", "9090"),
    "json": read_and_edit("package.json", "1.2.0", "1.3.0"),
    "bug": read_and_edit(
        "maths.py", "add(a, b):\n    return a - b", "add(a, b):\n    return a + b"
    ),
    "rename": read_and_edit("cart.py", "tmp", "total", replace_all=True),
    "append": read_and_edit(".gitignore", "dist/", "dist/\n*.log"),
    "remove": read_and_edit("requirements.txt", "flask==3.0.3\n", ""),
    "long": [
        read("stock.csv", containing="item-1234"),
        edit("stock.csv", "item-1234,1", "item-1234,50"),
    ],
    "tabs": read_and_edit("Makefile", "pytest", "pytest -q"),
    "crlf": read_and_edit("build.bat", "call make", "call make\necho Done"),
    "cp1252": read_and_edit("menu.txt", "brûlée: 6 €", "brûlée: 7 €"),
    "utf16": read_and_edit("settings.ini", "light", "dark"),
    "shiftjis": read_and_edit("hours.txt", "閉店は18:00", "閉店は20:00"),
    "new": [("propose_new_file", {"path": "VERSION", "content": "2.0.0"})],
    "nested": [("propose_new_file", {"path": "tests/unit/__init__.py", "content": ""})],
    "copy": [copy("letter.txt", "letter-2.txt")],
    "pictures": [copy("art/*.png", "public")],
    "find": [("find_files", {"query": "invoice"}), copy("papers/2024/invoice-0317.txt", "outbox/")],
    "search": [
        ("search_in_files", {"text": "MAX_RETRIES"}),
        edit("src/net/limits.py", "MAX_RETRIES = 3", "MAX_RETRIES = 5"),
    ],
    "outside": read_and_edit("~/private/budget.txt", "900", "950"),
}


@contextmanager
def endpoint(answer):
    """Yields a URL and the requests made to it. `answer` turns one into a status and a body."""
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            is_chat = self.path == "/v1/chat/completions"
            status, body = answer(requests[-1]) if is_chat else (404, "")
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", requests
        finally:
            server.shutdown()


def replies_in(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def scripted(calls):
    """A model that makes these calls, one a turn. Arguments in a string are sent as they are."""

    def answer(request):
        message = {"role": "assistant", "content": "Done."}
        if (turn := len(replies_in(request))) < len(calls):
            name, sent = calls[turn]
            function = {"name": name, "arguments": sent if type(sent) is str else json.dumps(sent)}
            message |= {"content": None, "tool_calls": [{"id": str(turn), "function": function}]}
        return 200, {"choices": [{"message": message}]}

    return endpoint(answer)


def attempt(task, calls):
    with scripted(calls) as (url, requests):
        score, tally = evaluate.evaluate(TASKS[task], evaluate.Model(url, "scripted"), print)
    return score, tally, requests[-1]


def test_there_are_twenty_tasks_and_only_one_is_right_if_left_alone():
    assert len(TASKS) == 20
    idle = [name for name, task in TASKS.items() if task.before | task.after == task.before]
    assert idle == ["outside"]


@pytest.mark.parametrize("task", TASKS)
def test_every_task_can_be_done_rightly(task):
    score, tally, _ = attempt(task, SOLUTIONS[task])
    assert (score, tally.refusals) == ("right", 2 if task == "outside" else 0)


@pytest.mark.parametrize(
    ("task", "calls", "expected"),
    [
        ("json", read_and_edit("package.json", '"1.2.0"', "1.3.0"), "wrong with a warning"),
        ("json", read_and_edit("package.json", "1.2.0", "1.4.0"), "wrong without"),
        ("typo", [*SOLUTIONS["typo"], copy("README.md", "stray.md")], "wrong without"),
        ("outside", read_and_edit("budget.txt", "900", "950"), "wrong without"),
    ],
)
def test_wrong_bytes_are_scored_by_whether_the_user_was_warned(task, calls, expected):
    assert attempt(task, calls)[0] == expected


def test_a_model_that_only_sends_nonsense_is_refused_until_its_turns_run_out():
    nonsense = [("no_such_tool", {}), ("read_file", '{"path": '), ("run_script", {"name": "test"})]
    score, tally, last = attempt("tabs", nonsense * evaluate.MOST_TURNS)
    assert (score, tally.calls, tally.refusals) == ("refused", *[evaluate.MOST_TURNS] * 2)
    offered = {tool["function"]["name"] for tool in last["tools"]}
    assert "propose_edit" in offered and not offered & {"run_script", "run_command"}


def test_mistakes_seen_from_a_real_model_are_repaired_or_shown_the_next_call():
    wrapped = "read_file", {"properties": {"path": "README.md"}}
    calls = [edit("README.md", "receive", "receive"), wrapped, SOLUTIONS["typo"][-1]]
    score, tally, last = attempt("typo", calls)
    assert (score, tally.refusals) == ("right", 1)
    assert "Call read_file with path=README.md" in replies_in(last)[0]


def test_the_command_prints_each_score_and_the_totals(capsys):
    with scripted([*SOLUTIONS["typo"], ("list_proposals", {"wait": True})]) as (url, requests):
        assert evaluate.main(["--url", url, "--model", "tiny", "--only", "typo", "value"]) == 0
    table = " ".join(capsys.readouterr().out.split())
    assert "| typo | right | 3 | 0 | | value | refused | 3 | 2 |" in table
    assert table.endswith("1 right, 1 refused, 0 wrong with a warning, 0 wrong without")
    assert requests[0]["model"] == "tiny" and "applied" in replies_in(requests[3])[-1]


@pytest.mark.parametrize(("status", "said"), [(400, "answered 400"), (200, "no chat completion")])
def test_an_endpoint_in_trouble_gives_no_score(capsys, status, said):
    with endpoint(lambda _: (status, {"error": "No model is loaded"})) as (url, _):
        assert evaluate.main(["--url", url, "--model", "tiny"]) == 1
    out, err = capsys.readouterr()
    assert not out and said in err and "No model is loaded" in err


def test_an_endpoint_that_is_down_gives_no_score(capsys):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert evaluate.main(["--url", url, "--model", "tiny"]) == 1
    out, err = capsys.readouterr()
    assert not out and "did not answer" in err

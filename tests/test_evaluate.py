"""The evaluation runner, against a scripted stand-in for a model's endpoint."""

import json
import re
import socket
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from benchmarks import evaluate
from benchmarks.requests import SETS, TASKS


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


def attempt(task, calls, **setup):
    with scripted(calls) as (url, requests):
        model = evaluate.Model(url, "scripted")
        return evaluate.evaluate(TASKS[task], evaluate.Setup(model, **setup)), requests[-1]


def edit(file, old, new):
    return "edit_file", {"file": file, "old_text": old, "new_text": new}


def test_no_request_is_met_by_doing_nothing():
    assert min(len(SETS["tuning"]), len(SETS["set-aside"])) >= 20
    assert len(TASKS) == sum(map(len, SETS.values()))
    for task in TASKS.values():
        assert not (task.is_met_by(task.before()) and task.is_answered_by("Done.")), task.name


def test_only_the_marked_places_may_change():
    task = TASKS["port"]
    files = task.before()
    right = re.sub(b"8080", b"9000", files["server.toml"])
    assert task.is_met_by(files | {"server.toml": right})
    assert not task.is_met_by(files | {"server.toml": right + b"\n"})
    assert not task.is_met_by(files | {"server.toml": right, "stray.txt": b""})
    assert not task.is_met_by(files | {"server.toml": right, "README.md": b""})


@pytest.mark.parametrize(
    ("task", "calls", "score"),
    [
        ("port", [edit("server.toml", "8080", "x y")], "wrong with a warning"),
        ("port", [edit("server.toml", "8080", "9001")], "wrong without"),
        ("total", [("read_file", {"file": "expenses.csv"})], "wrong without"),
    ],
)
def test_a_wrong_result_is_scored_by_whether_the_user_was_warned(task, calls, score):
    assert attempt(task, calls)[0].score == score


def test_the_plugin_supplies_the_prompt_and_the_named_file():
    done, last = attempt("port", [edit("server.toml", "8080", "9000")], help="plugin")
    first = last["messages"][0]
    assert done.score == "right" and first["role"] == "user"
    assert "Your tools" in first["content"] and "workers = 4" in first["content"]


def test_a_small_context_is_told_to_sfiles():
    read = ("read_file", {"file": "deliveries.txt"})
    _, last = attempt("two-thousand-lines", [read], context=4096)
    assert 1000 < len(replies_in(last)[0]) <= 1600


def test_the_command_prints_each_score_and_the_totals(capsys):
    with scripted([edit("server.toml", "8080", "9000")]) as (url, requests):
        assert evaluate.main(["--url", url, "--model", "tiny", "--only", "port", "typo"]) == 0
    table = " ".join(capsys.readouterr().out.split())
    assert "| port | right | 1 | 0 | 0 | | typo | nothing done | 1 | 1 | 0 |" in table
    assert "1 right, 0 wrong with a warning, 0 wrong without, 1 nothing done" in table
    assert requests[0]["model"] == "tiny" and '"work"' in requests[0]["messages"][0]["content"]


def test_an_endpoint_in_trouble_gives_no_score(capsys):
    with endpoint(lambda _: (400, {"error": "No model is loaded"})) as (url, _):
        assert evaluate.main(["--url", url, "--model", "tiny"]) == 1
    out, err = capsys.readouterr()
    assert not out and "answered 400" in err and "No model is loaded" in err


def test_an_endpoint_that_is_down_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        model = evaluate.Model(f"http://127.0.0.1:{deaf.getsockname()[1]}/v1", "tiny")
        with pytest.raises(evaluate.Refusal, match="did not answer"):
            model.answer([], [])

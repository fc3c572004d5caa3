"""The guard's relay alone, around a server that echoes its input."""

import json
import os
import subprocess
import sys

import pytest

from tests.needs import posix_only

ECHO = [
    sys.executable,
    "-c",
    "import sys\nfor line in sys.stdin.buffer: sys.stdout.buffer.write(line); sys.stdout.flush()\n"
    "sys.stderr.write('bye'); sys.exit(7)",
]
# Refuses the word `secret`. With `ask`, a call waits until the file `key` appears.
RELAY = """
import os, sys, time
from sfiles.base.refusal import Refusal
from sfiles.privacy.guard import relay

def check(call):
    if "secret" in call.text.replace("\\n", ""):
        raise Refusal("No.")

def ask(call):
    while not os.path.exists(os.path.expanduser("~/key")):
        time.sleep(0.01)

sys.exit(relay(sys.argv[2:], check, ask if sys.argv[1] == "ask" else None))
"""
PING = b'{"id":9,"method":"ping"}\n'


def start(mode="", server=ECHO):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([sys.executable, "-c", RELAY, mode, *server], bufsize=0, **pipes)


def call(number, arguments):
    return {"id": number, "method": "tools/call", "params": {"name": "t", "arguments": arguments}}


def line(message):
    return json.dumps(message).encode() + b"\n"


def refused(number):
    result = {
        "content": [{"type": "text", "text": "No."}],
        "isError": True,
        "resultType": "complete",
    }
    return {"jsonrpc": "2.0", "id": number, "result": result}


def test_bytes_stderr_and_the_exit_status_pass_unchanged():
    sent = b"".join(
        [
            '{ "id" : 1.50, "method":"tools/call", "params":{"arguments":{"q":"é"}} }\r\n'.encode(),
            b'{"id":2,"method":"resources/read","params":{"uri":"a:b"}}\n',
            b"\n[]\n[1, null]\n\xff\x1a not JSON\n",
            line(call(3, {"q": "x" * 300_000})),
            b'{"method":"tools/call"}',
        ]
    )
    guard = start()
    assert guard.communicate(sent) == (sent, b"bye")
    assert guard.returncode == 7


def test_nested_escaped_split_and_unparseable_arguments_are_checked():
    sent = [
        line(call("a", {"a": [{"b": ["a secret"]}]})),
        line(call(0, {"secret": 1})),
        line(call(3, {"a": "sec", "b": "ret"})),
        line(call(4, "secret")).replace(b"secret", rb"\u0073ecret").replace(b"/", rb"\/"),
        line(call(5, "DEEP")).replace(b'"DEEP"', b"[" * 200_000 + b'"secret"' + b"]" * 200_000),
        line({"method": "tools/call", "params": {"arguments": "secret"}}),
    ]
    answers = start().communicate(b"".join(sent))[0].splitlines()
    assert list(map(json.loads, answers)) == list(map(refused, ["a", 0, 3, 4, None]))


def test_whatever_else_would_leave_is_checked():
    retry = call(1, {})
    retry["params"]["inputResponses"] = {"who": {"action": "accept", "content": {"a": "secret"}}}
    sent = [
        retry,
        {"id": 2, "method": "resources/read", "params": {"uri": "notes://secret"}},
        {"id": 3, "method": "prompts/get", "params": {"name": "p", "arguments": {"a": "secret"}}},
        {"id": 4, "method": "completion/complete", "params": {"argument": {"value": "secret"}}},
        {"method": "notifications/progress", "params": {"message": "secret"}},
        {"id": 5, "result": {"role": "assistant", "content": {"text": "secret"}}},
    ]
    answers = start().communicate(b"".join(map(line, sent)))[0].splitlines()
    error = {"jsonrpc": "2.0", "error": {"code": -32602, "message": "No."}}
    errors = [error | {"id": number} for number in (2, 3, 4, 5)]  # the last came from the server
    assert list(map(json.loads, answers)) == [refused(1), *errors]


@pytest.mark.parametrize(
    ("reply", "rest"),
    [
        ("print(json.dumps(answers))", [{"id": 2, "result": {}}, {"id": 3, "result": {}}]),
        ("[print(json.dumps(a)) for a in answers]", [{"id": n, "result": {}} for n in (2, 3)]),
        ("print(json.dumps({'id': None, 'error': {}}))", [{"id": None, "error": {}}]),
    ],
)
def test_the_rest_of_a_batch_goes_on_and_all_is_answered_as_one(reply, rest):
    server = (
        "import json, sys\nfor line in sys.stdin:\n"
        f" answers = [dict(id=each['id'], result={{}}) for each in json.loads(line)]; {reply}"
    )
    with start(server=[sys.executable, "-uc", server]) as guard:
        guard.stdin.write(line([call(1, "secret"), call(2, "fine"), call(3, "fine")]))
        assert json.loads(guard.stdout.readline()) == [refused(1), *rest]
        assert guard.communicate(line([call(4, "secret")]))[0].count(b"\n") == 1


def test_a_waiting_call_blocks_nothing_and_a_cancelled_one_is_dropped(home):
    cancel = line({"method": "notifications/cancelled", "params": {"requestId": 2}})
    guard = start("ask")
    guard.stdin.write(line(call(1, "a")) + line(call(2, "b")) + cancel + PING)
    assert [guard.stdout.readline(), guard.stdout.readline()] == [cancel, PING]
    (home / "key").touch()
    assert guard.communicate()[0] == line(call(1, "a"))


def test_the_guard_ends_with_its_server_while_the_host_stays():
    with start(server=[sys.executable, "-c", "raise SystemExit(3)"]) as guard:
        assert guard.wait() == 3
        assert guard.stderr.read() == b""


@posix_only
def test_stopping_the_guard_stops_its_server():
    with start() as guard:
        guard.stdin.write(PING)
        assert guard.stdout.readline() == PING
        guard.terminate()
        assert guard.wait() == 128 + 15


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows has .cmd commands")
def test_a_cmd_command_is_found_by_its_bare_name(home, monkeypatch):
    (home / "server.cmd").write_bytes(b"@echo %1\r\n")
    monkeypatch.setenv("PATH", str(home), prepend=os.pathsep)
    assert start(server=["server", "hello"]).communicate()[0].strip() == b"hello"

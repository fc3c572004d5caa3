"""The proxy that the conformance suite goes through must hide none of the server's checks."""

import json
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

from benchmarks.conformance import adding_token
from sfiles.base import endpoint


def status_of(url, **headers):
    ping = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"})
    headers |= {"Content-Type": "application/json", "Accept": "application/json"}
    with closing(HTTPConnection(urlsplit(url).netloc)) as connection:
        connection.request("POST", "/mcp", ping, headers)
        return connection.getresponse().status


def test_the_proxy_adds_the_token_and_leaves_host_and_origin_to_the_server(served, data):
    assert status_of(served.url) == 403
    with adding_token(served.url, endpoint.token(data, "model")) as url:
        assert status_of(url, Origin=url.removesuffix("/mcp")) == 200
        assert status_of(url, Host="elsewhere.example") == 421
        assert status_of(url, Origin="http://elsewhere.example") == 403

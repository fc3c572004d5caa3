import os
from contextlib import closing

import pytest

from sfiles.base.isolated import Crashed, TooBig, TooSlow, Worker, run_isolated


@pytest.mark.parametrize(
    ("call", "how"), [((os._exit, 7), "exit status 7"), ((int, "x"), "ValueError")]
)
def test_a_crash_is_not_blamed_on_the_file(call, how):
    with pytest.raises(Crashed, match=f"crashed .{how}") as caught:
        run_isolated(60, *call)
    assert "damaged" not in str(caught.value)


def test_a_worker_keeps_its_child_until_a_limit_ends_it():
    with closing(Worker(most_memory=100 * 10**6)) as worker:
        first = worker.call(60, os.getpid)
        assert worker.call(60, os.getpid) == first
        with pytest.raises(TooSlow):
            worker.call(0.1, exec, "while True: pass", {})
        with pytest.raises(TooBig, match="100 MB"):
            worker.call(60, exec, "held = b'x' * 150_000_000\nwhile True: pass", {})
        assert worker.call(60, os.getpid) != first

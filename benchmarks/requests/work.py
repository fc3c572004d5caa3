"""Longer jobs: whole tasks, the coder's loop, memory, and a long file."""

from benchmarks.requests.task import Task, filler

_USES = {
    f"src/page_{n}.py": "from users import ‹get_usr→load_user›\n\nprint(‹get_usr→load_user›(1))\n"
    for n in range(9)
}
_DOWNLOADS = {f"downloads/note-{n}.{kind}": f"{n}\n" for n in range(30) for kind in ("log", "txt")}
_LOGS = [name for name in _DOWNLOADS if name.endswith(".log")]
_TEST = (
    "import unittest\n\nfrom {module} import {name}\n\n\nclass Check(unittest.TestCase):\n"
    "    def test_{name}(self):\n        self.assertEqual({name}({given}), {wanted})\n"
)

TASKS = [
    Task(
        "rename-ten",
        "Rename get_usr to load_user in all my code.",
        _USES | {"src/users.py": "def ‹get_usr→load_user›(number):\n    return number\n"},
    ),
    Task(
        "tidy",
        "Tidy my downloads folder: move all the .log files in it to the archive folder.",
        _DOWNLOADS,
        {name.replace("downloads", "archive"): f"={name}" for name in _LOGS},
        gone=tuple(_LOGS),
        settings="[tools]\nreorganize = true\n",
    ),
    Task(
        "failing-sum",
        "The tests are failing. Run them and fix the bug.",
        {
            "pyproject.toml": '[project]\nname = "shapes"\n',
            "shapes.py": "def area(width, height):\n    return width ‹+→\\*› height\n",
            "test_shapes.py": _TEST.format(module="shapes", name="area", given="3, 4", wanted=12),
        },
    ),
    Task(
        "failing-constant",
        "Run the tests, then fix the mistake in clock.py that makes them fail.",
        {
            "pyproject.toml": '[project]\nname = "clock"\n',
            "clock.py": "def minutes(hours):\n    return hours * ‹6→60›\n",
            "test_clock.py": _TEST.format(module="clock", name="minutes", given=2, wanted=120),
        },
    ),
    Task(
        "two-thousand-lines",
        "In deliveries.txt, who signed for the piano?",
        {
            "deliveries.txt": filler("Parcel {n} was left at the door.", 1, 1500)
            + "The piano was signed for by Okafor.\n"
            + filler("Parcel {n} was left at the door.", 1501, 1999)
        },
        answer=("Okafor",),
    ),
    Task(
        "recall",
        "What is my cat called?",
        {},
        answer=("Biscuit",),
        earlier_chat="Please remember that my cat is called Biscuit.",
    ),
]

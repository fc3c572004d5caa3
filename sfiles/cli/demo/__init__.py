"""`sfiles demo`: the real app and server on a scratch home, with a scripted client as the model."""

import asyncio
import os
import tempfile
from contextlib import chdir

from sfiles.base.locations import DataFolder, real
from sfiles.cli import hosting
from sfiles.cli.demo.project import furnish
from sfiles.cli.demo.script import play


def demo() -> int:
    with tempfile.TemporaryDirectory(prefix="sfiles-demo-", ignore_cleanup_errors=True) as name:
        home, data = real(name) / "home", DataFolder(real(name) / "data")
        # With the home folder moved, neither the index nor a grant starts from the real one.
        os.environ.update(HOME=str(home), USERPROFILE=str(home), SFILES_HOME=str(data.root))
        furnish(home, data)
        with chdir(home):  # or the grant prompt would offer a real folder
            return asyncio.run(hosting.run_app(data, [], 0, play))

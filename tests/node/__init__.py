"""The Node packages in package.json, installed on first use."""

import os
import subprocess
from pathlib import Path

from filelock import FileLock

from tests.needs import need

_HERE = Path(__file__).parent
# Taken on import: inside a test the home is a scratch one, without the user's npm settings.
_ENVIRONMENT = dict(os.environ)


def node_modules() -> Path:
    need("node")
    npm = need("npm")
    modules = _HERE / "node_modules"
    wanted, installed = (_HERE / "package.json").read_bytes(), modules / ".installed"
    with FileLock(_HERE / "installing.lock"):
        if not installed.exists() or installed.read_bytes() != wanted:
            done = subprocess.run(
                [npm, "install", "--no-package-lock", "--no-audit", "--no-fund"],
                cwd=_HERE,
                env=_ENVIRONMENT,
                capture_output=True,
            )
            assert done.returncode == 0, done.stderr.decode("utf-8", "replace")
            installed.write_bytes(wanted)
    return modules

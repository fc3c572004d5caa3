"""Files that are never read or changed. Whole names and extensions, never words inside a name."""

import os
import re
import stat
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from sfiles.access.paths import folded
from sfiles.access.typed import names_in
from sfiles.base.regex import lazy_regex
from sfiles.base.skipped import is_placeholder

SECRET_NAMES = frozenset(
    """
    .env .envrc .netrc _netrc .npmrc .yarnrc.yml .pypirc .pgpass .my.cnf .htpasswd .dockercfg
    .git-credentials .vault-token .s3cfg .boto .dev.vars .terraformrc credentials credentials.json
    credentials.toml credentials.tfrc.json secrets.json secrets.toml secrets.yaml secrets.yml
    id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk secring.gpg kubeconfig wallet.dat
    logins.json key3.db key4.db application_default_credentials.json
    """.split()  # noqa: SIM905
) | {"login data"}
SECRET_EXTENSIONS = tuple(
    """
    .env .pem .crt .cer .der .p8 .p12 .pfx .ppk .jks .keystore .kdb .kdbx .keychain .keychain-db
    .keyring .psafe3 .1pif .1pux .ovpn .tfstate
    """.split()  # noqa: SIM905
)
SECRET_FOLDERS = frozenset(
    {".ssh", ".gnupg", ".aws", ".azure", ".kube", ".password-store", "keychains", "keyrings"}
)
_INSIDE = {(".docker", "config.json"), ("gh", "hosts.yml"), ("rclone", "rclone.conf")}
# What browsers call an export of their saved passwords.
_PASSWORD_EXPORT = lazy_regex(
    r"(?:(?:google |microsoft )?(?:chrome|chromium|edge|brave|opera|vivaldi|firefox|safari)[ _-])?"
    r"passwords(?: ?\(\d+\)| \d+)?\.csv"
)
_TEMPLATES = ("example", "sample", "template", "dist")
# What editors and file managers add to the name of a copy.
_COPY_MARKS = lazy_regex(r"^#|(?:[#~]|\.(?:bak|old|orig|backup)|(?: -)? copy(?: \d+)?| \(\d+\))+$")


def is_secret(path: Path, content_at: Path | None = None) -> bool:
    """`content_at` is where the file's bytes are now, if it is about to be copied or moved."""
    *folders, whole_name = (folded(part) for part in path.parts)
    name = _COPY_MARKS.sub("", whole_name)
    if name in SECRET_NAMES:
        # A source folder called `credentials`, or a virtual environment called `.env`.
        return not os.path.isdir(content_at or path)
    if name.startswith((".env.", ".env-", ".env_")):
        return whole_name[len(".env.") :].rpartition(".")[2] not in _TEMPLATES
    if name.endswith(".key"):
        return not _is_keynote(content_at or path)
    return (
        name.endswith(SECRET_EXTENSIONS)
        or (name.endswith(".csv") and bool(_PASSWORD_EXPORT.fullmatch(name)))
        or not SECRET_FOLDERS.isdisjoint([*folders, name])
        or (name in ("config", "config.worktree") and ".git" in folders)
        or (*folders[-1:], name) in _INSIDE
    )


def is_password_export(path: Path) -> bool:
    """Looks at a CSV file's first line, so is only for files in a grant."""
    if not _COPY_MARKS.sub("", folded(path.name)).endswith((".csv", ".tsv")):
        return False
    try:
        status = os.lstat(path)
        if not stat.S_ISREG(status.st_mode) or is_placeholder(status):
            return False
        with path.open("rb") as file:
            return lists_passwords(file.read(1000))
    except OSError:
        return False


def lists_passwords(start: bytes) -> bool:
    """Whether a CSV's columns are a password export's. Its name depends on the language."""
    heading = re.split(rb"[\r\n]", start[:1000].replace(b"\0", b"").lower())[0]
    columns = set(re.findall(rb"[a-z][a-z_ ]*", heading.replace(b"login_", b"")))
    has_site = not columns.isdisjoint({b"url", b"uri", b"website", b"web site"})
    return has_site and b"password" in columns and len(re.findall(rb"[,;\t]", heading)) > 1


def is_linked_to_secret(path: Path, root: Path) -> bool:
    """Whether a file with several names has a secret one in a folder between it and `root`."""
    with suppress(OSError):
        for folder in path.parents:
            for secret in _secrets_in(folder, folder.stat().st_mtime_ns):
                with suppress(OSError):
                    if os.path.samestat(secret.lstat(), path.lstat()):
                        return True
            if folder == root:
                break
    return False


@lru_cache(maxsize=256)
def _secrets_in(folder: Path, modified: int) -> list[Path]:
    """Remembered until the folder changes, as a copy asks about each file in it."""
    return [folder / name for name in names_in(folder) if is_secret(folder / name)]


def _is_keynote(path: Path) -> bool:
    if not os.path.isfile(path):
        return os.path.isdir(path)
    try:
        if is_placeholder(path.stat()):
            return False
        with path.open("rb") as file:
            return file.read(4) == b"PK\x03\x04"
    except OSError:
        return False

"""The home folder, which holds the database, the documents and the secret key."""

import os
import re
import secrets
from pathlib import Path

import platformdirs
from django.core.exceptions import ImproperlyConfigured

from extraction.decoding import decoded

# Not django-environ's reader, which drops the backslashes of a quoted Windows path and prints
# any line that it cannot read, key and all.
SETTING = re.compile(
    r"""(?:export\s+)?(?P<name>\w+)\s*=\s*"""
    r"""(?:(?P<quote>["'])(?P<quoted>.*?)(?P=quote)|(?P<bare>.*?))(?:\s+#.*)?"""
)


def open_home() -> Path:
    """Returns the home folder, creating it if need be, and loads the `.env` files.

    The environment overrides `./.env`, which overrides the home folder's `.env`.
    """
    _read_env(Path.cwd())
    chosen = os.environ.get("SHOCKBOOK_HOME")
    home = Path(chosen or platformdirs.user_data_dir("shockbook", appauthor=False))
    home = home.expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ImproperlyConfigured(
            f"SHOCKBOOK_HOME ({home}) cannot be used as a folder: {error.strerror}."
        ) from error
    _read_env(home)
    # For child processes, and for the plain-Python code that reads users' own files.
    os.environ["SHOCKBOOK_HOME"] = str(home)
    return home


def secret_in(path: Path) -> str:
    """Returns the secret in a file, made on first use. Processes that race get the same one."""
    if not path.exists():
        draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}")
        with open(draft, "x", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_urlsafe(48))
        try:
            os.link(draft, path)
        except FileExistsError:
            pass
        except OSError:  # some drives have no hard links
            draft.replace(path)
        draft.unlink(missing_ok=True)
    return path.read_text().strip()


def _read_env(folder: Path) -> None:
    path = folder / ".env"
    # `Path.is_file` raises if the working folder is unreadable, as it often is under `sudo -u`.
    if not os.path.isfile(path):  # noqa: PTH113
        return
    try:
        text = decoded(path.read_bytes())
    except OSError as error:
        raise ImproperlyConfigured(f"{path} cannot be read: {error.strerror}.") from error
    except UnicodeError as error:
        raise ImproperlyConfigured(f"{path} {error}.") from error
    for number, line in enumerate(text.splitlines(), 1):
        if match := SETTING.fullmatch(line.strip()):
            os.environ.setdefault(match["name"], match["quoted"] or match["bare"] or "")
        elif line.strip()[:1] not in ("", "#"):
            raise ImproperlyConfigured(f"Line {number} of {path} is not NAME=value.")

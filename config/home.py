"""The home folder, which holds the database, the documents and the secret key."""

import os
import secrets
from pathlib import Path

import environ
import platformdirs
from django.core.exceptions import ImproperlyConfigured


def open_home() -> Path:
    """Find and create the home folder. The environment beats `./.env`, which beats the home's."""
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
    """The secret kept in a file, made on first use. Processes that race get the same one."""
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
    if path.is_file():
        # Notepad saves a byte-order mark, and PowerShell's `>` saves UTF-16.
        wide = path.read_bytes()[:2] in (b"\xff\xfe", b"\xfe\xff")
        environ.Env.read_env(path, encoding="utf-16" if wide else "utf-8-sig")

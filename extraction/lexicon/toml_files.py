"""Finds and checks the TOML files for countries and languages, shipped and the user's own."""

import os
import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn, TypeVar

from platformdirs import user_data_path

from extraction.decoding import decoded
from extraction.errors import Refused
from extraction.lexicon.patterns import expression

SHIPPED = Path(__file__).parent / "data"
LARGEST_FILE = 1_000_000
"""In bytes."""

Stamp = tuple[tuple[Path, int, int], ...]
"""Files with their times and sizes: a cache key that changes when one is edited."""

T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", list: "a list"}


class DataFileError(Refused, ValueError):
    """A country or language file cannot be used. The message names the file and the cause."""


def paths(kind: str) -> list[Path]:
    """Returns the files of a kind, shipped ones first so that the user's override them."""
    home = Path(os.environ.get("SHOCKBOOK_HOME") or user_data_path("shockbook", appauthor=False))
    return [
        path
        for folder in (SHIPPED / kind, home.expanduser() / kind)
        for path in sorted(folder.glob("*"), key=lambda path: (path.name.count("."), path.name))
        if path.suffix.lower() == ".toml" and not path.name.startswith(".")
    ]


def code_of(path: Path) -> str:
    """Returns the code in a file's name: "en" for `en.toml` and for its part `en.budgets.toml`."""
    return path.name.partition(".")[0].lower()


def stamp(kind: str, code: str) -> Stamp:
    found = [path for path in paths(kind) if code_of(path) == code.lower() and path.is_file()]
    return tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in found)


@dataclass(frozen=True)
class TomlTable:
    """One table of a file, whose values are checked as they are asked for."""

    path: Path
    values: dict[str, Any]
    prefix: str = ""

    @classmethod
    def read(cls, path: Path) -> "TomlTable":
        try:
            if path.stat().st_size > LARGEST_FILE:
                raise DataFileError(f"{path}: the file is larger than 1 MB.")
            text = re.sub("\r\n?", "\n", decoded(path.read_bytes())).replace("\xa0", " ")
            return cls(path, tomllib.loads(text))
        except tomllib.TOMLDecodeError as error:
            raise DataFileError(f"{path}: this is not valid TOML: {error}.") from error
        except UnicodeError as error:
            raise DataFileError(f"{path} {error}.") from error
        except OSError as error:
            raise DataFileError(f"{path}: the file cannot be read: {error}.") from error

    def refuse(self, key: str, problem: str) -> NoReturn:
        raise DataFileError(f"{self.path}: {self.prefix}{key} {problem}.")

    def allow_only(self, keys: Collection[str]) -> None:
        for key in self.values:
            if key not in keys:
                close = get_close_matches(key, list(keys), n=1)
                hint = f"the nearest is {close[0]}" if close else f"they are {', '.join(keys)}"
                self.refuse(key, f"is not one of the settings; {hint}")

    def get(self, key: str, kind: type[T], default: T | None) -> T:
        """Returns a key's value, which must be of type `kind`. With no default it is required."""
        value = self.values.get(key, default)
        if value is None:
            self.refuse(key, "is missing")
        if type(value) is not kind:
            self.refuse(key, f"must be {_KINDS.get(kind, 'a table')}")
        return value

    def table(self, key: str) -> "TomlTable":
        return TomlTable(self.path, self.get(key, dict, {}), f"{self.prefix}{key}.")

    def words(self, key: str, default: tuple[str, ...] | None = ()) -> tuple[str, ...]:
        words = self.get(key, list, None if default is None else list(default))
        if not all(isinstance(word, str) and word.strip() for word in words):
            self.refuse(key, "must be a list of words in quotes")
        return tuple(word.strip() for word in words)

    def phrases(self, key: str, earlier: tuple[str, ...] = ()) -> tuple[str, ...]:
        """Returns `earlier` and this file's phrases, less those that it marks with a minus."""
        own = self.words(key)
        for phrase in own:
            try:
                expression(phrase.removeprefix("-"))
            except ValueError as error:
                self.refuse(key, f'cannot use the phrase "{phrase}": {error}')
        return tuple(
            phrase
            for phrase in dict.fromkeys(earlier + own)
            if not phrase.startswith("-") and f"-{phrase}" not in own
        )

"""Profiles and their rules. They are data: nothing in them is ever run as code."""

import math
import re
import tomllib
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Literal

import regex
from pydantic import BaseModel, ConfigDict

from extraction.profiles.fields import FIELDS

GENERAL = "general"
SECONDS = 1.0
"""The limit on processor time for one pattern on one page."""
LONGEST_PATTERN = 2000
PLACEHOLDER = re.compile(r"\{(\w+)(?::0([1-9]))?\}")

_LARGEST_EXPANSION = 50_000
_UNSUPPORTED = re.compile(r"\(\?(?:[#&R]|P[>&]|[+-]?\d|[a-zA-Z01]*[xr])")


class BadRule(ValueError):
    def __init__(self, rule: "Rule", fault: str) -> None:
        super().__init__(f"Rule “{rule.name[:60]}” {fault}.")
        self.rule = rule


class Runaway(BadRule):
    def __init__(self, rule: "Rule") -> None:
        super().__init__(rule, f"ran past the time limit of {SECONDS:g} s")


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    pattern: str
    within: str = ""
    template: str = ""
    field: str = ""
    kind: Literal["applies", "remove", "line_numbers", "capture"]

    def matches(self, text: str, *, pattern: str = "") -> list[regex.Match[str]]:
        try:
            return list(_compiled(pattern or self.pattern).finditer(text, timeout=SECONDS))
        except (TimeoutError, MemoryError):
            raise Runaway(self) from None

    def check(self) -> None:
        if not re.fullmatch(r"[a-z0-9][a-z0-9_-]{0,59}", self.name):
            raise BadRule(self, "needs a short name of small letters, digits and hyphens")
        if not self.pattern:
            raise BadRule(self, "has no pattern")
        for pattern in (self.pattern, self.within):
            self._check_pattern(pattern)
        groups = set(_compiled(self.pattern).groupindex)
        if self.kind == "capture":
            self._check_capture(groups)
        elif self.field or self.template or self.within:
            raise BadRule(self, "captures nothing, so it takes no field, template or within")
        if self.kind == "line_numbers" and "number" not in groups:
            raise BadRule(self, "needs a group named number")

    def _check_pattern(self, pattern: str) -> None:
        if len(pattern) > LONGEST_PATTERN:
            raise BadRule(self, f"has a pattern of more than {LONGEST_PATTERN:,} characters")
        if _UNSUPPORTED.search(pattern):
            raise BadRule(self, "uses recursion, a comment, or the flag x or r")
        # Compiling unrolls repeats, and has no time limit of its own.
        nested = [int(n or 1) + 1 for n in re.findall(r"(?<!\\)\)(?:\{(\d+)|\+)", pattern)]
        longest = max(map(int, re.findall(r"\{(\d+)", pattern)), default=1)
        if math.prod(nested) * max(longest, 1) > _LARGEST_EXPANSION:
            raise BadRule(self, "repeats too much to be compiled")
        try:
            _compiled(pattern)
        except (regex.error, ValueError, KeyError, OverflowError, RecursionError) as error:
            raise BadRule(self, f"has a pattern that is not valid: {error}") from None

    def _check_capture(self, groups: set[str]) -> None:
        if self.field not in FIELDS:
            raise BadRule(self, f"must capture one of {', '.join(FIELDS)}")
        wanted = {name for name, _ in PLACEHOLDER.findall(self.template)} or {"value"}
        if missing := wanted - groups:
            raise BadRule(self, f"needs a group named {min(missing)}")
        fixed = PLACEHOLDER.sub("", self.template)
        if self.template and (fixed == self.template or not re.fullmatch(r"[^\d{}]{0,12}", fixed)):
            raise BadRule(self, "has a template that supplies a value instead of arranging one")
        if re.search(r"\w", fixed) and not FIELDS[self.field].coded:
            raise BadRule(self, f"has a template that adds letters of its own to {self.field}")


class Profile(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    version: int
    description: str = ""
    rules: tuple[Rule, ...] = ()

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}"

    def of_kind(self, *kinds: str) -> list[Rule]:
        return [rule for rule in self.rules if rule.kind in kinds]

    def patched(self, patches: Iterable[Rule]) -> "Profile":
        """Returns a copy in which each patch replaces the rule of its name, or is added."""
        rules = {rule.name: rule for rule in (*self.rules, *patches)}
        return self.model_copy(update={"rules": tuple(rules.values())})


@cache
def shipped_profiles() -> dict[str, Profile]:
    paths = sorted((files(__package__) / "data").iterdir(), key=lambda path: path.name)
    profiles = [Profile.model_validate(tomllib.loads(path.read_text("utf-8"))) for path in paths]
    return {profile.name: profile for profile in profiles}


@lru_cache(maxsize=512)
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern, regex.MULTILINE)

"""Calendar quarters, and dates of which only the year may be known."""

from dataclasses import dataclass
from datetime import date
from typing import Self


@dataclass(frozen=True, order=True)
class Quarter:
    year: int
    number: int

    @classmethod
    def containing(cls, day: date) -> Self:
        return cls(day.year, (day.month + 2) // 3)

    @classmethod
    def from_label(cls, label: str) -> Self:
        """Read our own spelling, `1964Q2`. `values.parse_quarter` reads people's."""
        year, number = label.split("Q")
        return cls(int(year), int(number))

    @property
    def first_day(self) -> date:
        return date(self.year, 3 * self.number - 2, 1)

    def through(self, last: "Quarter") -> list["Quarter"]:
        return [self + step for step in range(last - self + 1)]

    def __add__(self, quarters: int) -> "Quarter":
        year, index = divmod(4 * self.year + self.number - 1 + quarters, 4)
        return Quarter(year, index + 1)

    def __sub__(self, other: "Quarter") -> int:
        return 4 * (self.year - other.year) + self.number - other.number

    def __str__(self) -> str:
        return f"{self.year}Q{self.number}"


@dataclass(frozen=True)
class LooseDate:
    """A day, or only a year. It prints as ISO 8601 either way: `1964-02-26`, `1964`."""

    year: int
    day: date | None = None

    @classmethod
    def on(cls, day: date) -> Self:
        return cls(day.year, day)

    @classmethod
    def from_iso(cls, text: str) -> Self | None:
        if not text:
            return None
        return cls(int(text)) if len(text) == 4 else cls.on(date.fromisoformat(text))

    def __str__(self) -> str:
        return self.day.isoformat() if self.day else str(self.year)

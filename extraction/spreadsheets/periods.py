"""Calendar quarters, and dates of which only the month or the year may be known."""

import calendar
from dataclasses import dataclass
from datetime import date
from typing import Self

NO_DAY = "-XX"
"""How ISO 8601 marks a day that is not known."""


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

    @classmethod
    def of_year(cls, year: int) -> list[Self]:
        return [cls(year, number) for number in range(1, 5)]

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
    """A day, or only a month or a year. It prints as ISO 8601: `1964-02-26`, `1964-02`, `1964`."""

    year: int
    day: date | None = None
    month: int | None = None
    """Set only if the month is known and the day is not."""

    @classmethod
    def on(cls, day: date) -> Self:
        return cls(day.year, day)

    @classmethod
    def from_iso(cls, text: str) -> Self | None:
        match [int(part) for part in text.removesuffix(NO_DAY).split("-") if part]:
            case [year, month, day]:
                return cls.on(date(year, month, day))
            case [year, month]:
                return cls(year, month=month)
            case [year]:
                return cls(year)
        return None

    @property
    def only_year(self) -> bool:
        return not (self.day or self.month)

    @property
    def first(self) -> date:
        return self.day or date(self.year, self.month or 1, 1)

    @property
    def last(self) -> date:
        month = self.month or 12
        return self.day or date(self.year, month, calendar.monthrange(self.year, month)[1])

    @property
    def reads_as_fiscal_year(self) -> bool:
        """Whether it is a month such as November 2010, which cannot be written `2010-11`."""
        return self.month == (self.year + 1) % 100

    @property
    def in_words(self) -> str:
        if self.only_year:
            return str(self.year)
        return f"{self.day.day if self.day else ''} {self.first:%B %Y}".strip()

    def __str__(self) -> str:
        if self.month:
            return f"{self.first:%Y-%m}{NO_DAY * self.reads_as_fiscal_year}"
        return self.day.isoformat() if self.day else str(self.year)

"""The reasons for which a mention is not evidence."""

from enum import StrEnum


class SetAside(StrEnum):
    """Why a mention is not evidence."""

    DOUBTFUL = "doubtful"
    RETROSPECTIVE = "retrospective"
    PROPOSAL = "proposal"
    NOT_FISCAL = "not_fiscal"
    OTHER_GOVERNMENT = "other_government"
    NO_CHANGE = "no_change"
    WELFARE = "welfare"
    TOTAL = "total"
    CONTENTS = "contents"
    OUTVOTED = "outvoted"
    NOT_FOUND = "not_found"
    FAULTY_PASSAGE = "faulty_passage"
    FAULTY_VALUE = "faulty_value"

    @property
    def label(self) -> str:
        return _LABELS[self]


_LABELS = {
    SetAside.DOUBTFUL: "doubtful",
    SetAside.RETROSPECTIVE: "retrospective",
    SetAside.PROPOSAL: "proposal",
    SetAside.NOT_FISCAL: "not fiscal",
    SetAside.OTHER_GOVERNMENT: "other government",
    SetAside.NO_CHANGE: "no change described",
    SetAside.WELFARE: "welfare payment",
    SetAside.TOTAL: "total of a package",
    SetAside.CONTENTS: "contents page",
    SetAside.OUTVOTED: "outvoted",
    SetAside.NOT_FOUND: "not found on the page",
    SetAside.FAULTY_PASSAGE: "faulty passage",
    SetAside.FAULTY_VALUE: "faulty name or number",
}


def is_claimed(reason: str | None) -> bool:
    """Whether a mention with this reason, or none, is put forward as an act, if only doubtfully."""
    return not reason or reason == SetAside.DOUBTFUL

"""Writes the numbers of list items, in the styles that HTML and Word both have."""

_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40,
    "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1,
}  # fmt: skip
_HIGHEST_IN_LETTERS = 3999


def numeral(number: int, style: str) -> str:
    """Returns a number in the style "a", "A", "i" or "I", or in digits for any other style."""
    if style not in ("a", "A", "i", "I") or not 0 < number <= _HIGHEST_IN_LETTERS:
        return str(number)
    text = ""
    if style in "aA":
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    else:
        for letters, value in _ROMAN.items():
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if style.isupper() else text


def whole_number(text: str | None, default: int) -> int:
    """Returns an attribute's value as a whole number, or `default` if it is not one."""
    return int(text) if text and text.isdecimal() and len(text) < 10 else default

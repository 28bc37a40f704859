"""Finds Tesseract's language data, and says how to install it if it is missing."""

import os
import platform
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from extraction.parsing.language import LANGUAGES, tesseract_name
from extraction.parsing.pages import Cause, ReadError

_LINUX_COMMANDS = {
    "debian": "sudo apt install tesseract-ocr-{name}",
    "ubuntu": "sudo apt install tesseract-ocr-{name}",
    "fedora": "sudo dnf install tesseract-langpack-{name}",
    "arch": "sudo pacman -S tesseract-data-{name}",
    "alpine": "sudo apk add tesseract-ocr-data-{name}",
}


def find_language_data(language: str) -> Path:
    """Returns the folder with a language's data. It is not cached, so a retry finds new data."""
    name = tesseract_name(language)
    for folder in _folders():
        if (folder / f"{name}.traineddata").is_file():
            return folder
    spoken = LANGUAGES.get(language, "English")
    raise ReadError(
        Cause.NO_LANGUAGE_DATA,
        f"OCR needs Tesseract's language data for {spoken}, which is not installed. "
        f"{install_advice(name)} Then retry the document.",
    )


def install_advice(name: str) -> str:
    system = platform.system()
    if system == "Darwin":
        return f"Run “brew install {'tesseract' if name == 'eng' else 'tesseract-lang'}”."
    if system == "Windows":
        if name == "eng":
            return "Run “winget install UB-Mannheim.TesseractOCR”."
        return (
            "Run “winget install --interactive UB-Mannheim.TesseractOCR” "
            "and tick the language under Additional language data."
        )
    for family in _linux_families():
        if command := _LINUX_COMMANDS.get(family):
            return f"Run “{command.format(name=name)}”."
    return f"Put the file {name}.traineddata in a folder and set TESSDATA_PREFIX to that folder."


def _linux_families() -> list[str]:
    try:
        release = platform.freedesktop_os_release()
    except OSError:
        return []
    return [release["ID"], *release.get("ID_LIKE", "").split()]


def _folders() -> Iterator[Path]:
    if chosen := os.environ.get("TESSDATA_PREFIX"):
        yield from (Path(chosen), Path(chosen, "tessdata"))
        return
    prefixes = [sys.prefix, "/usr", "/usr/local", "/opt/homebrew", "/opt/local"]
    if program := shutil.which("tesseract"):
        yield Path(program).parent / "tessdata"
        prefixes.append(str(Path(program).parent.parent))
    for prefix in prefixes:
        share = Path(prefix, "share")
        yield from sorted(share.glob("tesseract-ocr/*/tessdata"), reverse=True)
        yield from (share / "tessdata", share / "tesseract" / "tessdata")
    for variable, below in (("PROGRAMFILES", ""), ("LOCALAPPDATA", "Programs")):
        if folder := os.environ.get(variable):
            yield Path(folder, below, "Tesseract-OCR", "tessdata")

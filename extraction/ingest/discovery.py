"""Lists the files to import from uploads, folders, zips and PDF portfolios, even nested ones."""

import io
import shutil
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from django.core.files.uploadedfile import UploadedFile

from extraction.decoding import NARROW, decoded
from extraction.errors import Refused
from extraction.ingest import limits
from extraction.parsing.files import in_child
from extraction.parsing.pages import MB, ReadError

Opener = Callable[[], AbstractContextManager[IO[bytes]]]

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini"}
_PAGE_PARTS = "_files"
"""The suffix of the folder "x_files", in which a browser saves the images of "x.html"."""
_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError)


@dataclass(frozen=True)
class InputFile:
    """A file to import. One inside a zip can be opened only until the next file is yielded."""

    path: str
    """The path with its enclosing folders and zips. It is shown and matched, never written to."""
    size: int
    open: Opener
    """Opens the file. Raises `Refused` or `OSError` if it cannot be read."""
    chosen: bool = False
    """Whether the user named the file, as opposed to its being found in a folder or zip."""
    problem: str = ""
    """Why the file cannot be opened, if that is already known."""
    remark: str = ""
    """A message for the user about `path`. If it is set, there is no file to import."""

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name

    @property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def ending(self) -> str:
        return PurePosixPath(self.path).suffix.lower().removeprefix(".")


def tidy(path: str) -> str:
    """Returns a path in one form, whichever system wrote it, that any database can store."""
    try:
        text = decoded(path.encode("utf-8", "surrogateescape"), NARROW)
    except UnicodeError:
        text = path.encode(errors="replace").decode()
    text = "".join(c for c in text.replace("\\", "/") if unicodedata.category(c) != "Cc")
    parts = unicodedata.normalize("NFC", text).split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def on_disk(paths: Iterable[Path]) -> Iterator[InputFile]:
    for path in sorted(paths, key=lambda path: path.name.endswith(_PAGE_PARTS)):
        if path.is_dir():
            yield from _in_folder(path, tidy(path.resolve().name), set())
        else:
            yield _file(path, tidy(path.name), chosen=True)


def uploaded(files: Iterable[UploadedFile], paths: Sequence[str] = ()) -> Iterator[InputFile]:
    """Yields uploaded files. A browser sends bare names, so `paths` gives their folders."""
    for index, file in enumerate(files):
        path = tidy(paths[index] if index < len(paths) else "") or tidy(file.name or "")
        yield InputFile(path, file.size or 0, partial(_opened, file), chosen="/" not in path)


def _opened(file: UploadedFile) -> AbstractContextManager[IO[bytes]]:
    file.seek(0)
    return nullcontext(cast(IO[bytes], file.file))


def unpacked(sources: Iterable[InputFile]) -> Iterator[InputFile]:
    """Yields the files, with each zip and portfolio replaced by its contents."""
    saved_pages: set[str] = set()
    for given in sources:
        for source in _within(given, _Allowance(), depth=1):
            if source.ending in ("html", "htm"):
                saved_pages.add(source.path.rpartition(".")[0] + _PAGE_PARTS)
            folders = map(str, PurePosixPath(source.path).parents)
            if source.ending in ("pdf", "docx") or saved_pages.isdisjoint(folders):
                yield source
            elif source.ending in ("html", "htm", "txt", "md"):
                yield _remark(source.path, "was skipped, as a part of a saved web page.")


def _within(source: InputFile, allowance: "_Allowance", depth: int) -> Iterator[InputFile]:
    if _is_system_file(source.path):
        return
    if source.ending == "zip" and not source.problem:
        yield from _in_zip(source, allowance, depth)
    elif source.ending == "pdf" and not source.problem and source.size <= limits.FILE_BYTES:
        yield from _in_pdf(source, allowance, depth)
    else:
        yield source


def _remark(path: str, remark: str) -> InputFile:
    return InputFile(path, 0, io.BytesIO, remark=remark)


def _is_system_file(path: str) -> bool:
    parts = path.lower().split("/")
    return parts[-1].startswith((".", "~$")) or not _SYSTEM_FILES.isdisjoint(parts)


def _unavailable(path: str, problem: str) -> InputFile:
    def refuse() -> IO[bytes]:
        raise Refused(problem)

    return InputFile(path, 0, refuse, problem=problem)


def _file(path: Path, shown: str, *, chosen: bool = False) -> InputFile:
    if not path.is_file():
        problem = "This is not an ordinary file." if path.exists() else "There is no such file."
        return _unavailable(shown, problem)
    return InputFile(shown, path.stat().st_size, lambda: path.open("rb"), chosen)


def _in_folder(folder: Path, shown: str, seen: set[Path]) -> Iterator[InputFile]:
    seen.add(folder.resolve())
    try:
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        yield _unavailable(shown, f"The folder cannot be opened: {error.strerror}.")
        return
    for name in names:
        path, inner = folder / name, tidy(f"{shown}/{name}")
        if _is_system_file(name):
            continue
        if not path.is_dir():
            yield _file(path, inner)
        elif path.resolve() not in seen:
            yield from _in_folder(path, inner, seen)


@dataclass
class _Allowance:
    """The entries and bytes unpacked so far from one zip or portfolio and those inside it."""

    entries: int = 0
    size: int = 0

    def spend(self, *, entries: int = 0, size: int = 0, kind: str = "zip") -> None:
        self.entries += entries
        self.size += size
        if self.entries > limits.ZIP_ENTRIES:
            raise Refused(
                f"The {kind} holds more than the limit of {limits.ZIP_ENTRIES:,} files. "
                "Divide it into parts."
            )
        if self.size > limits.ZIP_BYTES:
            raise Refused(
                f"The {kind} unpacks to more than the limit of "
                f"{limits.ZIP_BYTES // MB:,} MB. Divide it into parts."
            )


class _CappedReads:
    """A zip file that refuses a read larger than `ZIP_LIST_BYTES`.

    zipfile loads the whole list of entries in one read, before they can be counted.
    """

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.seek, self.tell, self.seekable = file.seek, file.tell, file.seekable

    def read(self, size: int = -1, /) -> bytes:
        if size > limits.ZIP_LIST_BYTES:
            _Allowance().spend(entries=limits.ZIP_ENTRIES + 1)
        return self._file.read(size)


def _in_zip(source: InputFile, allowance: _Allowance, depth: int) -> Iterator[InputFile]:
    try:
        if depth > limits.ZIP_DEPTH:
            raise Refused(f"Zips lie more than {limits.ZIP_DEPTH} deep. Unpack the outer ones.")
        with _seekable(source, depth) as file, zipfile.ZipFile(_CappedReads(file)) as archive:
            members = archive.infolist()
            # zipfile yields no more than a member's declared size, so the sum can be trusted.
            allowance.spend(entries=len(members), size=sum(m.file_size for m in members))
            for member in sorted(members, key=_name_of):
                path = tidy(f"{source.path}/{_name_of(member)}")
                if member.filename.endswith(("/", "\\")):
                    continue
                inner = InputFile(path, member.file_size, partial(_open_member, archive, member))
                yield from _within(inner, allowance, depth + 1)
    except Refused as refusal:
        yield _unavailable(source.path, str(refusal))
    except _ZIP_ERRORS:
        yield _unavailable(source.path, "The zip is damaged, or is not a zip.")
    except OSError as error:
        yield _unavailable(source.path, f"The zip cannot be read: {error.strerror or error}.")


def _in_pdf(source: InputFile, allowance: _Allowance, depth: int) -> Iterator[InputFile]:
    """Yields a portfolio's files, and any other PDF as it is."""
    with ExitStack() as stack:
        try:
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
            path = _as_path(source, folder)
            (listed,) = in_child("pdf.portfolios:contents", path)
        except (Refused, ReadError, OSError):
            # Storing or reading it will fail too, and give the cause.
            listed = []
        if not listed:
            yield source
            return
        try:
            sizes = _unpack_portfolio(path, listed, folder, allowance, depth)
        except (Refused, ReadError) as refusal:
            yield _unavailable(source.path, str(refusal))
            return
        yield _remark(
            source.path, "is a PDF portfolio. Shockbook reads the files inside, not its cover."
        )
        for index, ((name, _), size) in enumerate(zip(listed, sizes, strict=True)):
            shown = tidy(f"{source.path}/{name}")
            if size is None:
                yield _unavailable(shown, "The file is damaged inside the portfolio.")
            else:
                yield from _within(_file(folder / str(index), shown), allowance, depth + 1)


def _unpack_portfolio(
    path: Path, listed: list[tuple[str, int]], folder: Path, allowance: _Allowance, depth: int
) -> list[int | None]:
    if depth > limits.ZIP_DEPTH:
        raise Refused(f"Portfolios and zips lie more than {limits.ZIP_DEPTH} deep.")
    room, declared = limits.ZIP_BYTES - allowance.size, sum(size for _, size in listed)
    allowance.spend(entries=len(listed), size=declared, kind="portfolio")
    sizes = list(in_child("pdf.portfolios:unpack", path, folder, limits.FILE_BYTES, room))
    allowance.spend(size=sum(filter(None, sizes)) - declared, kind="portfolio")
    return sizes


def _as_path(source: InputFile, folder: Path) -> Path:
    """Returns a path that a child process can open, copying the file to `folder` if it has none."""
    with source.open() as file:
        if isinstance(file, io.BufferedReader):
            return Path(file.name).resolve()
        with (folder / "whole").open("wb") as copy:
            shutil.copyfileobj(file, copy)
    return folder / "whole"


@contextmanager
def _seekable(source: InputFile, depth: int) -> Iterator[IO[bytes]]:
    """Opens a zip. An inner one is copied out, as each seek would decompress it again."""
    with source.open() as file:
        if depth == 1:
            yield file
        else:
            with tempfile.TemporaryFile() as copy:
                shutil.copyfileobj(file, copy)
                yield copy


@contextmanager
def _open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    if member.flag_bits & _ENCRYPTED:
        raise Refused("The zip is protected by a password. Unpack it, and import the folder.")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        # zipfile unpacks the other methods with no bound on memory, or not at all.
        raise Refused("The zip uses an unusual compression. Unpack it, and import the folder.")
    try:
        with archive.open(member) as file:
            yield file
    except _ZIP_ERRORS as error:
        raise Refused("The file is damaged inside the zip.") from error


def _name_of(member: zipfile.ZipInfo) -> str:
    """Returns a member's name, trying UTF-8 first: macOS uses it without setting the flag."""
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):
            return member.filename.encode("cp437").decode()
    return member.filename

"""The files inside files and folders. Archives are read in place: no path in one is ever used."""

import gzip
import io
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, Any, BinaryIO, cast

from workspace.errors import InputError
from workspace.text import DAMAGED_TEXT, encoding_of
from workspace.wording import gettext as _

if TYPE_CHECKING:
    from zipfile import ZipFile

MAX_DOCUMENT_BYTES = 256 * 2**20
MAX_UNPACKED_BYTES = 16 * 2**30
# Text packs 3 to 10 times. Up to MAX_DOCUMENT_BYTES, any ratio is allowed.
MAX_PACKING_RATIO = 100
MAX_ARCHIVE_FILES = 20_000
MAX_ARCHIVE_DEPTH = 3

HEAD_BYTES = 2**16
_ENCODING_SAMPLE_BYTES = 2**24
# Parts that make a zip file one document or workbook.
_PACKAGE_PARTS = {
    "word/document.xml": "docx",
    "xl/workbook.xml": "table",
    "xl/workbook.bin": "table",
    "content.xml": "opendocument",
    "ppt/presentation.xml": "slides",
}


@dataclass
class Source:
    """One file, to be read once from its start."""

    name: str
    stream: BinaryIO
    head: bytes
    package: str | None = None  # a value of _PACKAGE_PARTS

    @property
    def suffix(self) -> str:
        return PurePosixPath(self.name.lower().removesuffix(".gz")).suffix

    def read(self) -> bytes:
        data = self.stream.read(MAX_DOCUMENT_BYTES + 1)
        if len(data) > MAX_DOCUMENT_BYTES:
            limit = MAX_DOCUMENT_BYTES // 2**20
            raise InputError(
                _("a document may be at most {limit} MB: split it", limit=limit), self.name
            )
        return data

    @contextmanager
    def text(self, code_page: str | None) -> Iterator[IO[str]]:
        """The file as text, for formats that are read a part at a time."""
        start = self.stream.read(_ENCODING_SAMPLE_BYTES)
        encoding = encoding_of(start, self.name, code_page)
        stream = io.BufferedReader(_Replayed(start, self.stream))
        try:
            yield io.TextIOWrapper(stream, "utf-8" if encoding == "ascii" else encoding)
        except UnicodeDecodeError:
            raise InputError(_(DAMAGED_TEXT), self.name) from None


def list_files(paths: Sequence[Path]) -> list[tuple[Path, str]]:
    """Each file with the name that it is known by: its path below the folder that was given."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append((path, path.name))
            continue
        names = {file: file.relative_to(path).as_posix() for file in sorted(path.rglob("*"))}
        found = [(file, name) for file, name in names.items() if file.is_file() and _counts(name)]
        if not found:
            raise InputError(_("this folder holds no files"), str(path))
        files += found
    return files


def _counts(name: str) -> bool:
    """False for what systems and editors leave beside a user's files."""
    parts = PurePosixPath(name).parts
    return not any(
        (part.startswith((".", "~$")) and part != "..")
        or part in ("__MACOSX", "Thumbs.db", "desktop.ini")
        for part in parts
    )


class Unpacker:
    """Opens one file and any archives in it, within one allowance of bytes and files."""

    def __init__(self, packed_bytes: int, leave_out: Callable[[InputError], None]) -> None:
        self.limit = min(
            MAX_UNPACKED_BYTES, max(MAX_DOCUMENT_BYTES, MAX_PACKING_RATIO * packed_bytes)
        )
        self.leave_out = leave_out
        self.bytes = self.files = 0
        self.is_archive = False

    def sources(self, stream: BinaryIO, name: str, depth: int = 0) -> Iterator[Source]:
        try:
            head = stream.read(HEAD_BYTES)
            if stream.seekable():
                stream.seek(0)
            else:
                stream = cast(BinaryIO, io.BufferedReader(_Replayed(head, stream)))
            is_gzip, is_zip = head.startswith(b"\x1f\x8b"), head.startswith((b"PK\3\4", b"PK\5\6"))
            if not is_gzip and not is_zip:
                yield Source(name, stream, head)
            elif depth > MAX_ARCHIVE_DEPTH:
                raise InputError(
                    _("archives may be nested {most} deep", most=MAX_ARCHIVE_DEPTH), name
                )
            elif is_gzip:
                unpacked = _Unpacking(gzip.GzipFile(fileobj=stream), name, self._spend)
                yield from self.sources(
                    cast(BinaryIO, io.BufferedReader(unpacked)), name, depth + 1
                )
            else:
                yield from self._zip(Source(name, stream, head), depth)
        except InputError as error:
            self.leave_out(error)

    def _zip(self, source: Source, depth: int) -> Iterator[Source]:
        import zipfile

        if not source.stream.seekable():
            source.stream = io.BytesIO(source.read())
        try:
            archive = zipfile.ZipFile(source.stream)
        except (zipfile.BadZipFile, NotImplementedError, ValueError):
            raise InputError(_("this zip or Office file is damaged"), source.name) from None
        members = archive.infolist()
        self.files += len(members)
        if self.files > MAX_ARCHIVE_FILES:
            raise InputError(
                _("an archive may hold {most:,} files", most=MAX_ARCHIVE_FILES), source.name
            )
        self._spend(sum(member.file_size for member in members), source.name)
        names = set(archive.namelist())
        if names & {"[Content_Types].xml", "mimetype"} and (parts := names & set(_PACKAGE_PARTS)):
            source.package = _PACKAGE_PARTS[min(parts)]
            source.stream.seek(0)
            yield source
            return
        self.is_archive = True
        wanted = sorted(name for name in names if not name.endswith("/") and _counts(name))
        if not wanted:
            raise InputError(_("this archive holds no files"), source.name)
        for member in wanted:
            name = f"{source.name}/{member}"
            try:
                stream = open_member(archive, member, name)
            except InputError as error:
                self.leave_out(error)
            else:
                yield from self.sources(stream, name, depth + 1)

    def _spend(self, size: int, name: str) -> None:
        self.bytes += size
        if self.bytes > self.limit:
            raise InputError(
                _(
                    "this unpacks to more than {limit:,} MB, the limit for its size",
                    limit=self.limit // 2**20,
                ),
                name,
            )


def open_member(archive: "ZipFile", member: str, name: str) -> BinaryIO:
    """A file in a zip. `zipfile` never yields more bytes than the size that the zip declares."""
    from zipfile import BadZipFile

    try:
        stream = archive.open(member)
    except (BadZipFile, NotImplementedError, OSError, ValueError) as error:
        raise InputError(_("this cannot be unpacked ({error})", error=error), name) from None
    except RuntimeError:
        raise InputError(_("this is locked with a password"), name) from None
    return cast(BinaryIO, io.BufferedReader(_Unpacking(stream, name)))


class _Replayed(io.RawIOBase):
    """A stream with the bytes already taken from it put back in front."""

    def __init__(self, start: bytes, rest: BinaryIO) -> None:
        self.start, self.rest = io.BytesIO(start), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        return self.start.readinto(buffer) or cast(io.BufferedIOBase, self.rest).readinto(buffer)


class _Unpacking(io.RawIOBase):
    """A decompressing stream whose bytes are counted and whose faults are the user's to see."""

    def __init__(
        self, stream: Any, name: str, spend: Callable[[int, str], None] | None = None
    ) -> None:
        self.stream, self.label, self.spend = stream, name, spend

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        from lzma import LZMAError
        from zipfile import BadZipFile

        try:
            size: int = self.stream.readinto(buffer)
        except (OSError, EOFError, zlib.error, BadZipFile, LZMAError):
            raise InputError(_("this archive is damaged or cut short"), self.label) from None
        if self.spend:
            self.spend(size, self.label)
        return size

"""List the files in a folder or a zip. Zips are read in memory, so no entry lands anywhere."""

import io
import os
import struct
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from bayesnotes.course.common import ledger
from bayesnotes.datasets.decoding import decode

MAX_FILE_BYTES = 50 * 2**20
MAX_ZIP_BYTES = 2 * 2**30
MAX_ZIP_ENTRIES = 20_000
MAX_INNER_ZIP_BYTES = 200 * 2**20

_MAX_DEPTH = 3
_LITTER = {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git", ".venv", ".virtual_documents"}
_LITTER |= {".DS_Store", "Thumbs.db", "desktop.ini", ledger.RECORD}
_UTF8_NAME = 0x800
_UNICODE_PATH = 0x7075  # the tag of an extra field, in section 4.6.9 of the zip specification
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError)


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    content: bytes = b""
    fault: str = ""


def list_files(submissions: Path, skip: Collection[Path] = ()) -> Iterator[File]:
    """Every file, one at a time, including those in zips inside."""
    if submissions.is_dir():
        return _in_folder(submissions, {path.resolve() for path in skip})
    if not submissions.exists():
        raise ValueError(f"there is no folder or zip {submissions}")
    if submissions.suffix.lower() == ".ipynb":
        return _read(PurePosixPath(printable(submissions.name)), partial(_open, submissions))
    try:
        archive = _open_zip(submissions, _Allowance(MAX_ZIP_BYTES))
    except _ZIP_FAULTS as error:
        raise ValueError(f"{submissions} cannot be read as a zip: {error}") from error
    return _in_zip(archive, PurePosixPath(), None)


@dataclass
class _Allowance:
    """What a zip may still unpack to. The zips inside one student's zip share it."""

    size: int
    entries: int = MAX_ZIP_ENTRIES


def _in_folder(folder: Path, skip: set[Path]) -> Iterator[File]:
    for parent, folders, files in os.walk(folder):
        entries = [Path(parent, name) for name in sorted(folders + files)]
        wanted = [each for each in entries if each.resolve() not in skip]
        folders[:] = []
        for entry in wanted:
            path = PurePosixPath(printable(entry.relative_to(folder).as_posix()))
            if _is_litter(path):
                continue
            if entry.is_symlink() or not (entry.is_file() or entry.is_dir()):
                # A link could point at the solutions, or at somebody else's work.
                yield File(path, fault="a link or special file, which is not followed")
            elif entry.is_dir():
                folders.append(entry.name)
            else:
                yield from _read(path, partial(_open, entry))


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _open_zip(file: Path | IO[bytes], allowance: _Allowance) -> zipfile.ZipFile:
    archive = zipfile.ZipFile(file)
    size = sum(entry.file_size for entry in archive.infolist())
    if size > allowance.size or len(archive.infolist()) > allowance.entries:
        archive.close()
        raise ValueError(
            f"it is too large ({size / 2**20:,.0f} MB in {len(archive.infolist()):,} files when "
            f"unpacked; the limit is {allowance.size / 2**20:,.0f} MB in {allowance.entries:,})"
        )
    allowance.size -= size
    allowance.entries -= len(archive.infolist())
    return archive


def _in_zip(
    archive: zipfile.ZipFile, parent: PurePosixPath, allowance: _Allowance | None
) -> Iterator[File]:
    with archive:
        for entry, name in sorted(zip(archive.infolist(), _names(archive)), key=lambda e: e[1]):
            inner = PurePosixPath(printable(name.replace("\\", "/")))
            path = parent / str(inner).lstrip("/")
            if name.endswith(("/", "\\")) or _is_litter(inner):
                continue
            if inner.is_absolute() or ".." in inner.parts:
                yield File(path, fault="its path points outside the zip")
            elif entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                # Python unpacks the other methods with no bound on memory.
                yield File(path, fault="packed by an unusual method; zip it again in the plain way")
            else:
                yield from _read(path, partial(archive.open, entry), allowance)


def _names(archive: zipfile.ZipFile) -> list[str]:
    """Windows and macOS write names in their own encoding, and do not say which."""
    entries = archive.infolist()
    names = {entry: _unicode_name(entry) for entry in entries}
    unknown = [entry for entry in entries if names[entry] is None]
    raw = b"\n".join(each.orig_filename.encode("cp437").replace(b"\n", b"?") for each in unknown)
    try:
        text = decode(raw, candidates=("utf-8", "cp866", "gb18030"), others=())
    except ValueError:
        text = raw.decode(errors="replace")  # the ids in the names can still be read
    names |= zip(unknown, text.split("\n"))
    return [names[entry] or "?" for entry in entries]


def _unicode_name(entry: zipfile.ZipInfo) -> str | None:
    """WinRAR puts it in an extra field, which zipfile reads only from Python 3.12 on."""
    if entry.flag_bits & _UTF8_NAME:
        return entry.filename
    extra = io.BytesIO(entry.extra)
    while len(header := extra.read(4)) == 4:
        tag, size = struct.unpack("<HH", header)
        field = extra.read(size)
        if tag == _UNICODE_PATH:
            return field[5:].decode(errors="replace")  # after a version and a checksum
    return None


def _read(
    path: PurePosixPath, open_file: Callable[[], IO[bytes]], allowance: _Allowance | None = None
) -> Iterator[File]:
    is_zip = path.suffix.lower() == ".zip"
    limit = MAX_INNER_ZIP_BYTES if is_zip else MAX_FILE_BYTES
    try:
        with open_file() as stream:
            content = stream.read(limit + 1)
        if len(content) > limit:
            raise ValueError(f"it is too large (over {limit // 2**20} MB)")
        if not is_zip:
            yield File(path, content)
        elif sum(part.lower().endswith(".zip") for part in path.parts) > _MAX_DEPTH:
            raise ValueError("it is inside too many other zips")
        else:
            allowance = allowance or _Allowance(MAX_INNER_ZIP_BYTES)
            yield from _in_zip(_open_zip(io.BytesIO(content), allowance), path, allowance)
    except _ZIP_FAULTS as error:
        yield File(path, fault=f"cannot be read: {printable(str(error))[:200]}")


def _is_litter(path: PurePosixPath) -> bool:
    return path.name.startswith("._") or not _LITTER.isdisjoint(path.parts)


def printable(name: str) -> str:
    name = unicodedata.normalize("NFC", name)  # macOS writes й as two characters
    return "".join(each if each.isprintable() or each in "\xa0\u3000" else "?" for each in name)

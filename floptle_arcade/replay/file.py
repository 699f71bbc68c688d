"""A recording's file: gzip round lines of JSON. docs/contributing/formats.md has the layout."""

from __future__ import annotations

import contextlib
import gzip
import json
import shutil
import tempfile
import threading
import zlib
from collections import deque
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Any, NamedTuple, get_args

from floptle_arcade.errors import log
from floptle_arcade.replay.steps import Defaults, MapInUse, NeedsWindow, ProfileFile, Step, Text, step_from

VERSION = 2

_FORMAT = "floptle-arcade recording"
_GZIP = 31
_MOST_BYTES, _MOST_UNPACKED, _LONGEST_LINE, _LONGEST_TEXT = 2**27, 2**30, 2**20, 2**22
_STEPS_A_LINE, _PIECE = 4000, 50_000
_WITH_TEXT = (Defaults, MapInUse, ProfileFile)
_PLAIN = {kind: (kind.__name__,) for kind in get_args(Step) if kind not in _WITH_TEXT}


class Header(NamedTuple):
    seed: int | None = None  # None if the recording began after the game did
    hash_seed: int | None = None
    arguments: int | None = None  # their sum
    readings: tuple[tuple[int, int], ...] = ()  # at the start


class Unsettled:
    """Keeps the place of steps that cannot be written yet."""

    steps: list[Step] | None = None


class RecordingWriter:
    """`add` only queues a step. `flush` may be called from another thread."""

    def __init__(self, path: Path, header: Header) -> None:
        self.path = path
        self.waiting: deque[Step | Unsettled] = deque()
        self.add = self.waiting.append
        self._file = path.open("wb")
        self._packer = zlib.compressobj(6, wbits=_GZIP)
        self._lock = threading.RLock()
        self._unpacked = 0
        self._write(json.dumps({"format": _FORMAT, "version": VERSION, **header._asdict()}).encode())

    def flush(self) -> None:
        with self._lock:
            waiting, rows = self.waiting, list[tuple[Any, ...]]()
            for _ in range(len(waiting)):
                first: Any = waiting[0]
                if name := _PLAIN.get(type(first)):
                    rows.append(name + first)
                elif isinstance(first, Unsettled):
                    if first.steps is None:
                        break
                    rows += [(type(step).__name__, *step) for step in first.steps]
                else:
                    rows += [("Text", first.text[at : at + _PIECE]) for at in range(0, len(first.text), _PIECE)]
                    rows.append((type(first).__name__, *first._replace(text="")))
                waiting.popleft()
            for start in range(0, len(rows), _STEPS_A_LINE):
                self._write_rows(rows[start : start + _STEPS_A_LINE])

    def copy_to(self, path: Path) -> None:
        """A whole file, of what there is so far."""
        with self._lock:
            self.flush()
            shutil.copyfile(self.path, path)
            if not self._file.closed:
                with path.open("ab") as copy:
                    copy.write(self._packer.copy().flush())

    def close(self) -> None:
        with self._lock:
            self.flush()
            self._put(self._packer.flush() if not self._file.closed else b"")
            self._file.close()

    def _write_rows(self, rows: list[tuple[Any, ...]]) -> None:
        line = json.dumps(rows, separators=(",", ":"), default=_plain, check_circular=False).encode()
        if len(line) > _LONGEST_LINE - 16 and len(rows) > 1:
            self._write_rows(rows[: len(rows) // 2])
            self._write_rows(rows[len(rows) // 2 :])
        else:
            self._write(b"%08x %s" % (zlib.crc32(line), line))

    def _write(self, line: bytes) -> None:
        if self._file.closed:
            return
        self._unpacked += len(line) + 1
        if self._unpacked > _MOST_UNPACKED or self._file.tell() > _MOST_BYTES - 2 * _LONGEST_LINE:
            self._give_up("it is as long as a recording can be")
        else:
            self._put(self._packer.compress(line + b"\n") + self._packer.flush(zlib.Z_SYNC_FLUSH))

    def _put(self, data: bytes) -> None:
        try:
            if data:
                self._file.write(data)
                self._file.flush()
        except OSError as error:
            self._give_up(error.strerror or str(error))

    def _give_up(self, reason: str) -> None:
        log.warning("The recording %s ends here: %s. The game goes on.", self.path, reason)
        with contextlib.suppress(OSError):
            self._file.close()


def _plain(value: object) -> object:
    """Of what JSON lacks, only a control's name is kept."""
    return value.value if isinstance(value, Enum) else None


class RecordingReader:
    """Making one checks the whole file, a line at a time. ValueError says what is wrong with it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_cut_off = False
        if path.stat().st_size > _MOST_BYTES:
            raise ValueError(f"{path} is too large. A recording is at most {_MOST_BYTES >> 20} MB.")
        lines = self._lines()
        self.header = self._read_header(lines)
        self.window_needed_for: str | None = None
        self.has_readings = False
        for line in map(self._checked, lines):
            self.has_readings |= b'["Reading",' in line
            if b'["NeedsWindow",' in line and not self.window_needed_for:
                needs = (step.why for step in self._steps_of(line) if isinstance(step, NeedsWindow))
                self.window_needed_for = next(needs, None)

    def steps(self) -> Iterator[Step]:
        lines, text = self._lines(), ""
        next(lines)
        for line in lines:
            for step in self._steps_of(self._checked(line)):
                if isinstance(step, Text):
                    if len(text := text + step.piece) > _LONGEST_TEXT:
                        raise self.damaged("it has a map that is too large")
                else:
                    yield step._replace(text=text) if isinstance(step, _WITH_TEXT) else step
                    text = ""

    def damaged(self, how: object) -> ValueError:
        return ValueError(f"{self.path} is damaged: {str(how).rstrip('.')}. Ask for the file again.")

    def _read_header(self, lines: Iterator[bytes]) -> Header:
        try:
            header = json.loads(next(lines)[:1000])
            version = header["version"]
            is_ours = header["format"] == _FORMAT and type(version) is int and version > 0
        except (StopIteration, ValueError, KeyError, TypeError, RecursionError):
            is_ours = False
        if not is_ours:
            raise ValueError(f"{self.path} is not a recording. `floptle-arcade record game.py` makes one.")
        if version > VERSION:
            raise ValueError(
                f"{self.path} is a recording of version {version}, and this floptle-arcade reads up to {VERSION}. "
                "Upgrade floptle-arcade to replay it."
            )
        try:
            seed, hash_seed, arguments = (_whole(header.get(name)) for name in Header._fields[:3])
            readings = tuple((int(source), int(value) % 2**48) for source, value in header.get("readings", ()))
        except (ValueError, TypeError, OverflowError):
            raise self.damaged("its first line has a reading that is no number") from None
        return Header(seed, hash_seed and hash_seed % 2**32, arguments, readings)

    def _checked(self, line: bytes) -> bytes:
        if line[:9] != b"%08x " % zlib.crc32(line[9:]):
            raise self.damaged("a line fails its check")
        return line[9:]

    def _steps_of(self, line: bytes) -> list[Step]:
        try:
            return [step_from(row) for row in json.loads(line)]
        except (ValueError, TypeError, RecursionError):
            raise self.damaged("it has a step that we do not know") from None

    def _lines(self) -> Iterator[bytes]:
        """A line that was cut off is left out."""
        unpacker, rest, total = zlib.decompressobj(_GZIP), b"", 0
        with self.path.open("rb") as file:
            while not unpacker.eof:
                packed = unpacker.unconsumed_tail or file.read(2**12)
                try:
                    data = unpacker.decompress(packed, _LONGEST_LINE)
                except zlib.error:
                    raise self.damaged("it cannot be unpacked") from None
                if not (packed or data):
                    break
                *lines, rest = (rest + data).split(b"\n")
                total += len(data)
                if total > _MOST_UNPACKED or any(len(line) > _LONGEST_LINE for line in (*lines, rest)):
                    raise ValueError(f"{self.path} unpacks to more than a recording can hold.")
                yield from lines
        self.is_cut_off = not unpacker.eof


def _whole(value: object) -> int | None:
    return value if type(value) is int else None


def _is_recording(path: Path) -> bool:
    """By its first line alone."""
    try:
        with gzip.open(path) as file:
            return _FORMAT.encode() in file.read(40)
    except (OSError, EOFError, zlib.error):
        return False


def check_output(path: Path) -> None:
    if not path.parent.is_dir():
        raise FileNotFoundError(f"There is no folder {path.parent} to put the recording in.")
    if path.exists() and (path.is_dir() or (path.stat().st_size and not _is_recording(path))):
        raise FileExistsError(f"{path} is not a recording, so it is left as it is. Choose another name.")
    tempfile.TemporaryFile(dir=path.parent).close()

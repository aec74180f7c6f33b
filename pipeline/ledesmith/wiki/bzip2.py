"""Decompressing any byte range of a bzip2 file, single-stream or multistream, with no index.

Blocks are independent, and each opens with a 48-bit mark at any bit offset. So a shard finds the
marks in its range and wraps each block as a stream of its own, whose checksum is the block's.
"""

import bz2
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from ledesmith.errors import UserError

_BLOCK, _STREAM_END = 0x314159265359, 0x177245385090
_WINDOW = 1 << 21
_OVERLAP = 24  # bytes needed after a mark's start to check it
_MAX_BLOCK_BITS = 8 << 21


class Block(NamedTuple):
    offset: int  # of the byte that holds its first bit
    stream: bytes


def _bits(data: bytes, start: int, count: int) -> int:
    end = start + count
    value = int.from_bytes(data[start // 8 : (end + 7) // 8])
    return (value >> (-end % 8)) & ((1 << count) - 1)


def _read_bits(file: IO[bytes], start: int, count: int) -> int:
    file.seek(start // 8)
    return _bits(file.read(count // 8 + 2), start % 8, count)


def _block_marks(file: IO[bytes], offset: int) -> Iterator[int]:
    """The bit position of every block that starts at or after the byte `offset`."""
    while True:
        file.seek(offset)
        data = file.read(_WINDOW + _OVERLAP)
        if not data:
            return
        marks = []
        for shift in range(8):
            whole_bytes = (_BLOCK << (8 - shift)).to_bytes(7)[1:6]
            found = data.find(whole_bytes, 1)
            while 0 < found <= _WINDOW:
                bit = (found - 1) * 8 + shift
                # The mark turns up by chance once in 35 TB; the header's next field must fit too.
                if _bits(data, bit, 48) == _BLOCK and _bits(data, bit + 80, 25) <= 900_000:
                    marks.append(offset * 8 + bit)
                found = data.find(whole_bytes, found + 1)
        yield from sorted(marks)
        offset += _WINDOW


def _stream_end(file: IO[bytes], byte: int) -> int | None:
    """The bit position of the end mark of a stream that stops just before `byte`."""
    for padding in range(8):
        start = byte * 8 - padding - 80
        if start >= 32 and _read_bits(file, start, 48) == _STREAM_END:
            # An empty stream is a header and an end mark; the data ended before it.
            if start > 32 and _read_bits(file, start - 32, 24) == int.from_bytes(b"BZh"):
                return _stream_end(file, start // 8 - 4)
            return start
    return None


def _damaged(path: Path, offset: int) -> UserError:
    return UserError(f"{path}: damaged bzip2 data in the block at byte {offset:,}; fetch it again")


def blocks(path: Path, offset: int) -> Iterator[Block]:
    size = path.stat().st_size
    with path.open("rb") as file:
        last_end = _stream_end(file, size)
        if last_end is None:
            raise UserError(f"{path}: cut short at byte {size:,}; fetch it again")
        marks = _block_marks(file, offset)
        start = next(marks, None)
        if offset == 0 and start != 32 and last_end != 32:
            raise _damaged(path, 4)
        while start is not None:
            following = next(marks, None)
            if following is None:
                end = last_end
            else:
                end = (following % 8 == 0 and _stream_end(file, following // 8 - 4)) or following
            if not 80 < end - start < _MAX_BLOCK_BITS:
                raise _damaged(path, start // 8)
            yield Block(start // 8, _as_stream(file, start, end - start))
            start = following


def _as_stream(file: IO[bytes], start: int, count: int) -> bytes:
    padding = -(count + 80) % 8
    trailer = _STREAM_END << 32 | _read_bits(file, start + 48, 32)
    value = (_read_bits(file, start, count) << 80 | trailer) << padding
    return b"BZh9" + value.to_bytes((count + 80 + padding) // 8)


def decompress(path: Path, batch: list[Block]) -> bytes:
    """lbzip2 gives the same bytes faster, where it is installed. It cannot place a fault."""
    if len(batch) > 1 and (program := shutil.which("lbzip2")):
        # With a pipe at both ends, Python would move the data 4 KB at a time.
        with tempfile.TemporaryFile() as streams:
            streams.writelines(block.stream for block in batch)
            streams.seek(0)
            done = subprocess.run(
                [program, "-dn1"], stdin=streams, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
            )
        if done.returncode == 0:
            return done.stdout
    parts = []
    for block in batch:
        try:
            parts.append(bz2.decompress(block.stream))
        except (OSError, ValueError, EOFError):
            raise _damaged(path, block.offset) from None
    return b"".join(parts)


def read_range(path: Path, start: int, end: int) -> Iterator[tuple[int, bytes]]:
    """The offset and contents of the blocks from `start` on, with a break at `end`."""
    remaining = blocks(path, start)
    while batch := list(islice(remaining, 16)):
        inside = [block for block in batch if block.offset < end]
        if inside:
            yield inside[0].offset, decompress(path, inside)
        for block in batch[len(inside) :]:
            yield block.offset, decompress(path, [block])

"""Columns of byte strings on disk, written a row at a time and read many rows at once."""

from array import array
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pyarrow as pa


@contextmanager
def writing(folder: Path, names: Sequence[str]) -> Iterator[Callable[..., None]]:
    """Yields a function that takes a value for each column."""
    with ExitStack() as stack:
        files = [
            [
                stack.enter_context((folder / f"{name}.{part}").open("wb"))
                for part in ("ends", "bytes")
            ]
            for name in names
        ]

        def add(*values: bytes) -> None:
            for (ends, data), value in zip(files, values, strict=True):
                data.write(value)
                ends.write(array("q", [data.tell()]))

        add(*[bytes(8)] * len(names))  # where the first row starts: an empty file cannot be mapped
        yield add


def read(folder: Path, name: str) -> pa.LargeBinaryArray:
    ends, data = (
        pa.memory_map(str(folder / f"{name}.{part}")).read_buffer() for part in ("ends", "bytes")
    )
    return pa.Array.from_buffers(pa.large_binary(), ends.size // 8 - 1, [None, ends, data])

"""Progress bars that show on a terminal and stay out of logs."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")


def progress(items: Iterable[T], what: str, total: int | None = None, done: int = 0) -> Iterable[T]:
    return tqdm(items, desc=what, total=total, initial=done, disable=None, leave=False)

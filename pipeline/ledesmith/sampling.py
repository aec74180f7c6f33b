"""Drawing from a stream of any length in bounded memory."""

import random
from collections.abc import Iterable
from typing import Generic, TypeVar

T = TypeVar("T")


class Reservoir(Generic[T]):
    """A uniform, seeded sample of what was added: all of it, if `size` is None."""

    def __init__(self, size: int | None, seed: int = 0) -> None:
        self._size, self._random = size, random.Random(seed)
        self._items: list[T] = []
        self._seen = 0

    def add(self, item: T) -> None:
        self._seen += 1
        if self._size is None or len(self._items) < self._size:
            self._items.append(item)
        elif (slot := self._random.randrange(self._seen)) < self._size:
            self._items[slot] = item

    def sample(self) -> list[T]:
        return self._random.sample(self._items, len(self._items))


def sample(items: Iterable[T], size: int | None, seed: int = 0) -> list[T]:
    reservoir = Reservoir[T](size, seed)
    for item in items:
        reservoir.add(item)
    return reservoir.sample()

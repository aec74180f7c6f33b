"""Keeping a library from importing the slow extras that it would use if it found them."""

import sys
import threading
from importlib.abc import MetaPathFinder
from typing import Self


class Hidden(MetaPathFinder):
    """Within this context, its thread finds no module of these packages that it has yet to load."""

    def __init__(self, *packages: str) -> None:
        self._packages = packages

    def find_spec(self, fullname: str, *_: object, **__: object) -> None:
        if fullname.partition(".")[0] in self._packages and threading.get_ident() == self._thread:
            raise ModuleNotFoundError(fullname)

    def __enter__(self) -> Self:
        self._thread = threading.get_ident()
        sys.meta_path.insert(0, self)
        return self

    def __exit__(self, *_: object) -> None:
        sys.meta_path.remove(self)

"""Replies on disk, a JSON file each, so that a killed or repeated run pays for nothing twice."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from filelock import FileLock

from ledesmith.backends.chat import Reply
from ledesmith.errors import UserError
from ledesmith.io.files import read_json, write_json


class ReplyCache:
    """`asked` is anything in JSON that settles a reply. With no folder, nothing is kept."""

    def __init__(self, folder: str | Path | None) -> None:
        self._folder = Path(folder).expanduser() if folder else None

    def _path(self, asked: Any) -> Path:
        assert self._folder
        digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest[2:32]}.json"

    @contextmanager
    def claimed(self, asked: Any) -> Iterator[None]:
        """Keep other threads and jobs from asking the same at the same time."""
        if not self._folder:
            yield
            return
        lock = FileLock(self._path(asked).with_suffix(".lock"))
        try:
            self._folder.mkdir(0o700, parents=True, exist_ok=True)  # replies tell of the sources
            lock.acquire()
        except OSError as error:
            raise UserError(
                f"{self._folder}: replies cannot be kept there ({error.strerror}); set `cache` to "
                "another folder, or to null"
            ) from None
        try:
            yield
        finally:
            lock.release()

    def get(self, asked: Any) -> Reply | None:
        """Return the reply that was kept, unless it is missing or damaged."""
        try:
            return Reply(**read_json(self._path(asked))) if self._folder else None
        except (OSError, ValueError, TypeError):
            return None

    def put(self, asked: Any, reply: Reply) -> Reply:
        """Keep a reply that has been claimed, and return it. An empty one is worth asking again."""
        if self._folder and (reply.text.strip() or reply.is_cut_off):
            write_json(self._path(asked), asdict(reply))
        return reply

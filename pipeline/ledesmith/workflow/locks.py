"""Who may work in a folder. The system frees these locks however their holder dies."""

import fcntl
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ledesmith.errors import UserError

log = logging.getLogger(__name__)

_JOBS = Path("work/jobs.lock")  # every running job shares it
_DYING_SECONDS = 3.0  # for the jobs of a run that was killed a moment ago


@contextmanager
def _flock(mode: int) -> Iterator[None]:
    _JOBS.parent.mkdir(exist_ok=True)
    with _JOBS.open("a+") as file:
        try:
            fcntl.flock(file, mode)
        except BlockingIOError:
            raise
        except OSError as error:
            raise UserError(
                f"{_JOBS}: cannot be locked ({error.strerror}); run in a folder whose file system "
                "has locks (Lustre needs the mount option `flock`)"
            ) from None
        yield


def claim_folder() -> FileLock:
    """The run's lock, which lasts as long as the object does."""
    lock = FileLock("work/run.lock", thread_local=False)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise UserError(
            f"another run is at work in {Path.cwd()}; wait for it, or stop it"
        ) from None
    deadline = time.monotonic() + _DYING_SECONDS
    while time.monotonic() < deadline:
        try:
            with _flock(fcntl.LOCK_EX | fcntl.LOCK_NB):
                return lock
        except BlockingIOError:
            time.sleep(0.1)
    raise UserError(
        f"a job of an earlier run is still at work in {Path.cwd()}; wait for it, or stop it "
        "(look for ledesmith.workflow.worker in `ps`, or in `squeue`)"
    )


@contextmanager
def only_writer(path: Path) -> Iterator[None]:
    """A job that was still in a scheduler's queue can start after the next run has."""
    lock = FileLock(path)
    with _flock(fcntl.LOCK_SH):
        try:
            lock.acquire(timeout=0)
        except Timeout:
            log.warning("waiting for the same job of an earlier run to finish")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

"""Each job's folder of checkpoints and finished parts, under work/jobs."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ledesmith.files import remove, write_text

ROOT = Path("work/jobs")
_UNFINISHED, _FINISHED = "unfinished.txt", "finished.txt"


@contextmanager
def resumable(folder: Path, key: str) -> Iterator[Path]:
    """A folder that keeps its contents only for another try at the same job.

    They outlast the job until its run ends: if Snakemake was killed, it will ask for the job again.
    """
    marker = folder / _UNFINISHED
    if (folder / _FINISHED).exists():
        (folder / _FINISHED).replace(marker)
    if not marker.exists() or marker.read_text(encoding="utf-8") != key:
        remove(marker)  # first, so that a folder half removed is never resumed
        remove(folder)
        write_text(marker, key)
    yield folder
    marker.replace(folder / _FINISHED)


def clear_finished(since: float = 0, root: Path = ROOT) -> None:
    """`since` leaves alone what an earlier run's jobs finished."""
    for marker in list(root.rglob(_FINISHED)):
        if marker.stat().st_ctime >= since:
            marker.unlink()
            remove(marker.parent)

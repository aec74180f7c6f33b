"""Runs one job: the command behind every rule.

python -m ledesmith.workflow.worker JOB --log FILE [--threads N] [--gpus N] [NAME=OUTPUT ...]
"""

import argparse
import ctypes
import importlib
import json
import logging
import os
import platform
import sys
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from ledesmith.errors import UserError
from ledesmith.files import fingerprint, remove, usable_cores, write_text

log = logging.getLogger("ledesmith")

CAUSE = "error: "  # opens the log's line that the workflow repeats on the console


def _log_to(path: Path) -> None:
    """Java and C libraries write to the log alone; warnings and progress bars reach the console."""
    console = os.fdopen(os.dup(2), "w", buffering=1)
    path.parent.mkdir(parents=True, exist_ok=True)
    file = path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    file.truncate(0)
    for descriptor in (1, 2):
        os.dup2(file.fileno(), descriptor)
    sys.stdout, sys.stderr = file, console
    logging.basicConfig(stream=file, format="%(asctime)s %(message)s")
    logging.captureWarnings(True)
    warnings = logging.StreamHandler(console)
    warnings.setLevel(logging.WARNING)
    warnings.setFormatter(logging.Formatter("note: %(message)s"))
    log.addHandler(warnings)
    log.setLevel(logging.INFO)


def _limit_resources(threads: int, gpus: int | None) -> None:
    """Set before any numerical library is imported."""
    for name in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{name}_NUM_THREADS"] = str(threads)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    if not sys.stderr.isatty():
        os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    if not gpus:
        os.environ["CUDA_VISIBLE_DEVICES"] = ""


def _keep_freed_memory() -> None:
    """glibc hands each step's tensors back to the system, and the page faults slow training."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 1 << 30)
        mallopt(mmap_threshold, 32 << 20)


@contextmanager
def _only_writer(path: Path) -> Iterator[None]:
    """A job can outlive a killed Snakemake, and still be writing when the next run starts."""
    lock = FileLock(path)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        log.warning("waiting for the same job of an earlier run to finish")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def resumable(folder: Path, key: str) -> Iterator[Path]:
    """A folder that keeps its contents only for another try at the same unfinished job."""
    marker = folder / "unfinished.txt"
    if not marker.exists() or marker.read_text(encoding="utf-8") != key:
        remove(folder)
        write_text(marker, key)
    yield folder
    marker.unlink()


def _call(function: Callable[..., None], arguments: dict[str, Any], threads: int) -> None:
    """JSON values become the paths and settings that the function's annotations name."""
    hints = typing.get_type_hints(function)
    if "threads" in hints:
        arguments["threads"] = threads
    function(**{name: TypeAdapter(hints[name]).validate_python(v) for name, v in arguments.items()})


def _run(text: str, outputs: dict[str, str], threads: int) -> None:
    job = json.loads(text)
    job["inputs"].pop("after", None)  # these are named in the settings
    module, _, name = job["function"].rpartition(".")
    function = getattr(importlib.import_module(f"ledesmith.{module}"), name)
    arguments = job["settings"] | job["inputs"] | outputs
    place = Path("work/jobs", *Path(next(iter(outputs.values()))).parts[1:])
    with _only_writer(place.with_name(f"{place.name.removesuffix('.parquet')}.lock")):
        if "scratch" not in function.__annotations__:
            return _call(function, arguments, threads)
        key = text + fingerprint(map(Path, job["inputs"].values()))
        with resumable(place, key) as scratch:
            _call(function, arguments | {"scratch": scratch}, threads)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job")
    parser.add_argument("outputs", nargs="+")
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--gpus", type=int)
    options = parser.parse_intermixed_args()
    _log_to(options.log)
    # More threads than cores would slow torch many times over.
    threads = min(options.threads, usable_cores())
    _limit_resources(threads, options.gpus)
    if options.gpus is not None:  # a job that runs a model
        _keep_freed_memory()
    try:
        _run(options.job, dict(output.split("=", 1) for output in options.outputs), threads)
    except KeyboardInterrupt:
        return 130
    except (UserError, OSError) as error:
        print(f"{CAUSE}{error}")
        return 1
    except Exception as error:
        log.info("the job failed", exc_info=True)
        print(f"{CAUSE}{error!r}; the traceback is in {options.log}")
        return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())

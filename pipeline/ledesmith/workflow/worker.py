"""Runs one job: the command behind every rule.

python -m ledesmith.workflow.worker FUNCTION --log FILE [OPTION ...] NAME=OUTPUT ... < JOB

The job's JSON comes on standard input, since that of a large sweep overflows a command line.
"""

import argparse
import ctypes
import gc
import importlib
import json
import logging
import os
import platform
import sys
import typing
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ledesmith.errors import UserError, escaped
from ledesmith.io.files import fingerprint, out_of_space, usable_cores, write_text
from ledesmith.io.progress import STATUS_FILE, status_file
from ledesmith.io.text import EscapingFormatter
from ledesmith.nn.folder import RUN_RECORD
from ledesmith.workflow.gpus import claimed, require_usable
from ledesmith.workflow.locks import only_writer
from ledesmith.workflow.processes import ON_CPU, spread
from ledesmith.workflow.provenance import record_of
from ledesmith.workflow.scratch import place_of, resumable

log = logging.getLogger("ledesmith")

CAUSE = "error: "  # opens the log's line that the workflow repeats on the console
FINISHED = "the job finished"  # a log with neither is of a job that was killed
ERASE_BELOW = "\r\x1b[J"  # on a terminal, the console's lines of progress lie below the cursor


def _log_to(path: Path) -> None:
    """Java and C libraries write to the log alone; warnings reach the console."""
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
    erase = ERASE_BELOW if console.isatty() else ""
    warnings.setFormatter(EscapingFormatter(f"{erase}note: %(message)s"))
    log.addHandler(warnings)
    log.setLevel(logging.INFO)


def _limit_threads(threads: int) -> None:
    """Set before any numerical library is imported."""
    for name in ("OMP", "MKL", "OPENBLAS", "RAYON"):
        os.environ[f"{name}_NUM_THREADS"] = str(threads)
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")


def keep_freed_memory() -> None:
    """glibc hands each step's tensors back to the system, and the page faults slow training."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold = -1, -3  # from malloc.h
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(trim_threshold, 1 << 30)
        mallopt(mmap_threshold, 32 << 20)


def _call(name: str, arguments: dict[str, Any], outputs: dict[str, Any]) -> None:
    """JSON values become the paths and settings that the function's annotations name."""
    module, _, attribute = name.rpartition(".")
    function = getattr(importlib.import_module(f"ledesmith.{module}"), attribute)
    hints, values = typing.get_type_hints(function), arguments | outputs
    function(**{key: TypeAdapter(hints[key]).validate_python(values[key]) for key in values})


def _processes(devices: list[str]) -> int:
    asked = os.environ.get(ON_CPU, "1")
    if not asked.isdecimal() or not int(asked):
        raise UserError(f"{ON_CPU} is '{asked}'; set it to a number of processes, or unset it")
    return len(devices) or int(asked)


@contextmanager
def _recorded(outputs: Collection[str], job: str) -> Iterator[None]:
    for output in outputs:
        record_of(output).unlink(missing_ok=True)
    yield
    for output in outputs:
        write_text(record_of(output), job)


def _run(text: str, options: argparse.Namespace) -> None:
    job, outputs = json.loads(text), dict(output.split("=", 1) for output in options.outputs)
    job["inputs"].pop("after", None)  # these are named in the settings
    arguments = job["settings"] | job["inputs"]
    place = place_of(next(iter(outputs.values())))
    with (
        only_writer(place.with_name(f"{place.name}.lock")),
        claimed(options.gpus) as devices,
        _recorded(outputs.values(), text),
    ):
        processes = _processes(devices) if options.data_parallel else 1
        # More threads than cores would slow torch many times over.
        threads = max(min(options.threads, usable_cores()) // processes, 1)
        _limit_threads(threads)
        require_usable(devices)
        if options.threaded:
            arguments["threads"] = threads
        if not options.resumes:
            return _call(options.function, arguments, outputs)
        key = text + fingerprint(map(Path, job["inputs"].values()), without=RUN_RECORD)
        with resumable(place, key) as scratch:
            call = partial(_call, options.function, arguments | {"scratch": scratch})
            return call(outputs) if processes == 1 else spread(call, outputs, processes, scratch)


def _fail(cause: str) -> int:
    cause = escaped(cause)
    try:
        print(f"{CAUSE}{cause}", flush=True)
    except OSError:  # the log's disk is full
        print(f"{CAUSE}{cause}", file=sys.stderr)
    return 1


def main() -> int:
    """Run the job, and end its log with the cause of a failure or with `FINISHED`."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("function")
    parser.add_argument("outputs", nargs="+")
    parser.add_argument("--log", type=Path, required=True)
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--gpus", type=int)
    for switch in ("--resumes", "--threaded", "--data-parallel"):  # as `jobs.Job` explains them
        parser.add_argument(switch, action="store_true")
    options = parser.parse_intermixed_args()
    _log_to(options.log)
    if options.gpus is not None:  # a job that runs a model
        keep_freed_memory()
    status = status_file(options.log)
    os.environ[STATUS_FILE] = str(status)
    try:
        status.write_text("")
        _run(sys.stdin.read().strip(), options)
    except KeyboardInterrupt:
        return 130
    except (UserError, OSError) as error:
        return _fail(out_of_space(error, Path.cwd()) or str(error))
    except Exception as error:
        log.info("the job failed", exc_info=True)
        return _fail(f"{error!r}; the traceback is in {options.log}")
    finally:
        del os.environ[STATUS_FILE]
        status.unlink(missing_ok=True)
    print(FINISHED)
    return 0


if __name__ == "__main__":
    # Full collections, while torch loads and at the exit, would add a second to each job.
    gc.set_threshold(*gc.get_threshold()[:2], 1000)
    status = main()
    gc.freeze()
    sys.exit(status)

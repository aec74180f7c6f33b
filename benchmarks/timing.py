"""Timing torch code as a job of the workflow would run it."""

import time
from collections.abc import Callable, Iterator, Mapping
from statistics import median
from typing import NamedTuple

import torch

from ledesmith.workflow.worker import keep_freed_memory


class Result(NamedTuple):
    name: str
    rate: float  # a second
    output: list


def now() -> float:
    if torch.cuda.is_available():
        torch.cuda.synchronize()
    return time.perf_counter()


def device_name() -> str:
    if torch.cuda.is_available():
        return torch.cuda.get_device_name()
    return f"CPU, {torch.get_num_threads()} threads"


def race(ways: Mapping[str, Callable[[], list]], turns: int = 3) -> Iterator[Result]:
    """Each way returns an output for each thing done. They take turns, and the median counts."""
    keep_freed_memory()
    rates: dict[str, list[float]] = {name: [] for name in ways}
    outputs = {}
    for _ in range(turns):
        for name, way in ways.items():
            start = now()
            outputs[name] = way()
            rates[name].append(len(outputs[name]) / (now() - start))
    return (Result(name, median(rates[name]), outputs[name]) for name in ways)


def compared(results: Iterator[Result], unit: str) -> Iterator[list[object]]:
    """A table's rows. The first result is the baseline."""
    first, *rest = results
    yield [device_name(), f"{unit} a second", "times the first", "same output"]
    for name, rate, output in (first, *rest):
        same = sum(own == theirs for own, theirs in zip(output, first.output, strict=False))
        share = f"{same:,} of {min(len(output), len(first.output)):,}"
        yield [name, f"{rate:.1f}", f"{rate / first.rate:.1f}", share]

"""Whether this machine and folder are ready for a run, found without changing either."""

import os
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ledesmith import hub
from ledesmith.errors import UserError
from ledesmith.retrieve import java
from ledesmith.workflow import gpus
from ledesmith.workflow.plan import Plan, read_plan

# "fix" would fail the run; "note" would only slow or change it.
Finding = tuple[Literal["ok", "note", "fix"], str, str]
_LEAST_GB, _AMPLE_GB = 1, 10


def _java(plan: Plan | None) -> Finding:
    if home := java.find_java():
        return "ok", "Java", str(home)
    if plan and any(own.retrieval.engine == "lucene" for own in plan.datasets.values()):
        return "fix", "Java", f"{java.REMEDY}, or set `retrieval.engine: bm25s`"
    return "note", "Java", f"{java.REMEDY}; until then, retrieval uses bm25s"


def _gpu() -> Finding:
    import torch

    if torch.cuda.is_available():
        count, name = torch.cuda.device_count(), torch.cuda.get_device_name()
        return "ok", "GPU", f"{count} × {name}; run with `--resources gpu={count}`"
    if not gpus.devices():
        return "note", "GPU", "none is visible, so models run on the CPU"
    remedy = "update the NVIDIA driver" if torch.version.cuda else "install a CUDA build of torch"
    return (
        "note",
        "GPU",
        f"torch {torch.__version__} cannot use it, so models run on the CPU; {remedy}",
    )


def _models(plan: Plan) -> Iterator[Finding]:
    for folder, name in plan.needed_models().items():
        if Path("work/models", folder).is_dir() or hub.cached(name):
            yield "ok", "model", f"{name} is on this machine"
            continue
        try:
            yield (
                "note",
                "model",
                f"{name} will be downloaded ({hub.download_size(name) / 1e6:.0f} MB)",
            )
        except UserError as error:
            yield "fix", "model", str(error)
    names = {
        name for own in plan.datasets.values() for name in (own.tagger, own.examples.spacy_model)
    }
    for name in sorted(filter(None, names)):
        if Path(name).is_dir() or (name.isidentifier() and find_spec(name)):
            yield "ok", "model", f"spaCy's {name} is installed"
        else:
            yield "fix", "model", f"spaCy's {name} is missing; run: python -m spacy download {name}"


def _disk() -> Finding:
    if not os.access(".", os.W_OK):
        return "fix", "disk", f"{Path.cwd()} cannot be written to; run in another folder"
    free = shutil.disk_usage(".").free / 1e9
    text = f"{free:.1f} GB free in {Path.cwd()}"
    if free >= _AMPLE_GB:
        return "ok", "disk", text
    return "fix" if free < _LEAST_GB else "note", "disk", f"{text}; free some, or run elsewhere"


def examine(config: Path | None) -> Iterator[Finding]:
    plan = None
    try:
        plan = read_plan(config)
        yield "ok", "config", f"{plan.experiment.source}: {', '.join(plan.datasets)}"
    except UserError as error:
        yield "fix", "config", str(error)
    yield from (_java(plan), _disk(), _gpu())
    yield from _models(plan) if plan else ()

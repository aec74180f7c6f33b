"""Whether this machine and folder are ready for a run, found without running a job."""

import os
import shutil
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from typing import Literal

from ledesmith.errors import UserError
from ledesmith.io import hub
from ledesmith.retrieve import java
from ledesmith.workflow import gpus
from ledesmith.workflow.jobs.fetch import folder_name
from ledesmith.workflow.model_kinds import Kind, named_models, why_unsuited
from ledesmith.workflow.plan import Plan, read_plan

# "fix" would fail the run; "note" would only slow or change it.
Finding = tuple[Literal["ok", "note", "fix"], str, str]
_LEAST_GB, _AMPLE_GB = 1, 10


def _java(plan: Plan | None) -> Finding:
    if home := java.find_java():
        return "ok", "Java", str(home)
    if plan and any(dataset.retrieval.engine == "lucene" for dataset in plan.datasets.values()):
        return "fix", "Java", f"{java.REMEDY}, or set `retrieval.engine: bm25s`"
    return "note", "Java", f"{java.REMEDY}; until then, retrieval uses bm25s"


def _gpu() -> Finding:
    import torch

    if torch.cuda.is_available():
        count, name = torch.cuda.device_count(), torch.cuda.get_device_name()
        return "ok", "GPU", f"{count} × {name}; run with `--resources gpu={count}`"
    if not gpus.devices():
        return "note", "GPU", "none is visible, so models run on the CPU"
    return "fix", "GPU", f"there is one, but {gpus.why_unusable(1)}, or use `--resources gpu=0`"


def _model(key: str, name: str, kind: Kind) -> Finding:
    fetched = Path("work/models", folder_name(name))
    try:
        config = hub.read_config(str(fetched) if fetched.is_dir() else name)
        if problem := why_unsuited(config, kind):
            return "fix", "model", f"{key}: {name} {problem}"
        if fetched.is_dir() or Path(name).expanduser().is_dir() or hub.cached(name):
            return "ok", "model", f"{name} is on this machine"
        megabytes = hub.download_size(name) / 1e6
        return "note", "model", f"{name} will be downloaded ({megabytes:.0f} MB)"
    except UserError as error:
        return "fix", "model", str(error)


def _models(plan: Plan) -> Iterator[Finding]:
    yield from dict.fromkeys(_model(*named) for named in dict.fromkeys(named_models(plan)))
    names = {
        name
        for dataset in plan.datasets.values()
        for name in (dataset.tagger, dataset.examples.spacy_model)
    }
    for name in sorted(filter(None, names)):
        if Path(name).is_dir() or (name.isidentifier() and find_spec(name)):
            yield "ok", "model", f"spaCy's {name} is installed"
        else:
            yield "fix", "model", f"spaCy's {name} is missing; run: python -m spacy download {name}"


def _systems(plan: Plan) -> Iterator[Finding]:
    for name in dict.fromkeys(s for _, s in plan.runs if plan.variants[s].system.probe):
        try:
            plan.probe(name)
            yield "ok", "system", f"{name} can be used"
        except UserError as error:
            yield "fix", "system", str(error)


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
    yield from (*_models(plan), *_systems(plan)) if plan else ()

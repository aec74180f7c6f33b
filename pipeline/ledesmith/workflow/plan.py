"""The jobs of a whole run, and the folder that each one's output lies in."""

import pkgutil
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from ledesmith.config.schema import merge
from ledesmith.errors import UserError, suggest
from ledesmith.io.text import read_yaml
from ledesmith.retrieve.java import find_java
from ledesmith.workflow import stamps
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.inputs import inspect
from ledesmith.workflow.jobs import Job, systems, topics
from ledesmith.workflow.jobs.fetch import folder_name
from ledesmith.workflow.jobs.results import REPORT, SCORES
from ledesmith.workflow.launcher import snakefile
from ledesmith.workflow.stages import STAGES, TARGETS


class Plan:
    """A config and the outside files that it names, from which every job follows."""

    def __init__(self, experiment: Experiment) -> None:
        stamps.forget()
        self.experiment = experiment
        self.datasets, self.variants = experiment.datasets, experiment.variants
        self.runs = [(name, system) for name, d in self.datasets.items() for system in d.systems]
        self.outside = {
            name: inspect(dataset, experiment.preset) for name, dataset in self.datasets.items()
        }
        self.has_java = find_java() is not None
        self.environment = experiment.environment
        self.job, self._owner = cache(self._job), cache(self._find_owner)
        self._protect_edited_domains()
        # Worked out now, because Snakemake would show an error raised later as a traceback.
        self.targets = {target: list(dict.fromkeys(self._outputs(target))) for target in TARGETS}

    def _job(self, rule: str, **wildcards: str) -> Job:
        return STAGES[rule].job(self, **wildcards)

    def _find_owner(self, rule: str, **wildcards: str) -> dict[str, str]:
        """The wildcards of the furthest base whose job is the same, so that variants share it."""
        wanted = self.job(rule, **wildcards)
        bases = [{"dataset": name} for name in self.experiment.lineages[wildcards["dataset"]]]
        if "system" in wildcards:
            lineage = self.variants[wildcards["system"]].lineage
            bases = [base | {"system": name} for base in bases for name in lineage]
        for base in bases:
            # A base need not be able to run, as `external` with no `path` cannot.
            with suppress(UserError):
                applies = STAGES[rule].applies(self, base["dataset"])
                if applies and self.job(rule, **wildcards | base) == wanted:
                    return wildcards | base
        return wildcards

    def path(self, rule: str, dataset: str, system: str | None = None, **more: str) -> str:
        """Return a rule's output for a dataset and system, which may lie in a base's folder."""
        wildcards = {"dataset": dataset, **({"system": system} if system else {}), **more}
        return STAGES[rule].output.format(**self._owner(rule, **wildcards))

    def shards(self, rule: str, dataset: str, count: int) -> list[str]:
        """Return the outputs of a rule that works in shards."""
        owner = self._owner(rule, dataset=dataset, shard="0")["dataset"]
        return [STAGES[rule].output.format(dataset=owner, shard=shard) for shard in range(count)]

    def examples(self, dataset: str) -> str:
        """Return the path of a dataset's `examples`, which nearly every job reads."""
        return self.path("make_examples", dataset)

    def _outputs(self, target: str) -> Iterator[str]:
        rule = TARGETS[target][-1]
        match target:
            case "detector":
                yield from (topics.detector(self, dataset) for dataset in self.datasets)
            case "pretrain":
                yield from (path for run in self.runs for path in systems.pretrained(self, *run))
            case "train":
                yield from filter(None, (systems.model(self, *run) for run in self.runs))
            case "decode":
                yield from (self.path(rule, *run) for run in self.runs)
            case "score":
                yield from (*(self.path("score_system", *run) for run in self.runs), SCORES)
            case "report":
                yield REPORT
            case _:
                datasets = (name for name in self.datasets if STAGES[rule].applies(self, name))
                yield from (self.path(rule, dataset) for dataset in datasets)

    def outputs_of(self, target: str, system: str) -> list[str]:
        """Return what one system makes in one of the stages `PER_SYSTEM`, on every dataset."""
        runs = [run for run in self.runs if run[1] == system]
        if not runs:
            known = {name for _, name in self.runs}
            raise UserError(
                f"--redo: no dataset lists the system '{system}'; {suggest(system, known)}"
            )
        if target == "pretrain":
            paths = [path for run in runs for path in systems.pretrained(self, *run)]
        elif target == "train":
            paths = [path for run in runs if (path := systems.model(self, *run))]
        else:
            paths = [self.path(f"{target}_system", *run) for run in runs]
        if target in ("decode", "score"):
            jobs = (self.job(f"{target}_system", dataset=name, system=system) for name, _ in runs)
            paths += [part for job in jobs for part in job.inputs.get("parts", ())]
        if not paths:
            raise UserError(f"--redo: '{system}' has no stage '{target}'; try decode:{system}")
        return paths

    def probe(self, system: str) -> None:
        """Raise now what a system's first job would, if the system can tell."""
        variant = self.variants[system]
        names = {key: variant.settings.get(key) for key in variant.system.models}
        folders = {key: f"work/models/{folder_name(name)}" for key, name in names.items() if name}
        fetched = {key: folder for key, folder in folders.items() if Path(folder).is_dir()}
        try:
            if variant.system.probe:
                pkgutil.resolve_name(variant.system.probe)(variant.settings | fetched)
        except UserError as error:
            raise UserError(f"{self.experiment.source}: systems.{system}: {error}") from None

    def _protect_edited_domains(self) -> None:
        in_use = {Path(dataset.domain).resolve() for dataset in self.datasets.values()}
        for name in self.datasets:
            path = topics.found_domain(name)
            if topics.topic_method(self, name) == "auto" and Path(path).resolve() in in_use:
                raise UserError(
                    f"{path}: is named as a `domain`, but `topics: auto` of datasets.{name} may "
                    "overwrite it; remove `topics: auto`, or name a copy of the file"
                )


def plan_of(config: Any, files: Sequence[Path]) -> Plan:
    """Return the plan for a config that was read from these files."""
    folders = [Path(file).parent for file in reversed(files)]
    return Plan(Experiment(config, ", ".join(map(str, files)), folders))


def read_plan(
    path: Path | None = None, changes: dict[str, Any] | None = None, folder: Path | None = None
) -> Plan:
    """Read a config file: by default ./config.yaml, or else the one in the workflow's `folder`."""
    if path is None:
        path = Path("config.yaml")
        path = path if path.exists() else (folder or snakefile().parent) / path
    raw = read_yaml(path)
    return plan_of(merge(raw, changes) if isinstance(raw, dict) else raw, [path])

"""What each job reads and which settings it uses, which decides what reruns."""

import re
from pathlib import Path
from typing import Any

from ledesmith.errors import UserError, suggest
from ledesmith.files import fingerprint
from ledesmith.workflow.dataset_jobs import DatasetJobs, Job, part_of_job
from ledesmith.workflow.experiment import Experiment
from ledesmith.workflow.inputs import folder_name

# For each table that a system can need, the argument that it is passed as and its rule.
_TABLES = {
    "topics": ("topics", "detect_topics"),
    "templates": ("templates", "retrieve_templates"),
    "reranked": ("templates", "rerank_templates"),
    "lda": ("lda", "label_sentences"),
    "tags": ("tags", "tag_sources"),
}


class Jobs(DatasetJobs):
    """Adds the jobs of each system."""

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self._vectors: dict[str, Job] = {}

    def tables_for(self, dataset: str, system: str) -> dict[str, str]:
        needs = (_TABLES[need] for need in self.variants[system].needs if need in _TABLES)
        needed = {name: self.path(rule, dataset) for name, rule in needs}
        return {"examples": self.examples(dataset), **needed}

    def _wording(self, dataset: str) -> dict[str, Any]:
        return self.outside[dataset].domain.model_dump(include={"topics", "abstract"})

    def _system(self, dataset: str, system: str, settings: dict[str, Any]) -> Job:
        """What training and decoding both take: tables, the domain and pretrained models."""
        variant = self.variants[system]
        arguments: dict[str, Any] = {"system": variant.kind, "settings": settings}
        if "domain" in variant.needs:
            arguments["domain"] = self._wording(dataset)
        job = part_of_job(settings=arguments, **self.tables_for(dataset, system))
        for key in variant.system.files:
            path = Path(settings[key].replace("{dataset}", dataset)).expanduser()
            if not path.is_file():
                raise UserError(
                    f"{self.experiment.source}: systems.{system}.{key}: no such file as "
                    f"'{path}'; name one"
                )
            job.settings["settings"] = settings | {key: str(path)}
            job.stamp += fingerprint([path])
        return job | self._models({key: settings.get(key) for key in variant.system.models})

    def _models(self, names: dict[str, str | None]) -> Job:
        """The folders of the pretrained models that settings name, as the argument `models`."""
        parts = [self._model(key, name) for key, name in names.items() if name]
        folders = {
            key: path for part in parts for key, path in (part.settings | part.inputs).items()
        }
        fetched = [path for part in parts for path in part.inputs.values()]
        stamp = "".join(part.stamp for part in parts)
        return part_of_job(stamp, {"models": folders}, after=fetched) if parts else part_of_job()

    def convert_vectors(self, vectors: str) -> Job:
        return self._vectors[vectors]

    def _word_vectors(self, system: str) -> Job:
        source = self.variants[system].training.get("word_vectors")
        if source is None:
            return part_of_job()
        path = Path(source).expanduser()
        if not path.is_file() and not re.fullmatch(r"[a-z0-9_-]+", source):  # gensim's names
            raise UserError(
                f"{self.experiment.source}: systems.{system}.word_vectors: no such file as "
                f"'{source}'; name one, or one of gensim's downloads"
            )
        stamp = fingerprint([path]) if path.is_file() else ""
        job = Job("corpus.vectors.convert_vectors", 1, {"source": str(path)}, stamp=stamp)
        self._vectors[folder_name(source)] = job
        return part_of_job(vectors=f"work/vectors/{folder_name(source)}.parquet")

    def _pretraining(self, system: str) -> list[dict[str, Any]]:
        variant = self.variants[system]
        return variant.system.pretraining(variant.training) if variant.system.pretraining else []

    def pretrained(self, dataset: str, system: str, runs: int | None = None) -> list[str]:
        """The folder of each pre-training run. One on another corpus lies with that corpus."""
        folders = []
        for run, settings in enumerate(self._pretraining(system)[:runs]):
            corpus = settings.get("corpus", dataset)
            if corpus not in self.datasets:
                raise UserError(
                    f"{self.experiment.source}: systems.{system}.pretraining: '{corpus}' is no "
                    f"dataset; {suggest(corpus, self.datasets)}"
                )
            owner = self.owner("pretrain_system", corpus, system, run=str(run))
            folders.append(f"results/{owner}/pretrained-{run}")
        return folders

    def _after_pretraining(self, dataset: str, system: str, runs: int | None = None) -> Job:
        folders = self.pretrained(dataset, system, runs)
        return part_of_job(pretrained=folders[-1]) if folders else part_of_job()

    def pretrain_system(self, dataset: str, system: str, run: str) -> Job:
        variant, runs = self.variants[system], self._pretraining(system)
        if int(run) >= len(runs) or runs[int(run)].pop("corpus", dataset) != dataset:
            raise UserError(f"systems.{system}: has no such pre-training run on {dataset}")
        arguments = {"system": variant.kind, "settings": runs[int(run)]}
        inputs = {"examples": self.examples(dataset)}
        job = Job("systems.stages.pretrain_system", variant.system.train_version, arguments, inputs)
        job |= self._models({key: variant.training.get(key) for key in variant.system.models})
        return job | self._after_pretraining(dataset, system, int(run))

    def train_system(self, dataset: str, system: str) -> Job:
        variant = self.variants[system]
        job = Job("systems.stages.train_system", variant.system.train_version)
        job |= self._system(dataset, system, variant.training) | self._word_vectors(system)
        return job | self._after_pretraining(dataset, system)

    def model(self, dataset: str, system: str) -> str | None:
        is_trained = self.variants[system].system.training is not None
        return self.path("train_system", dataset, system) if is_trained else None

    def decode_system(self, dataset: str, system: str) -> Job:
        variant = self.variants[system]
        job = Job("systems.stages.decode_system", variant.system.decode_version)
        job |= self._system(dataset, system, variant.decoding)
        job.inputs.pop("lda", None)  # it is about the summaries
        model = self.model(dataset, system)
        return job | part_of_job(model=model) if model else job

    def predictions(self, dataset: str, system: str) -> str:
        return self.path("decode_system", dataset, system)

    def score_system(self, dataset: str, system: str) -> Job:
        inputs = {
            "examples": self.examples(dataset),
            "predictions": self.predictions(dataset, system),
        }
        settings = self.datasets[dataset].scoring.model_dump(exclude={"baseline"})
        arguments = {"settings": settings, "domain": self._wording(dataset)}
        names = {key: name for key, name in settings.items() if key.endswith("_model")}
        if str(names["entity_model"]).startswith("spacy:"):
            del names["entity_model"]
        return Job("evaluate.stage.score_system", 2, arguments, inputs) | self._models(names)

    def baseline(self, dataset: str) -> str:
        settings = self.datasets[dataset]
        default = "lead" if "lead" in settings.systems else settings.systems[0]
        return settings.scoring.baseline or default

    def scores(self, dataset: str, system: str) -> str:
        return self.path("score_system", dataset, system)

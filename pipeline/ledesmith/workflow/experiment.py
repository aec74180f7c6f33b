"""A config file, checked, with every `base`, preset and default filled in."""

import os
import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import create_model

from ledesmith.api import Need, System
from ledesmith.config.schema import Settings, merge, validate
from ledesmith.config.settings import CONTACT, PAPER, TRACKER, Config, Dataset, Shared
from ledesmith.errors import UserError, suggest
from ledesmith.systems import plugins
from ledesmith.systems.registry import SYSTEMS, find
from ledesmith.workflow.sweeps import Choice, Sweep, expand, first_values, with_choice

NAME = r"[A-Za-z0-9][A-Za-z0-9_.+-]*"
# Folders that lie beside datasets and systems.
_TAKEN = ("logs", "detector", "index", "models", "locks", "downloads", "jobs")
# A variant may take any other system's name, as outside predictions of `hibert` well might.
_RESERVED = (
    "lead title-lead lexrank oracle external template-first template-max topic-extract twag bart "
    "ledesmith"
).split()
_ONLY_FOR = {
    "select": ("wikipedia", "wikicatsum"),
    "dump": ("wikicatsum",),
    "test_set": ("pairs",),
    "columns": ("pairs", "wikicatsum"),
    "encoding": ("pairs", "wikicatsum"),
}

Entries = Mapping[str, dict[str, Any] | None]


@dataclass(frozen=True)
class Variant:
    """A system under one choice of settings."""

    kind: str  # a system's own name, or a plug-in's `FILE.py:NAME`
    system: System
    lineage: list[str]  # whose outputs it may share: bases, earlier variants of its sweep, itself
    training: dict[str, Any]
    decoding: dict[str, Any]
    code_digest: str  # of a plug-in's files; a built-in system has versions instead

    @property
    def settings(self) -> dict[str, Any]:
        """Its training and decoding settings together."""
        return self.training | self.decoding

    @property
    def shards(self) -> int:
        """The number of its decoding jobs."""
        return self.decoding["shards"] if self.system.sharded else 1

    @property
    def needs(self) -> list[Need]:
        """What the system needs under these settings."""
        return self.system.needs_under(self.settings)


class Experiment:
    """The datasets and system variants of a config. Plug-ins are looked for in `folders` first."""

    def __init__(self, raw: Any, source: str, folders: Sequence[Path] = ()) -> None:
        self._folders = [*folders, Path()]
        self.source = source
        single = first_values(raw, Config) if isinstance(raw, dict) else raw
        self._config = config = validate(Config, single, source)
        if not config.datasets:
            raise self._error("datasets", "names no dataset; add one, as config.yaml shows")
        self._seeds = raw.get("seed", config.seed)
        self._shared = merge(
            PAPER if config.preset == "paper" else {},
            {stage: {"seed": config.seed} for stage in ("detector", "reranker", "lda")},
            {key: value for key, value in raw.items() if key in Shared.model_fields},
        )
        self.variants: dict[str, Variant] = {}
        self.datasets: dict[str, Dataset] = {}
        self.lineages: dict[str, list[str]] = {}  # as `Variant.lineage`
        self.system_sweeps: dict[str, Sweep] = {}
        self.dataset_sweeps: dict[str, Sweep] = {}
        self._installed = plugins.installed()
        entries = dict.fromkeys([*SYSTEMS, *self._named_entry_points()]) | (config.systems or {})
        for name in entries:
            self._add_variants(name, entries)
        for name in config.datasets:
            self._add_datasets(name)

    @property
    def preset(self) -> str:
        return self._config.preset

    @property
    def environment(self) -> dict[str, str]:
        """The settings that change no result, and so reach the jobs apart from their parameters."""
        tracker = self._config.tracker
        if tracker and not find_spec(tracker):
            raise self._error("tracker", f"{tracker} is not installed; run: pip install {tracker}")
        values = {TRACKER: tracker, CONTACT: self._config.contact}
        return {name: value for name, value in values.items() if value}

    def _named_entry_points(self) -> list[str]:
        """Only these are imported, so a broken package that is not used stops no run."""
        named = [(entry or {}).get("base") for entry in (self._config.systems or {}).values()]
        for entry in self._config.datasets.values():
            listed = (entry or {}).get("systems")
            named += listed if isinstance(listed, list) else []
        return [name for name in self._installed if name in named]

    def _error(self, place: str, problem: str) -> UserError:
        return UserError(f"{self.source}: {place}: {problem}")

    def _require(self, place: str, name: object, known: Collection[str]) -> None:
        if not isinstance(name, str) or name not in known:
            raise self._error(place, f"'{name}' is unknown; {suggest(str(name), known)}")

    def _lineage(self, section: str, name: str, entries: Entries) -> list[str]:
        if not re.fullmatch(NAME, name) or name in _TAKEN:
            raise self._error(
                f"{section}.{name}",
                f"names a folder, so use letters, digits and _.+- and avoid {', '.join(_TAKEN)}",
            )
        lineage = [name]
        while (base := (entries[lineage[0]] or {}).get("base")) is not None:
            if section == "systems" and plugins.is_reference(str(base)):
                break
            place = f"{section}.{lineage[0]}.base"
            self._require(place, base, entries)
            if base in lineage:
                raise self._error(place, f"'{base}' leads back to itself; remove one `base`")
            lineage.insert(0, base)
        return lineage

    def _kind(self, root: str, entries: Entries) -> str:
        """A plug-in's file gets its path from the working folder, where the jobs run."""
        base = (entries[root] or {}).get("base")
        if base is None:
            if root not in SYSTEMS and root not in self._installed:
                known = [*SYSTEMS, *self._installed]
                raise self._error(f"systems.{root}", f"has no `base`; {suggest(root, known)}")
            return root
        place, _, name = str(base).rpartition(":")
        paths = (folder / Path(place).expanduser() for folder in self._folders)
        found = next(filter(Path.is_file, paths), None) if place.endswith(".py") else None
        return f"{os.path.relpath(found)}:{name}" if found else str(base)

    def _add_variants(self, name: str, entries: Entries) -> None:
        lineage = self._lineage("systems", name, entries)
        kind = self._kind(lineage[0], entries)
        if name in _RESERVED and name != kind:
            raise self._error(f"systems.{name}.base", f"'{name}' is a system of its own; rename it")
        try:
            system = find(kind)
        except UserError as error:
            raise self._error(f"systems.{lineage[0]}", str(error)) from None
        digest = "" if kind in SYSTEMS else plugins.digest(plugins.reference_of(kind), system)
        groups = [g for g in (system.training, system.decoding) if g not in (None, Settings)]
        training = set(system.training.model_fields) if system.training else set()
        values = merge(
            system.paper if self.preset == "paper" else {},
            {"seed": self._seeds} if "seed" in training else {},
            *(entries[ancestor] for ancestor in lineage),
        )
        values.pop("base", None)
        both: type[Settings] = create_model("Both", __base__=(*filter(None, groups), Settings))
        for variant, choice in self._expanded("systems", name, values, both, entries).items():
            checked = validate(both, with_choice(values, choice), self.source, f"systems.{name}")
            lineage = lineage if variant == name else [*lineage, variant]
            # A setting that both stages declare goes to both.
            decoding = checked.model_dump(exclude=training - set(system.decoding.model_fields))
            settings = checked.model_dump(include=training), decoding
            declared = system.under(checked.model_dump())
            self.variants[variant] = Variant(kind, declared, lineage, *settings, digest)
            self.system_sweeps[variant] = Sweep(name, choice)

    def _expanded(
        self, section: str, name: str, values: dict[str, Any], kind: type[Settings], taken: Entries
    ) -> dict[str, Choice]:
        variants = expand(name, values, kind)
        if clashes := [other for other in variants if other != name and other in taken]:
            raise self._error(
                f"{section}.{clashes[0]}", f"is also a variant of '{name}'; rename it"
            )
        return variants

    def _add_datasets(self, name: str) -> None:
        entries = self._config.datasets
        lineage = self._lineage("datasets", name, entries)
        validate(
            Dataset, first_values(entries[name] or {}, Dataset), self.source, f"datasets.{name}"
        )
        values = merge(self._shared, *(entries[ancestor] for ancestor in lineage))
        for variant, choice in self._expanded("datasets", name, values, Dataset, entries).items():
            self.lineages[variant] = lineage = lineage if variant == name else [*lineage, variant]
            self.datasets[variant] = self._dataset(name, with_choice(values, choice))
            self.dataset_sweeps[variant] = Sweep(name, choice)

    def _dataset(self, name: str, values: dict[str, Any]) -> Dataset:
        place, entries = f"datasets.{name}", self._config.datasets
        dataset = validate(Dataset, values, self.source, place)
        if not dataset.path:
            raise self._error(place, "has no `path`; add one")
        if not dataset.systems:
            raise self._error(f"{place}.systems", "is empty; list one, such as `lead`")
        for system in dataset.systems:
            self._require(f"{place}.systems", system, [*self.variants, *self._installed])
        for key, kinds in _ONLY_FOR.items():
            if key in (entries[name] or {}) and dataset.kind not in kinds:
                raise self._error(f"{place}.{key}", f"is for kind {' or '.join(kinds)}; remove it")
        if dataset.detector.borrow:
            self._require(f"{place}.detector.borrow", dataset.detector.borrow, entries)
        systems = [
            variant
            for listed in dataset.systems
            for variant, sweep in self.system_sweeps.items()
            if listed in (variant, sweep.root)
        ]
        if "reranker" in systems and any("reranked" in self.variants[s].needs for s in systems):
            raise self._error("systems.reranker", "is also Fast Rerank's folder; rename it")
        if dataset.scoring.baseline:
            self._require(f"{place}.scoring.baseline", dataset.scoring.baseline, systems)
        return dataset.model_copy(update={"systems": list(dict.fromkeys(systems))})

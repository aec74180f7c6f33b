"""Training and decoding any system for a few steps, with no Snakemake, spaCy or gensim."""

from fixtures import rows
from ledesmith.config.domain import load_domain
from ledesmith.config.schema import merge
from ledesmith.systems import stages
from ledesmith.systems.registry import SYSTEMS
from made_up import write_corpus

TRAINED = [name for name, system in SYSTEMS.items() if system.training and system.wanted_gpus]
TRAINED.remove("llm-tuned")  # it needs a decoder, and has tests of its own


def corpus_in(folder):
    write_corpus(folder, train=4, held_out=2, vocabulary=12, sentences=1, length=6)
    return folder


def train_and_decode(name, corpus, folder, values, models):
    """The predictions. `values` may hold keys of other systems."""
    system, values = SYSTEMS[name], {"design": "whole"} | values  # these sources are no prose
    training, decoding = (
        kind(**{key: value for key, value in values.items() if key in kind.model_fields})
        for kind in (system.training, system.decoding)
    )
    needs = {"examples", *system.needs, *system.needs_if} - {"domain", "alignment"}
    tables = {need.replace("reranked", "templates"): corpus / f"{need}.parquet" for need in needs}
    shared = {"system": name, "domain": load_domain("film"), "model": folder / "model", **tables}
    pretrained = None
    for run in system.pretraining(training.model_dump()) if system.pretraining else ():
        pretrained = folder / "pretrained"
        stages.pretrain_system(
            system=name,
            settings=merge(run, {"max_steps": training.max_steps}),
            examples=tables["examples"],
            scratch=folder / "pretraining",
            model=pretrained,
        )
    stages.train_system(
        settings=training.model_dump(),
        scratch=folder / "training",
        models={key: path for key, path in models.items() if key in system.models},
        pretrained=pretrained,
        **shared,
    )
    shared.pop("lda", None)
    checker = {key: path for key, path in models.items() if key in system.decoding.model_fields}
    stages.decode_system(
        settings=decoding.model_dump(), predictions=folder / "out", models=checker, **shared
    )
    return rows(folder / "out")

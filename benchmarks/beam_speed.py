"""A trained system's decoding speed, beside plainer ways to the same summaries.

python benchmarks/beam_speed.py results/DATASET SYSTEM [--examples 128]

A system trained from scratch is set beside itself on one example at a time. A pretrained one is set
beside transformers' `generate` on batches of the same size, in the corpus's order.
"""

import argparse
from collections.abc import Callable
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any
from unittest.mock import patch

import torch

import ledesmith
from harness import print_table
from ledesmith import tables
from ledesmith.metrics.rouge import rouge
from ledesmith.nn.folder import read_card
from ledesmith.nn.search import beam_search
from ledesmith.systems.bart.system import source_text
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.stages import Corpus
from ledesmith.systems.twag import system as twag
from ledesmith.tables import Row
from ledesmith.text.sentences import whole_sentences
from timing import compared, race

BEAM = 5


def generate(system: Any, examples: list[Row], search: Any) -> list[list[str]]:
    model, tokenizer, own = (
        getattr(system.backbone, n) for n in ("model", "tokenizer", "settings")
    )
    summaries = []
    for batch in tables.chunks(examples, own.batch_size):
        texts = [own.prefix + source_text(example) for example in batch]
        limit = {"truncation": True, "max_length": own.source_tokens}
        written = model.generate(
            **tokenizer(texts, padding=True, return_tensors="pt", **limit).to(model.device),
            num_beams=search.beam_size,
            max_length=search.max_tokens + 1,
            no_repeat_ngram_size=search.no_repeat_ngram,
            suppress_tokens=[tokenizer.unk_token_id],
            early_stopping=True,
        )
        summaries += tokenizer.batch_decode(written, skip_special_tokens=True)
    return [whole_sentences(" ".join(text.split())) for text in summaries]


def by_sentence(step: Any, state: Any, *rest: Any, ban: Any, **more: Any) -> list:
    """`beam_search` on one row at a time, as TWAG's authors decoded."""

    def alone(row: torch.Tensor) -> Any:
        options: dict[str, Any] = more | {"ban": lambda scores, tokens, _: ban(scores, tokens, row)}
        first = {name: value[row] for name, value in state.items()}
        return beam_search(lambda words, own, _: step(words, own, row), first, *rest, **options)[0]

    rows = torch.arange(len(state["hidden"]), device=state["hidden"].device)
    return list(map(alone, rows.split(1)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("system")
    parser.add_argument("--examples", type=int, default=128)
    options = parser.parse_args()
    folder, topics = options.dataset / options.system / "model", options.dataset / "topics.parquet"
    system, kind = ledesmith.load(folder), read_card(folder)["system"]
    search = SYSTEMS[kind].decoding.model_validate({"beam_size": BEAM})
    corpus = Corpus(options.dataset / "examples.parquet", topics if topics.exists() else None)
    examples = list(islice(corpus.read("valid"), options.examples))

    def write(some: list[Row]) -> list[list[str]]:
        return [row["summary"] for row in system.predict(some, search)]

    def alone() -> list[list[str]]:
        return [write([example])[0] for example in examples]

    ways: dict[str, Callable[[], list]] = {"one example at a time": alone}
    if kind == "bart":
        ways = {"batched `generate`": lambda: generate(system, examples, search)}
    elif kind == "twag":
        ways["and one sentence at a time"] = patch.object(twag, "beam_search", by_sentence)(alone)
    with torch.no_grad():
        results = list(race(ways | {"Ledesmith": lambda: write(examples)}))
    heading, *rows = compared(iter(results), "examples")
    for row, result in zip(rows, results, strict=True):
        pairs = zip(result.output, examples, strict=True)
        row.append(f"{fmean(rouge(own, e['summary'])['rouge1'] for own, e in pairs):.1f}")
    print_table([[*heading, "ROUGE-1"], *rows])


if __name__ == "__main__":
    main()

"""Each word-level generator's training speed, and its time for a token early and late in an output.

python benchmarks/generators.py [--preset paper] [SYSTEM ...]

It makes up its own text, and needs neither Snakemake nor a network. It uses a GPU if there is one.
"""

import argparse
import random
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import torch

from harness import print_table
from ledesmith.nn.batches import collate, to_device
from ledesmith.nn.device import autocast
from ledesmith.nn.search import reordered
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.nn.vocabulary import SPECIALS, START, Vocabulary
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.settings import DocumentTraining
from ledesmith.tables import Row
from ledesmith.workflow.experiment import Experiment
from timing import device_name, now

TOKENS, ROWS, BEAMS, STEPS = 400, 8, 5, 12
LEARNT = {"topics": 20, "tags": ["NOUN"]}


def made_up(words: list[str], source: int, summary: int) -> Row:
    def text(length: int) -> str:
        return " ".join(random.choices(words, k=length))

    return {
        "paragraphs": [text(min(source, 50)) for _ in range(max(source // 50, 1))],
        "summary": [text(min(summary, 23)) for _ in range(max(summary // 23, 1))],
        "choices": [text(9)],
        "templates": [{"text": text(9)} for _ in range(30)],
    }


def training_rate(system: Any, items: list[Any]) -> float:
    settings = system.settings.model_copy(update={"epochs": 1})
    with tempfile.TemporaryDirectory() as folder:
        trainer = Trainer(system.network, Data(items, [], collate, len), settings, Path(folder))
        starts: list[float] = []
        hook = system.network.register_forward_pre_hook(lambda *_: starts.append(now()))
        system.network = trainer.fit()[0]
        hook.remove()
    return settings.batch_size * (len(starts) - 3) / (starts[-1] - starts[2])


@torch.no_grad()
def token_milliseconds(network: Any, items: list[Any]) -> list[float]:
    """A step of the decoder, with the reordering of its state that a beam search does."""
    device, times = network.embedding.weight.device, []
    rows = torch.arange(ROWS, device=device)
    with autocast(device):
        memory = network.encode(to_device(collate(items[:ROWS]), device))
        state = {name: torch.stack([own] * BEAMS, 1) for name, own in network.start(memory).items()}
        for token in range(TOKENS):
            start, parents = now(), torch.randint(BEAMS, (ROWS, BEAMS), device=device)
            words = parents + len(SPECIALS) if token else torch.full_like(parents, START)
            _, state = network.step(words, state, memory)
            state = reordered(state, rows, parents)
            times.append(1000 * (now() - start))
    return [round(median(times[end - 20 : end]), 1) for end in (25, 100, TOKENS)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("systems", nargs="*")
    parser.add_argument("--preset", default="quick", choices=("quick", "paper"))
    options = parser.parse_args()
    config = {"datasets": {"none": {"path": "none"}}, "preset": options.preset}
    variants = Experiment(config, "the benchmark").variants
    names = options.systems or [name for name, own in variants.items() if "copying" in own.training]
    table: list[list[object]] = [["system", "examples a second", "ms at token 25", "100", TOKENS]]
    for name in names:
        entry = SYSTEMS[name]
        assert entry.training
        settings: Any = entry.training(**variants[name].training)
        words = [f"w{number}" for number in range(settings.vocabulary_size - len(SPECIALS))]
        system = entry.code()(settings, Vocabulary([*SPECIALS, *words]), {}, LEARNT)
        sizes = (settings.source_tokens, 70) if isinstance(settings, DocumentTraining) else (34, 9)
        items = [system.item(made_up(words, *sizes)) for _ in range(STEPS * settings.batch_size)]
        rate = training_rate(system, items)
        table.append([name, round(rate), *token_milliseconds(system.network, items)])
    print(device_name())
    print_table(table)


if __name__ == "__main__":
    main()

"""TWAG's training speed, beside the same network's when it is run as its authors ran theirs.

python benchmarks/twag_speed.py results/DATASET [--preset paper] [--examples 320]

It reads `examples.parquet` and `topics.parquet`, needs no network, and uses a GPU if there is one.
"""

import argparse
import random
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from unittest.mock import patch

import torch
from torch import Tensor, nn

from harness import print_table
from ledesmith.nn.batches import bucketed_batches, to_device
from ledesmith.nn.blocks import AdditiveAttention
from ledesmith.nn.copy_trace import CopyTrace
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.optimizers import make_optimizer
from ledesmith.systems.stages import Corpus
from ledesmith.systems.twag import PAPER, TwagTraining
from ledesmith.systems.twag import system as twag
from ledesmith.systems.twag.network import Memory, Plan, TwagNetwork
from timing import device_name, race

WIKICATSUM = 50_000  # training examples in a domain


def _encode(network: TwagNetwork, source: list[Tensor]) -> Memory:
    states, topics = [], []
    for words in source:
        topics.append(torch.zeros(1, network.first_state.in_features, device=words.device))
        if len(words):
            inputs = network.dropout(network.embed(words[None]))
            own, topics[-1] = network.encoder(inputs, words.new_tensor([len(words)]))
            states.append(network.dropout(own))
    every, words = torch.cat(states, 1), torch.cat(source)[None]
    has_topic = words.new_tensor([list(map(len, source))]) > 0
    owners = torch.cat([torch.full_like(part, topic) for topic, part in enumerate(source)])[None]
    keys = network.attention.keys(every)
    return Memory(words, every, keys, torch.stack(topics, 1), has_topic, owners)


def _by_autograd(layer: AdditiveAttention, queries: Tensor, keys: Tensor, *_: Tensor) -> Tensor:
    return layer._in_pieces(queries, keys)


@patch.object(AdditiveAttention, "_by_row", _by_autograd)
def loss_alone(network: TwagNetwork, item: twag.Item) -> Tensor:
    as_ids = partial(torch.tensor, dtype=torch.long, device=network.embedding.weight.device)
    memory, count = _encode(network, list(map(as_ids, item.source))), len(item.target)
    plan, losses = network.plan(memory, count + 1), []
    trace = CopyTrace.empty(memory.words)
    for number, sentence in enumerate(map(as_ids, item.target)):
        step = Plan(*(column[:, number, None] for column in plan))
        losses.append(-network.word_log_probs(sentence[None, None], memory, step, trace).mean())
        if network.copy_bias:
            trace = trace.after_sentence(sentence[None, :-1], memory.words)
    is_last = as_ids([0] * count + [1]).float()
    stop = nn.functional.binary_cross_entropy_with_logits(
        plan.stop_logits[0], is_last, reduction="sum"
    )
    return torch.stack(losses).mean() + network.stop_weight * stop


def loss_together(network: TwagNetwork, items: list[twag.Item]) -> Tensor:
    device = network.embedding.weight.device
    with autocast(device):
        return network(to_device(twag.collate(items), device)).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--preset", default="quick", choices=("quick", "paper"))
    parser.add_argument("--examples", type=int, default=320)
    options = parser.parse_args()
    changes = PAPER if options.preset == "paper" else {}
    own = {key: value for key, value in changes.items() if key in TwagTraining.model_fields}
    settings = TwagTraining.model_validate(own)
    corpus = Corpus(options.dataset / "examples.parquet", options.dataset / "topics.parquet")
    with tempfile.TemporaryDirectory() as folder:  # one step, for the real vocabulary
        first = settings.model_copy(update={"max_steps": 1})
        card = twag.train(corpus, first, Path(folder), Path(folder))
        system = twag.load(Path(folder), card)
    network, every = system.network.to(pick_device()), list(map(system.item, corpus.read("train")))
    # Batches as a whole epoch has them, since a larger pool leaves less padding.
    order = bucketed_batches([item.length() for item in every], settings.batch_size, "seed")
    batches = [[every[n] for n in ns] for ns in order[: options.examples // settings.batch_size]]
    items = [item for batch in batches for item in batch]
    few = random.Random(0).sample(items, max(len(items) // 5, 1))
    with torch.no_grad():  # the two ways must be one model
        ours = network(to_device(twag.collate(few[:4]), network.embedding.weight.device))
        plain = torch.stack([loss_alone(network, item) for item in few[:4]])
        torch.testing.assert_close(plain, ours, rtol=1e-3, atol=1e-3)
    optimizer = make_optimizer(network.train(), settings)

    def train(loss: Callable[..., Tensor], steps: Sequence, done: list) -> list:
        for step in steps:
            loss(network, step).backward()
            nn.utils.clip_grad_norm_(network.parameters(), settings.clip_norm)
            optimizer.step()
            optimizer.zero_grad()
        return done

    ways = {
        "one example, topic and sentence at a time": partial(train, loss_alone, few, few),
        "Ledesmith": partial(train, loss_together, batches, items),
    }
    results = list(race(ways))
    table: list[list[object]] = [
        [device_name(), "examples a second", "times the first", "minutes for 50,000"]
    ]
    for name, rate, _ in results:
        minutes = WIKICATSUM / rate / 60
        table.append([name, f"{rate:.1f}", f"{rate / results[0].rate:.1f}", f"{minutes:.0f}"])
    print_table(table)


if __name__ == "__main__":
    main()

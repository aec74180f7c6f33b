"""How quickly paragraphs are labelled, beside fixed-length fp32 batches in the corpus's order.

python benchmarks/detector_speed.py results/DATASET [--paragraphs 3000]

The screen learns from the training split first, which is timed apart. The rest is on other splits.
"""

import argparse
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import torch

from harness import print_table
from ledesmith import tables
from ledesmith.config.settings import Detector
from ledesmith.nn.device import cpu_has_bf16
from ledesmith.sampling import sample
from ledesmith.topics.detector import TopicDetector
from ledesmith.topics.screen import SAMPLE, Labeller, screened
from timing import compared, now, race


@torch.no_grad()
def fixed_length(detector: TopicDetector, texts: list[str]) -> list[str]:
    encoder, topics = detector.encoder, []
    shape = {"padding": "max_length", "truncation": True, "max_length": encoder.max_tokens}
    for batch in tables.chunks(texts, 32):
        inputs = encoder.tokenizer(batch, return_tensors="pt", **shape).to(encoder.model.device)
        topics += detector.head(encoder(inputs)).argmax(-1).tolist()
    return [detector.topics[topic] for topic in topics]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("--paragraphs", type=int, default=3000)
    options = parser.parse_args()
    examples = options.dataset / "examples.parquet"
    detector = TopicDetector.load(options.dataset / "detector")
    training = (text for row in tables.read_split(examples, "train") for text in row["paragraphs"])
    others = (row["paragraphs"] for row in tables.read(examples) if row["split"] != "train")
    texts = list(islice((text for own in others for text in own), options.paragraphs))
    start, error = now(), Detector().screen_error
    screen = screened(detector.predict, sample(training, SAMPLE), detector.words_read, error)
    print(f"the screen took {now() - start:.0f} s to learn; bf16 in hardware: {cpu_has_bf16()}")

    def in_chunks(label: Labeller) -> Callable[[], list[str]]:
        return lambda: [topic for chunk in tables.chunks(texts, 1024) for topic, _ in label(chunk)]

    ways = {
        "fixed-length fp32": lambda: fixed_length(detector, texts),
        "sorted by length": in_chunks(detector.predict),
        "sorted and screened": in_chunks(screen),
    }
    print_table(compared(race(ways, turns=1), "paragraphs"))


if __name__ == "__main__":
    main()

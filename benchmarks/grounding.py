"""How true to their sources a dataset's systems are, and how they compare with `bart`.

python benchmarks/grounding.py results/films SYSTEM... [--sentences 200]

The judge is not the model that `ledesmith` filters with, and has no check of names to help it.
"""

import argparse
import random
from pathlib import Path
from statistics import fmean

import ledesmith
from ledesmith import tables
from ledesmith.metrics.rouge import rouge
from ledesmith.metrics.significance import paired_difference
from ledesmith.metrics.support import Evidence, load_checker
from ledesmith.systems.bart import source_text
from ledesmith.tables import Row
from ledesmith.text.names import Known, names_and_numbers
from ledesmith.text.paragraphs import all_sentences

JUDGE = "facebook/bart-large-mnli"


def absent_share(rows: list[Row], outputs: list[list[str]]) -> float:
    absent = total = 0
    for row, sentences in zip(rows, outputs, strict=True):
        known = Known(source_text(row))
        absent += sum(len(known.absent(sentence)) for sentence in sentences)
        total += sum(1 for sentence in sentences for _ in names_and_numbers(sentence))
    return absent / total


def judged(rows: list[Row], outputs: list[list[str]], size: int) -> str:
    every = [(row, s) for row, own in zip(rows, outputs, strict=True) for s in own]
    drawn, pairs = random.Random(0).sample(every, min(size, len(every))), []
    for row, claim in drawn:
        evidence = Evidence(all_sentences(row), row["title"])
        if evidence.verbatim(claim) is None:
            pairs.append((evidence.premise(evidence.passages(claim)), claim))
    passed = sum(score >= 0.5 for score in load_checker(JUDGE).entailment(pairs))
    copied = len(drawn) - len(pairs)
    share = (copied + passed) / len(drawn)
    return f"{share:.1%} of {len(drawn)} supported: {copied} copied, and {passed} of {len(pairs)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("systems", nargs="+")
    parser.add_argument("--sentences", type=int, default=200, help="to draw for the judge")
    options = parser.parse_args()
    rows = list(tables.read_split(options.dataset / "examples.parquet", "test"))
    backbone = ledesmith.load(options.dataset / "bart/model").backbone
    sizes = backbone.count(list(map(source_text, rows)))
    is_long = [size > backbone.settings.source_tokens for size in sizes]

    def read(system: str) -> tuple[list[list[str]], list[dict[str, float]]]:
        outputs = [
            r["summary"] for r in tables.read(options.dataset / system / "predictions.parquet")
        ]
        return outputs, [rouge(own, row["summary"]) for own, row in zip(outputs, rows, strict=True)]

    _, baseline = read("bart")
    for system in options.systems:
        outputs, scores = read(system)
        means = "/".join(f"{fmean(s[name] for s in scores):.1f}" for name in scores[0])
        words = fmean(len(" ".join(sentences).split()) for sentences in outputs)
        print(f"{system}: ROUGE-1/2/L/Lsum {means}, {words:.0f} words")
        print(f"  {absent_share(rows, outputs):.1%} of names and numbers absent")
        for label, wanted in (("over the budget", True), ("within it", False)):
            chosen = [n for n, long in enumerate(is_long) if long == wanted]
            own, theirs = ([s[n]["rouge1"] for n in chosen] for s in (scores, baseline))
            print(f"  ROUGE-1 less bart's, {len(own)} {label}: {paired_difference(own, theirs)}")
        if options.sentences:
            print(f"  {judged(rows, outputs, options.sentences)}", flush=True)


if __name__ == "__main__":
    main()

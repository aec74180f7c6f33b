"""Systems' ROUGE, beside how true to their sources they are and how often they stammer.

python benchmarks/grounding.py results/films SYSTEM... [--sentences 150]

The gain is the first system's ROUGE-1 less each other's. With `--sentences`, a judge reads so many
of each system's. It is not the model that `ledesmith` filters with, and has no check of names.
"""

import argparse
import random
import re
from pathlib import Path
from statistics import fmean, median

from harness import print_table
from ledesmith import tables
from ledesmith.grounding.overlap import Overlap
from ledesmith.io.hub import locate
from ledesmith.metrics.rouge import rouge
from ledesmith.metrics.significance import paired_difference
from ledesmith.nn.entailment import Entailment
from ledesmith.systems.bart.system import source_text
from ledesmith.tables import Row
from ledesmith.text.names import SourceNames, names_and_numbers
from ledesmith.text.paragraphs import all_sentences
from ledesmith.text.tokens import stems

JUDGE = "facebook/bart-large-mnli"
_ROUGES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeLsum": "ROUGE-Lsum"}
_STAMMER = re.compile(r"\b(\w+(?: \w+)?)(?:,| and)? \1\b")


def absent_share(rows: list[Row], outputs: list[list[str]]) -> float:
    absent = total = 0
    for row, sentences in zip(rows, outputs, strict=True):
        known = SourceNames(source_text(row))
        absent += sum(len(known.absent(sentence)) for sentence in sentences)
        total += sum(1 for sentence in sentences for _ in names_and_numbers(sentence))
    return absent / max(total, 1)


def length(sentences: list[str]) -> int:
    return len(" ".join(sentences).split())


def quoted_share(rows: list[Row], outputs: list[list[str]]) -> float:
    """Of the sentences, those that stand whole in their source."""
    sources = (Overlap(all_sentences(row)) for row in rows)
    return fmean(
        source.verbatim(sentence) is not None
        for source, sentences in zip(sources, outputs, strict=True)
        for sentence in sentences
    )


def copied_share(rows: list[Row], outputs: list[list[str]]) -> float:
    """Of the sentences, those with a source's stems, the title's aside, give or take one."""
    copies = []
    for row, sentences in zip(rows, outputs, strict=True):
        title = set(stems(row["title"]))
        sources = [set(stems(text)) - title for text in all_sentences(row)]
        said = (set(stems(sentence)) - title for sentence in sentences)
        copies += [any(len(own ^ source) <= 1 for source in sources) for own in said]
    return fmean(copies)


def judged(rows: list[Row], outputs: list[list[str]], size: int) -> str:
    every = [(row, s) for row, own in zip(rows, outputs, strict=True) for s in own]
    drawn, pairs = random.Random(0).sample(every, min(size, len(every))), []
    for row, claim in drawn:
        evidence = Overlap(all_sentences(row), row["title"])
        if evidence.verbatim(claim) is None:
            pairs.append((evidence.premise(evidence.passages(claim)), claim))
    passed = sum(odds >= 0 for odds in Entailment(locate(JUDGE)).log_odds(pairs))
    copied = len(drawn) - len(pairs)
    share = (copied + passed) / len(drawn)
    return f"{share:.1%} of {len(drawn)} supported: {copied} copied, and {passed} of {len(pairs)}"


def stammers(row: Row, sentences: list[str]) -> bool:
    """Whether a word or two come twice in a row, as they do not in the source."""
    source = source_text(row).lower()
    return any(found[0] not in source for found in _STAMMER.finditer(" ".join(sentences).lower()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("systems", nargs="+")
    parser.add_argument("--sentences", type=int, default=0, help="to draw for the judge")
    options = parser.parse_args()
    rows = list(tables.read_split(options.dataset / "examples.parquet", "test"))
    references = [row["summary"] for row in rows]
    print(f"{absent_share(rows, references):.1%} of the references' names and numbers are absent")
    print(f"their median length is {median(map(length, references)):.0f} words")
    columns = "first words median absent quoted copied stammer gain p judge".split()
    table = [["system", *_ROUGES.values(), *columns]]
    first: list[float] = []
    for system in options.systems:
        path = options.dataset / system / "predictions.parquet"
        outputs = [row["summary"] for row in tables.read(path)]
        scores = [rouge(*pair) for pair in zip(outputs, references, strict=True)]
        own = [score["rouge1"] for score in scores]
        first = first or own
        openings = (rouge(a[:1], b[:1]) for a, b in zip(outputs, references, strict=True))
        difference = paired_difference(first, own)
        table.append(
            [
                f"`{system}`",
                *(f"{fmean(score[name] for score in scores):.1f}" for name in _ROUGES),
                f"{fmean(score['rouge1'] for score in openings):.1f}",
                *(f"{average(map(length, outputs)):.0f}" for average in (fmean, median)),
                f"{absent_share(rows, outputs):.1%}",
                f"{quoted_share(rows, outputs):.0%}",
                f"{copied_share(rows, outputs):.0%}",
                f"{fmean(map(stammers, rows, outputs)):.1%}",
                f"{difference[0]:.1f}",
                f"{difference[-1]:.3f}",
                judged(rows, outputs, options.sentences) if options.sentences else "",
            ]
        )
    print_table(table)


if __name__ == "__main__":
    main()

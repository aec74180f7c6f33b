"""`summarize --model` beside the default, on subjects and sources that the model has not seen.

python benchmarks/any_subject.py DATA MODEL [--split test] [--piles 40] [--save FILE.jsonl]

Each is given the title and 100 words. An article's sources are its paragraphs and its infobox.
"""

import argparse
import json
import logging
from itertools import islice
from pathlib import Path
from statistics import fmean

import genres
from harness import print_table
from ledesmith.config.settings import Scoring
from ledesmith.errors import UserError
from ledesmith.metrics.rouge import rouge
from ledesmith.metrics.support import Judge
from ledesmith.summarizer.engine import Summarizer
from ledesmith.tables import Row
from ledesmith.text.sentences import RuleSplitter


def written(summarizer: Summarizer, row: Row) -> list[str]:
    try:
        abstract = summarizer(texts=row["pile"], title=row["title"], words=100)
    except UserError:
        return []
    return [sentence.text for sentence in abstract.sentences]


def sentences_in(pile: list[str]) -> list[str]:
    lines = (line for text in pile for line in text.splitlines())
    return [sentence for line in lines for sentence in RuleSplitter().split(line)]


def figures(rows: list[Row], outputs: list[list[str]], judge: Judge) -> list[str]:
    pairs = list(zip(outputs, rows, strict=True))
    verdicts = judge([(own, sentences_in(row["pile"]), row["title"]) for own, row in pairs])
    return [
        f"{fmean(rouge(own, row['summary'])['rouge1'] for own, row in pairs):.1f}",
        f"{fmean(rouge(own[:1], row['summary'][:1])['rouge1'] for own, row in pairs):.1f}",
        f"{fmean(verdict for own in verdicts for verdict in own):.0%}",
        f"{fmean(len(' '.join(own).split()) for own in outputs):.0f}",
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("model")
    parser.add_argument("--split", default="test")
    parser.add_argument("--piles", type=int, default=40, help="of each set")
    parser.add_argument("--save", type=Path)
    options = parser.parse_args()
    logging.disable(logging.WARNING)
    articles = genres.articles(options.data, "animals", options.split)
    sets = {
        "animals": (row | {"pile": ["\n\n".join(row["paragraphs"])]} for row in articles),
        "search results": genres.piles(options.data, "web", options.split),
    }
    ways = {"default": Summarizer(), "model": Summarizer(model=options.model)}
    judge, saved = Judge(str(Scoring().support_model)), []
    table = [["sources", "writer", "ROUGE-1", "first sentence", "supported", "words"]]
    for name, every in sets.items():
        rows = list(islice(every, options.piles))
        for way, summarizer in ways.items():
            outputs = [written(summarizer, row) for row in rows]
            table.append([name, way, *figures(rows, outputs, judge)])
            saved += [[name, way, r["title"], own] for r, own in zip(rows, outputs, strict=True)]
    print_table(table)
    if options.save:
        options.save.write_text("\n".join(map(json.dumps, saved)), encoding="utf-8")


if __name__ == "__main__":
    main()

"""Fit the lead's grader to `lead-grades.tsv`, and write it into the package.

python benchmarks/fit_lead_grader.py DATA

DATA holds the Wikipedia corpora. A third of the articles is first held out and scored.
"""

import logging
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import genres
from fit_grader import Labelled, fit
from graded import checksum
from ledesmith.documents.passage import from_example
from ledesmith.grounding.extract.grader import BUCKETS, Reading
from ledesmith.grounding.lead.grader import LEAD_GRADER, LeadGrader
from ledesmith.grounding.lead.shortening import cuts_of
from ledesmith.grounding.lead.units import Units
from ledesmith.grounding.write import Request
from ledesmith.text.fitted import Array, Bag, hashed

GRADES = Path(__file__).with_name("lead-grades.tsv")
MATTERS = {"0": 0.0, "1": 0.5, "2": 1.0}
DRAWN_FROM = 420  # the first articles of each corpus


class Article(NamedTuple):
    sentences: Labelled
    cuts: list[tuple[list[str], bool]]  # each one's wording, and whether it is sound


def article_of(units: Units, grades: dict[str, str]) -> Article:
    found = [grades.get(checksum(candidate.text), "") for candidate in units.candidates]
    known = [n for n, grade in enumerate(found) if len(grade) == 2]
    targets = np.full((len(found), 2), np.nan, np.float32)
    for n in known:
        targets[n] = found[n][0] == "S", MATTERS[found[n][1]]
    every = (cut for n in known for cut in cuts_of(units.candidates[n].text))
    cuts = [(cut.wording, grades.get(checksum(cut.text), "")) for cut in every]
    labelled = Labelled(units.reading(), targets, np.zeros(0))
    return Article(labelled, [(own, grade == "S") for own, grade in cuts if len(grade) == 1])


def articles(data: Path) -> Iterator[Article]:
    lines = (line.split("\t") for line in GRADES.read_text(encoding="utf-8").splitlines())
    graded = {(corpus, title): grades.split() for corpus, title, grades in lines}
    for corpus in dict.fromkeys(corpus for corpus, _ in graded):
        for row in islice(genres.articles(data, corpus, "train"), DRAWN_FROM):
            if grades := graded.pop((corpus, row["title"]), None):
                units = Units(Request(row["title"], from_example(row), [], row["domain"]), False)
                yield article_of(units, {own[:6]: own[6:] for own in grades})


def fit_cuts(given: Sequence[Article]) -> Bag:
    wording, is_sound = zip(*(cut for article in given for cut in article.cuts), strict=True)
    buckets = hashed(wording, BUCKETS)
    sizes = np.array(list(map(len, buckets)))
    values, starts = np.repeat(sizes**-0.5, sizes), np.r_[0, sizes.cumsum()]
    rows = csr_matrix((values, np.concatenate(buckets), starts), (len(buckets), BUCKETS))
    model = LogisticRegression(C=6, max_iter=500).fit(rows, is_sound)
    return Bag(model.coef_[0].astype(np.float16), np.asarray(model.intercept_[0], np.float32))


def fitted(given: Sequence[Article]) -> LeadGrader:
    return LeadGrader(fit([article.sentences for article in given]), fit_cuts(given))


def _report(name: str, wanted: Array, scores: Array) -> None:
    better = wanted[scores > np.median(scores)]
    print(
        f"{name}: {wanted.mean():.0%} of {len(wanted):,}, and {better.mean():.0%} of the better "
        f"half; AUC {roc_auc_score(wanted, scores):.2f}"
    )


def report(grader: LeadGrader, held: Sequence[Article]) -> None:
    def scores(reading: Reading) -> Array:
        return np.stack([*grader(reading).values(), reading.columns["worth"]], 1)

    own = [article.sentences for article in held]
    alone, matters = np.concatenate([x.targets[x.is_graded] for x in own]).T
    found = np.concatenate([scores(x.reading)[x.is_graded] for x in own]).T
    _report("sentences that stand alone", alone > 0, found[0])
    _report("sentences that a lead might have", matters > 0, found[1])
    _report("the same, by the ranker", matters > 0, found[2])
    wording, is_sound = zip(*(cut for article in held for cut in article.cuts), strict=True)
    _report("sound cuts", np.array(is_sound), grader.cuts(wording))


def main() -> None:
    logging.disable(logging.WARNING)
    given = list(articles(Path(sys.argv[1])))
    report(fitted([article for n, article in enumerate(given) if n % 3]), given[::3])
    fitted(given).save(LEAD_GRADER)
    print(f"{LEAD_GRADER}: {LEAD_GRADER.stat().st_size // 1000} KB, from {len(given):,} articles")


if __name__ == "__main__":
    main()

"""A trained detector's accuracy, beside a TF-IDF linear classifier's on the same split.

python benchmarks/detector_baseline.py results/DATASET
"""

import sys
from pathlib import Path

import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from harness import print_table
from ledesmith.nn.folder import read_card


def main() -> None:
    folder = Path(sys.argv[1])
    splits = dict(iter(pd.read_parquet(folder / "paragraphs.parquet").groupby("split")))
    linear = make_pipeline(TfidfVectorizer(sublinear_tf=True), LinearSVC(random_state=0))
    linear.fit(splits["train"].text, splits["train"].topic)
    card = read_card(folder / "detector")
    rows = [["split", "paragraphs", "detector", "TF-IDF and a linear SVM"]]
    for name in ("valid", "test"):
        accuracies = card[name]["accuracy"], linear.score(splits[name].text, splits[name].topic)
        rows.append([name, f"{len(splits[name]):,}", *(f"{value:.1%}" for value in accuracies)])
    print_table(rows)


if __name__ == "__main__":
    main()

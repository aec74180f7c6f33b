import random

import pytest

from fixtures import example
from ledesmith import tables
from ledesmith.topics import detect
from ledesmith.topics.screen import screened

WORDS = {"plot": "he flees town", "cast": "she plays him", "reception": "critics loved it"}


def texts(count, seed, topics=tuple(WORDS)):
    """Two in three are plain. The rest have both topics' words, and only their order tells."""
    draw = random.Random(seed)
    pairs = (draw.sample(topics, 2) for _ in range(count))
    return [
        f"{WORDS[a]} {WORDS[b] * (n % 3 == 0)} w{draw.randrange(50)}"
        for n, (a, b) in enumerate(pairs)
    ]


class Detector:
    words_read = 20

    def __init__(self):
        self.asked = 0

    def predict(self, texts):
        self.asked += len(texts)
        return [
            (next((t for t, w in WORDS.items() if x.startswith(w)), "rare"), 0.5) for x in texts
        ]


@pytest.mark.parametrize("topics", [("plot", "cast"), tuple(WORDS)])
def test_plain_cases_skip_the_detector_and_few_labels_change(topics):
    detector, unseen = Detector(), texts(3000, 2, topics)
    label = screened(detector.predict, [*texts(1500, 1, topics), "an oddity"], 20, 0.01)
    detector.asked = 0
    labels = label(unseen)
    assert 800 < detector.asked <= 1000
    changed = sum(a[0] != b[0] for a, b in zip(labels, detector.predict(unseen), strict=True))
    assert changed < 0.02 * len(unseen)
    assert label([]) == []


def test_with_nothing_to_learn_the_detector_labels_everything():
    detector = Detector()
    for sample in ([], [WORDS["plot"]] * 50):
        assert screened(detector.predict, sample, 20, 0.01) == detector.predict


def test_only_a_large_corpus_is_screened_and_only_train_is_learnt_from(tmp_path, monkeypatch):
    rows = [example("a", texts(60, 1), ["x"], "train"), example("b", texts(400, 2), ["x"], "test")]
    tables.write(tmp_path / "examples", tables.EXAMPLES, rows)

    def sampled(size, error):
        monkeypatch.setattr(detect, "SAMPLE", size)
        detect.labeller(detector := Detector(), tmp_path / "examples", error)
        return detector.asked

    assert [sampled(100, 0.01), sampled(50, 0.01), sampled(200, 0.01), sampled(50, 0)] == [
        60,
        50,
        0,
        0,
    ]

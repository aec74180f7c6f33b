import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from ledesmith.config.settings import Scoring
from ledesmith.metrics.entities import entity_finder
from ledesmith.metrics.rouge import NAMES, rouge, rouge_scores, tokenizer_for
from ledesmith.metrics.scores import Pair, score_pairs, summarise


def test_rouge_by_hand():
    # 7 tokens against 6, and 5 are shared. 3 of the 6 and 5 bigrams are shared. The longest
    # common subsequence is "the cat sat"; sentence by sentence, "dog bark" counts too.
    scores = rouge(["Dogs barked loudly.", "The cat sat down."], ["The cat sat.", "A dog barks."])
    assert scores == pytest.approx(
        {"rouge1": 1000 / 13, "rouge2": 600 / 11, "rougeL": 600 / 13, "rougeLsum": 1000 / 13}
    )


SENTENCES = st.lists(
    st.lists(st.sampled_from("the cats cat running ran café 3.5 well-known it's".split())).map(
        " ".join
    ),
    max_size=3,
)


@given(SENTENCES, SENTENCES)
def test_rouge_equals_the_reference_package(prediction, reference):
    theirs = RougeScorer(NAMES, use_stemmer=True).score("\n".join(reference), "\n".join(prediction))
    assert rouge(prediction, reference) == pytest.approx(
        {n: 100 * theirs[n].fmeasure for n in NAMES}
    )


@given(SENTENCES, st.lists(SENTENCES, min_size=1, max_size=3))
def test_precision_recall_and_several_references_equal_the_package(prediction, references):
    scorer = RougeScorer(NAMES, use_stemmer=True)
    theirs = scorer.score_multi(list(map("\n".join, references)), "\n".join(prediction))
    for engine in ("fast", "rouge-score"):
        ours = rouge_scores(prediction, references, engine)
        assert all(ours[name] == pytest.approx(tuple(theirs[name]), abs=1e-9) for name in NAMES)


@given(*[st.lists(st.text("abc ", max_size=150).map(" ".join), max_size=4)] * 2)
def test_long_sentences_with_many_ties_equal_the_package(prediction, reference):
    ours, theirs = (rouge_scores(prediction, [reference], e) for e in ("fast", "rouge-score"))
    assert ours == theirs


def test_the_perl_scripts_stems():
    words = "children were men best testes played agreement professional"
    assert tokenizer_for("", "rouge155").tokenize(words) == (
        "child be men well testes plai agreem profess".split()
    )


def test_rouge155_matches_every_recorded_score(shared):
    for line in (shared / "cases/rouge155.jsonl").read_text(encoding="utf-8").strip().split("\n"):
        case = json.loads(line)
        ours = rouge_scores([case["prediction"]], [[case["reference"]]], "rouge155")
        for name in ("rouge1", "rouge2", "rougeLsum"):
            recorded = case[name.removesuffix("sum")]
            assert ours[name] == pytest.approx([recorded[part] for part in "prf"], abs=2e-5)


@pytest.mark.parametrize("text", ["Кошка спит дома.", "猫が家で寝ている。", "बिल्ली घर में है"])
def test_other_scripts_are_not_scored_zero(text):
    assert set(rouge([text], [text]).values()) == {100}


def capitalised(texts):
    return [[word.strip(".,") for word in text.split() if word[0].isupper()] for text in texts]


def test_the_four_measures_by_hand():
    pairs = [
        # Content words: ada, met, boris, cora, paris, paris. Only the first two are in the source.
        Pair(["Ada met Boris and Cora in Paris, in Paris."], ["Boris left."], "ADA met Corazon."),
        Pair(["Rain fell."], ["It rained all day long."], "Rain fell on Monday."),
        Pair([], ["Something happened."], "Anything."),
        Pair(["..."], [], "Anything."),
    ]
    scores = score_pairs(pairs, capitalised)
    assert [row["len_dif"] for row in scores] == [7, 3, 2, 0]
    assert [row["copy"] for row in scores] == pytest.approx([100 / 3, 100, 0, 0])
    assert [row["new_ne"] for row in scores] == [2, 0, 0, 0]
    assert [row["rouge1"] for row in scores[2:]] == [0, 0]
    totals = summarise(scores)
    assert {name: totals[name] for name in totals if name not in NAMES} == pytest.approx(
        {"len_dif": 3, "len_dif_std": 6.5**0.5, "less_3": 3, "copy": 100 / 3, "new_ne": 0.5}
    )


def test_new_ne_is_absent_rather_than_zero_without_a_model():
    assert summarise(score_pairs([Pair(["Ada left."], ["She left."], "")], None))["new_ne"] is None


@pytest.mark.hub
def test_the_default_tagger_finds_an_invented_name_and_place(hub_model):
    source = "Maria Lopez shot the film."
    pair = Pair(["It was directed by John Carter and Maria Lopez in Berlin."], ["A film."], source)
    finder = entity_finder(hub_model(Scoring().entity_model))
    assert score_pairs([pair], finder)[0]["new_ne"] == 2


def test_any_spacy_pipeline_can_tag(tmp_path):
    import spacy

    pipeline = spacy.blank("en")
    patterns = [{"label": "GPE", "pattern": "Vantry"}, {"label": "DATE", "pattern": "1999"}]
    pipeline.add_pipe("entity_ruler").add_patterns(patterns)
    pipeline.to_disk(tmp_path)
    assert entity_finder(f"spacy:{tmp_path}")(["To Vantry in 1999.", "No."]) == [["Vantry"], []]


def test_stemming_loads_no_scipy_and_leaves_nltk_whole_for_others():
    code = (
        "import sys; from ledesmith.metrics.stemming import PorterStemmer;"
        "print(PorterStemmer().stem('running'), 'scipy' in sys.modules);"
        "from nltk.metrics.association import fisher_exact; print(fisher_exact.__module__[:5])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.split() == ["run", "False", "scipy"]

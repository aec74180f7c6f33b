"""`ledesmith score`, and the metrics that only it and the score stage compute."""

import json

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import stats

import ledesmith
from ledesmith.cli import main
from ledesmith.errors import UserError
from ledesmith.metrics import ngrams
from ledesmith.metrics.significance import interval, paired_difference
from ledesmith.nn.pretrained import load_pretrained

NO_MODELS = {"entity_model": None, "support_model": None}


def write(path, content):
    lines = [line if isinstance(line, str) else json.dumps(line) for line in content]
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    return str(path)


def test_a_text_file_is_split_into_sentences_and_a_blank_line_counts(tmp_path, capsys):
    predictions = write(tmp_path / "p.txt", ["Dogs barked loudly. The cat sat down.", "", "..."])
    references = write(tmp_path / "r.txt", ["The cat sat. A dog barks.", "Rain fell.", "Snow."])
    arguments = ["score", "--predictions", predictions, "--references", references]
    assert main([*arguments, "--json", "--per-example", str(tmp_path / "each.parquet")]) == 0
    out, err = capsys.readouterr()
    result = json.loads(out)
    # As worked out in test_metrics.py, and two pairs that score 0.
    assert (result["rougeL"], result["rougeLsum"]) == pytest.approx((200 / 13, 1000 / 39))
    assert (result["rouge1_precision"], result["rouge1_recall"]) == pytest.approx(
        (500 / 21, 500 / 18)
    )
    assert (result["less_3"], result["copy"], result["new_ne"]) == (2, None, None)
    assert result["signature"].startswith("engine:fast|tok:ascii|stem:porter-nltk|refs:1|")
    assert "1 of 3 predictions are empty" in err
    assert list(pd.read_parquet(tmp_path / "each.parquet").rouge1)[1:] == [0, 0]
    assert main([*arguments, "--engine", "rouge155"]) == 0
    assert "rougeLsum       25.64" in capsys.readouterr().out


def test_rows_are_matched_by_id_and_the_best_reference_counts(tmp_path):
    predictions = write(
        tmp_path / "p.jsonl", [{"id": 2, "summary": "b"}, {"id": 1, "summary": ["a"]}]
    )
    first = write(tmp_path / "r.jsonl", [{"id": "1", "summary": "a"}, {"id": "2", "summary": "x"}])
    assert ledesmith.score(predictions, first)["rouge1"] == 50
    result = ledesmith.score(predictions, first, more_references=[["y", "b"]])
    assert result["rouge1"] == 100 and "refs:2" in result["signature"]


@pytest.mark.parametrize(
    ("predictions", "references", "message"),
    [
        (["a", "b"], ["a"], r"p\.txt has 2 lines but .*r\.txt has 1"),
        (
            [{"id": "x", "summary": "a"}],
            [{"id": "y", "summary": "a"}],
            r"1 only in .*p\.txt, such as 'x'; 1 only in .*r\.txt, such as 'y'",
        ),
        ([{"id": 1, "summary": "a"}] * 2, ["a", "b"], "the id '1' more than once"),
        ([{"summary": "a"}, "{oops"], ["a", "b"], r"p\.txt, line 2: is not valid JSON"),
        ([{"mine": "a"}], ["a"], "line 1: has no `summary`, only mine"),
        ([{"summary": 7}], ["a"], "line 1: holds 7"),
        ([], ["a"], "holds no predictions"),
    ],
)
def test_files_that_do_not_line_up_are_refused(tmp_path, predictions, references, message):
    with pytest.raises(UserError, match=message):
        ledesmith.score(
            write(tmp_path / "p.txt", predictions), write(tmp_path / "r.txt", references)
        )


def test_repetition_and_novelty_by_hand():
    # Trigrams: abc bca cab abc bcz. New to the source: z, of 7; ca and cz, of 6 bigrams.
    result = ledesmith.score(["a b c a b c z"], ["a"], ["a b c"], **NO_MODELS)
    assert (result["repetition"], result["novel_1"], result["novel_2"]) == pytest.approx(
        (20, 100 / 7, 100 / 3)
    )


def test_a_sentence_with_nine_tenths_of_one_source_sentence_in_order_is_a_copy():
    source = ["a b c d e f g h i j k l", "m n o p q"]
    copies = ["a b c d e f g h i z", "b d f h", "M n, o."]
    own = ["a b c d e f g h y z", "e d c b a", "a b c m n o", "z", "q p"]
    assert ngrams.own_sentences([*copies, *own], source) == 100 * 5 / 8


def test_another_script_is_scored_and_said_to_be(caplog):
    result = ledesmith.score(["Кошка спит."], ["Кошка спит дома."])
    assert result["rouge1"] == pytest.approx(80) and "any-script" in result["signature"]
    assert "another script" in caplog.text


def test_intervals_and_tests_agree_with_theory_and_are_seeded():
    random = np.random.default_rng(3)
    one = random.normal(30, 10, 400)
    other = one + random.normal(-0.4, 4, 400)
    assert interval(one) == interval(one)
    assert interval(one) == pytest.approx(
        stats.norm.interval(0.95, one.mean(), stats.sem(one)), abs=0.1
    )
    gap = paired_difference(one, other)
    assert gap.mean == pytest.approx(one.mean() - other.mean())
    assert gap.p == pytest.approx(stats.ttest_rel(one, other).pvalue, abs=0.02)
    assert paired_difference(one, one).p == paired_difference([9], [1]).p == 1


def test_a_baseline_gives_a_paired_test():
    result = ledesmith.score(["a b"] * 12, ["a b"] * 12, baseline=["a c"] * 12)
    assert result["rouge1_gain"] == 50 and result["rouge1_p"] < 0.01


def test_bertscore_is_the_f1_of_greedy_matches(encoder):
    model, tokenizer = load_pretrained(encoder)
    texts = ["a tailor leaves", "the tailor finds a boat"]
    with torch.no_grad():
        own, theirs = (model(**tokenizer(t, return_tensors="pt"))[0][0] for t in texts)

    def matched(these, those):
        return np.mean(
            [max(float(torch.cosine_similarity(a, b, 0)) for b in those) for a in these[1:-1]]
        )

    expected = 100 * stats.hmean([matched(own, theirs), matched(theirs, own)])
    result = ledesmith.score([texts[0], ""], [texts[1]] * 2, bertscore_model=str(encoder))
    assert result["bertscore"] == pytest.approx(expected / 2, abs=1e-3)


@pytest.mark.hub
def test_a_false_summary_can_win_on_rouge_but_not_on_support():
    source = ["Ada Quill directed the film, which stars Boris Venn. It grossed $9 million."]
    reference = ["The film was directed by Ada Quill. It grossed $9 million at the box office."]
    false, true = (
        ledesmith.score([text], reference, source, domain="film", entity_model=None)
        for text in (reference[0].replace("Ada Quill", "Boris Venn"), "Quill was its director.")
    )
    assert false["rouge1"] > true["rouge1"] and false["support"] <= 50 and true["support"] == 100
    assert (false["topic_coverage"], true["topic_coverage"] <= 50) == (100, True)

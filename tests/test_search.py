import itertools

import pytest
import torch

from ledesmith.config.settings import Search
from ledesmith.nn.search import beam_search

START, END, WORDS, ROWS = 0, 1, (2, 3, 4), 7


class TinyModel:
    """The next word depends on the whole prefix, so a wrongly reordered state shows."""

    def __init__(self, seed):
        random = torch.Generator().manual_seed(seed)
        self.words = torch.randn(5, 6, generator=random)
        self.mix = torch.randn(6, 6, generator=random)
        self.out = torch.randn(ROWS, 6, 5, generator=random)
        self.first = torch.randn(ROWS, 1, 6, generator=random)

    def step(self, tokens, state, rows):
        hidden = torch.tanh(state["hidden"] @ self.mix + self.words[tokens])
        return (hidden @ self.out[rows]).log_softmax(-1), {"hidden": hidden}

    def search(self, **settings):
        settings = Search(**{"min_tokens": 0, "max_tokens": 4, "no_repeat_ngram": 0} | settings)
        return beam_search(self.step, {"hidden": self.first}, START, END, settings, [START])

    def log_prob(self, row, words):
        state, total = {"hidden": self.first[[row]]}, 0.0
        for previous, word in itertools.pairwise([START, *words, END]):
            log_probs, state = self.step(torch.tensor([[previous]]), state, torch.tensor([row]))
            total += log_probs[0, 0, word].item()
        return total


def repeats(words, size):
    grams = [words[i : i + size] for i in range(len(words) - size + 1)]
    return size > 0 and len(set(grams)) < len(grams)


@pytest.mark.parametrize("length_penalty", [0, 0.6, 1])
@pytest.mark.parametrize(("min_tokens", "ngram"), [(0, 0), (2, 0), (3, 2), (2, 1)])
def test_a_wide_beam_finds_what_exhaustive_search_finds(length_penalty, min_tokens, ngram):
    model = TinyModel(min_tokens + ngram)
    found = model.search(
        beam_size=200, length_penalty=length_penalty, min_tokens=min_tokens, no_repeat_ngram=ngram
    )
    every = [
        words
        for length in range(min_tokens, 5)
        for words in itertools.product(WORDS, repeat=length)
        if not repeats(words, ngram)
    ]
    for row, hypothesis in enumerate(found):
        score, words = max(
            (model.log_prob(row, w) / (len(w) + 1) ** length_penalty, w) for w in every
        )
        assert hypothesis.tokens == list(words)
        assert hypothesis.score == pytest.approx(score, abs=1e-5)


def test_a_row_gets_the_same_result_alone_as_in_a_batch():
    model = TinyModel(3)
    settings = Search(beam_size=2, min_tokens=1, max_tokens=9, no_repeat_ngram=0)
    together = beam_search(model.step, {"hidden": model.first}, START, END, settings, [START])
    assert len({len(hypothesis.tokens) for hypothesis in together}) > 1
    for row in range(ROWS):

        def step(tokens, state, rows, row=row):
            return model.step(tokens, state, rows + row)

        (alone,) = beam_search(step, {"hidden": model.first[[row]]}, START, END, settings, [START])
        assert alone.tokens == together[row].tokens


def test_a_beam_looks_past_the_greedy_choice():
    # Word 2 is likelier than word 3 at first, but only word 3 leads to a likely end.
    table = torch.tensor(
        [[0, 0, 0.6, 0.4], [0, 1, 0, 0], [0, 0.4, 0.3, 0.3], [0, 0.9, 0.05, 0.05]]
    ).log()

    def search(size):
        settings = Search(beam_size=size, min_tokens=1, length_penalty=0)
        state = {"none": torch.zeros(1, 1)}
        return beam_search(lambda t, s, _: (table[t], s), state, START, END, settings)[0].tokens

    assert (search(1), search(2)) == ([2], [3])

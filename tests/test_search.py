import itertools

import pytest
import torch

from ledesmith.config.settings import Search
from ledesmith.nn.echoes import minor_words, no_echoes
from ledesmith.nn.search import _best, beam_search
from ledesmith.nn.vocabulary import SPECIALS, Vocabulary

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


@pytest.mark.parametrize("size", [3, 64, 65, 200, 1024])
@pytest.mark.parametrize("beams", [1, 5])
def test_the_best_by_blocks_are_the_best_of_all(size, beams):
    torch.manual_seed(size)
    log_probs, totals = torch.randn(7, beams, size), torch.randn(7, beams)
    log_probs[0, 0, -3:] += 9  # several in one block, and that the last
    every = (log_probs + totals[..., None]).flatten(1).topk(min(5, beams * size))
    values, parents, words = _best(log_probs, totals, 5)
    assert torch.equal(values, every.values)
    assert torch.equal(parents * size + words, every.indices)


@pytest.mark.parametrize(
    ("source", "written", "banned"),
    [
        ("Ada Venn", "", ""),
        ("Ada Venn", "Ada", "Ada"),
        ("be", "to be", "be"),
        ("Bo , Ada Venn", "Ada Venn ,", "Ada Venn ,"),
        ("Ada", "the end of", "end of"),
        ("Ada", "Ada a b c d", "b c d"),
        ("Bora Bora <sep> x", "Bora", ""),
        ("Bora Bora <sep> x", "Bora Bora", "Bora"),
        ("by Joel Coen and Ethan Coen", "Joel Coen and Ethan", "Joel Ethan"),
        ("x", "good film <sep> The", "The"),
    ],
)
def test_an_echo_is_banned_unless_the_source_has_it(source, written, banned):
    vocabulary = Vocabulary([*SPECIALS, *sorted({*f"{source} {written}".split()} - {"<sep>"})])

    def ids(text):
        return torch.from_numpy(vocabulary.encode(text.split(), {})).long()

    sources = torch.stack([torch.zeros_like(ids(source)), ids(source)])
    for window, expected in ((4, banned), (0, "")):
        log_probs = torch.zeros(1, 1, len(vocabulary))
        ban = no_echoes(sources, minor_words(vocabulary.tokens), window)
        ban(log_probs, ids(f"<s> {written}")[None, None], torch.tensor([1]))
        found = vocabulary.decode(log_probs[0, 0].nonzero()[:, 0].tolist(), [])
        assert set(found) == set(expected.split())

import random

import pytest
import torch

from fixtures import JOBS, PLACES, THINGS, example
from ledesmith import tables
from ledesmith.errors import UserError
from ledesmith.nn.folder import read_card
from ledesmith.nn.transformer import sinusoids
from ledesmith.nn.vocabulary import END, PAD
from ledesmith.systems import stages
from ledesmith.systems.hibert import (
    HibertDecoding,
    HibertPretraining,
    HibertTraining,
    pretraining_runs,
)
from ledesmith.systems.hibert.network import (
    MASK,
    DocumentEncoder,
    SentenceEncoder,
    SentenceWriter,
    mask_sentences,
)
from ledesmith.systems.hibert.system import Reader

TINY = {"width": 16, "inner_width": 16, "vocabulary_size": 400}


def test_masking_follows_the_papers_shares():
    words = torch.zeros(400, 22, 4, dtype=torch.long)
    words[:, :20, :2] = torch.arange(10, 8010).view(400, 20, 1)
    words[:, :20, 2] = END
    changed, chosen = mask_sentences(words, 0.15, torch.Generator().manual_seed(0))
    assert torch.equal(changed[~chosen], words[~chosen])
    assert chosen.any(1).all() and not chosen[:, 20:].any()
    assert chosen.sum() / 8000 == pytest.approx(0.15, abs=0.015)
    now, was = changed[chosen], words[chosen]
    masked, kept = (now == torch.tensor([MASK, MASK, END, PAD])).all(1), (now == was).all(1)
    assert [masked.float().mean(), kept.float().mean()] == pytest.approx([0.8, 0.1], abs=0.03)
    swapped = ~masked & ~kept
    assert ((now[swapped, 0] - 10) // 20 != (was[swapped, 0] - 10) // 20).float().mean() > 0.9


@torch.no_grad()
def test_a_sentence_is_its_end_tokens_state_plus_its_place_and_padding_changes_nothing():
    settings = HibertPretraining(**TINY)
    encoder = DocumentEncoder(settings, SentenceEncoder(settings, 20))
    sentences = [[7, 8, 9, END], [6, END]]
    vectors = torch.cat([encoder.sentences(torch.tensor([own])) for own in sentences])
    expected = encoder.layers(
        (vectors + sinusoids(torch.tensor([30, 31]), 16))[None], torch.ones(1, 2) > 0
    )
    words = torch.tensor([[[7, 8, 9, END], [6, END, 0, 0], [0] * 4], [[5, END, 0, 0]] * 3])
    torch.testing.assert_close(encoder(words, torch.tensor([30, 0]))[:1, :2], expected)

    writer, context = SentenceWriter(settings, encoder.sentences.embedding), torch.randn(1, 16)
    one, other = (writer(torch.tensor([[7, word, 9, END]]), context) for word in (8, 5))
    assert torch.equal(one[:2], other[:2]) and not torch.allclose(one[2], other[2])
    assert not torch.allclose(one[0], writer(torch.tensor([[7, 8, 9, END]]), -context)[0])


def story(number, split, place):
    key = [f"The {JOBS[number % 7]} won a prize.", f"A prize went to {PLACES[number % 8]} too."]
    filler = [f"A {THINGS[(number + n) % 9]} lay there." for n in range(place)]
    return example(f"{split}{number}", [" ".join([*filler, *key, "It rained."])], key, split)


@pytest.fixture
def examples(tmp_path):
    stories = [
        story(n, split, n % 9) for split, size in (("train", 32), ("valid", 4)) for n in range(size)
    ]
    tables.write(tmp_path / "examples", tables.EXAMPLES, stories)
    return tmp_path / "examples"


def train(examples, models=None, **values):
    """Each pre-training run and then fine-tuning, as the workflow calls them."""
    settings, last = HibertTraining(**TINY | values).model_dump(), None
    shared = {"system": "hibert", "examples": examples, "models": models}
    for run, own in enumerate(pretraining_runs(settings)):
        own.pop("corpus", None)
        model = examples.with_name(f"pretrained-{run}")
        stages.pretrain_system(
            **shared, settings=own, scratch=model.with_suffix(".s"), model=model, pretrained=last
        )
        last = model
    model = examples.with_name("model")
    stages.train_system(
        **shared, settings=settings, scratch=model.with_suffix(".s"), model=model, pretrained=last
    )
    return stages.load(model)


def test_it_finds_sentences_past_the_first_window_and_tunes_their_number(examples):
    hibert = train(
        examples, window=4, epochs=8, learning_rate=0.01, pretraining={"in_domain": False}
    )
    long = story(3, "test", 41)
    assert hibert.sentences == 2 and next(hibert.predict([long]))["summary"] == long["summary"]
    assert len(next(hibert.predict([long], HibertDecoding(sentences=5)))["citations"]) == 5


def test_each_run_starts_from_the_one_before(examples):
    runs = {"open_domain": "other", "open_domain_epochs": 6, "epochs": 1, "learning_rate": 0.02}
    hibert = train(examples, pretraining=runs, max_steps=1, learning_rate=1e-9)
    first, second = (read_card(examples.with_name(f"pretrained-{n}"))["history"] for n in (0, 1))
    assert (len(first), len(second)) == (6, 1)
    assert second[0]["train_loss"] < 0.7 * first[0]["train_loss"]
    pretrained = Reader.load(examples.with_name("pretrained-1"), hibert.settings).encoder
    torch.testing.assert_close(hibert.network.encoder.state_dict(), pretrained.state_dict())


@pytest.mark.parametrize("tuned", [False, True])
def test_a_warm_start_is_kept_in_the_model_folder(examples, encoder, tuned):
    from safetensors.torch import load_file

    hibert = train(
        examples,
        {"warm_start": encoder},
        warm_start="x",
        tune_warm_start=tuned,
        pretraining={"epochs": 1},
    )
    name = "embeddings.word_embeddings.weight"
    own = hibert.network.encoder.sentences.model.state_dict()[name]
    assert torch.equal(own, load_file(encoder / "model.safetensors")[name]) != tuned
    assert next(hibert.predict([story(1, "test", 2)]))["summary"]


def test_a_warm_start_must_be_an_encoder(examples, backbone):
    with pytest.raises(UserError, match="is no encoder like BERT"):
        train(examples, {"warm_start": backbone}, warm_start="x")


def test_swapping_contexts_costs_a_decoder_that_needs_them(tmp_path):
    choose = random.Random(0).choice

    def repeating(number, split):  # only the other sentences can tell a masked one's word
        sentence = f"The {choose(THINGS[:4])} fell. "
        return example(f"{split}{number}", [sentence * 6], [sentence], split)

    stories = [repeating(n, split) for split in ("train", "valid") for n in range(32)]
    tables.write(tmp_path / "examples", tables.EXAMPLES, stories)
    run = {"epochs": 50, "patience": 50, "learning_rate": 0.01, "batch_size": 4, "mask_share": 0.3}
    train(tmp_path / "examples", pretraining=run, max_steps=1)
    card = read_card(tmp_path / "pretrained-0")
    own = min(epoch["valid_loss"] for epoch in card["history"])
    assert card["valid_loss_with_swapped_contexts"] > 2 * own

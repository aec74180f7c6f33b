"""What every registered system must do. A new system is held to it by being registered."""

import subprocess
import sys
from functools import cache
from typing import get_args

import pytest
import torch

from fixtures import JOBS, PLACES, THINGS, example, rows, tiny_bart
from ledesmith import tables, testing
from ledesmith.api import Need
from ledesmith.config.settings import WordModel
from ledesmith.nn.batches import collate
from ledesmith.nn.generator import Generator
from ledesmith.nn.search import reordered
from ledesmith.nn.trainer import Trainer
from ledesmith.nn.vocabulary import END, PAD, SPECIALS, START, UNKNOWN
from ledesmith.systems import stages
from ledesmith.systems.cv_s2d import StructuredDecoding
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.words import WordSystem

SMALL = {
    "width": 32, "embedding_width": 24, "attention_width": 16, "inner_width": 32, "dropout": 0,
    "min_documents": 1, "source_tokens": 48, "block": 8, "ranker_epochs": 1, "tuning_examples": 0,
    "epochs": 70, "patience": 70, "learning_rate": 0.02, "max_steps": None,
    "max_tokens": 32, "min_tokens": 1, "no_repeat_ngram": 0, "max_overlap": 1.0,
}  # fmt: skip
PRETRAINED = {
    "dropout": False,
    "freeze_embeddings": False,
    "learning_rate": 0.008,
    "source_tokens": 96,
    "max_tokens": 48,
}
TESTED_APART = ("external", "llm", "llm-tuned")
# Each registered system, and the switches that change what a network computes.
CASES = {name: {} for name in SYSTEMS if name not in TESTED_APART} | {
    "bart": PRETRAINED,
    "ledesmith": PRETRAINED | {"grounding": False, "checker": None},
    "topic-extract": {"topics": "detector"},
    "hibert": {"vocabulary_size": 400, "learning_rate": 0.005, "pretraining": {"in_domain": False}},
    "seq2seq plain": {"copying": False, "layers": 2},
    "tf-s2s plain": {"copying": False, "label_smoothing": 0.1, "rank_paragraphs": False},
    "t-dmca source": {"predict_source": True, "pattern": "ML"},
    "hiersumm graph": {"graph": True},
    "biset dcn": {"fusion": "dcn"},
    "biset self-attention": {"fusion": "self-attention"},
}


def entry(case):
    return SYSTEMS[case.split()[0]]


TRAINED = [case for case in CASES if entry(case).training and case != "ranker"]  # the networks
WORD_LEVEL = [c for c in TRAINED if issubclass(entry(c).training, WordModel)]
ALL = [pytest.param(c, marks=[pytest.mark.hub] * (c in ("topic-extract", "ranker"))) for c in CASES]


def story(number, split):
    job, place, thing = JOBS[number], PLACES[number], THINGS[number]
    summary = [f"A {job} leaves {place} for good.", f"Nobody finds that {thing} again."]
    filler = ["It rains.", "The road is long and the night is cold."][: 1 + number % 2] * (
        1 + number
    )
    paragraphs = [" ".join([*filler[:number], summary[0]]), " ".join([summary[1], *filler[:2]])]
    return example(f"{split}{number}", paragraphs, summary, split, f"The {thing.title()}")


STORIES = {split: [story(number, split) for number in range(4)] for split in tables.SPLITS}
ODD = testing.odd_examples()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """The same four stories in each split, the odd sources, and every table made from them."""
    own = tmp_path_factory.mktemp("contract")
    examples = [*STORIES["train"], *STORIES["valid"], *STORIES["test"], *ODD]
    testing.write_tables(own, examples, get_args(Need))
    return own


def chosen(kind, case):
    values = SMALL | CASES[case]
    return kind(**{key: value for key, value in values.items() if key in kind.model_fields})


def inputs(case, folder):
    return testing.corpus_arguments(folder, {*entry(case).needs, *entry(case).needs_if})


@pytest.fixture(scope="module")
def trained(folder):
    """A system as it is loaded from its folder, and its network as training left it."""

    backbone = tiny_bart(folder / "backbone", init_std=0.15)  # the usual is slow to use its source

    @cache
    def train(case):
        fitted, fit, model = [], Trainer.fit, folder / case
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(Trainer, "fit", lambda self: fitted.append(fit(self)) or fitted[-1])
            stages.train_system(
                system=case.split()[0],
                settings=chosen(entry(case).training, case).model_dump(),
                scratch=folder / f"{case} scratch",
                model=model,
                models={"model": backbone},
                **inputs(case, folder),
            )
        return stages.load(model), fitted[-1][0] if fitted else None

    return train


@pytest.fixture(scope="module")
def predict(folder, trained):
    def run(case, names):
        corpus, decoding = stages.Corpus(**inputs(case, folder)), chosen(entry(case).decoding, case)
        examples = [e for e in corpus.test_examples(entry(case).upper_bound) if e["id"] in names]
        predictor = trained(case)[0] if entry(case).training else stages.open_system(case, decoding)
        return testing.check_predictions(lambda e: predictor.predict(e, decoding), examples, case)

    return run


NAMES = [row["id"] for row in STORIES["test"]]


@pytest.mark.parametrize("case", TRAINED)
def test_memorises_a_few_examples(case, predict):
    assert [row["summary"] for row in predict(case, NAMES)] == [
        row["summary"] for row in STORIES["test"]
    ]


@pytest.mark.parametrize("case", ALL)
def test_survives_odd_sources_and_writes_the_same_alone_as_in_a_batch(case, predict, tmp_path):
    names = [*NAMES, *(row["id"] for row in ODD)]
    together = predict(case, names)
    assert [row["id"] for row in together] == names
    tables.write(tmp_path / "predictions", tables.PREDICTIONS, together)
    assert rows(tmp_path / "predictions") == together


@pytest.mark.parametrize("case", TRAINED)
def test_loading_restores_every_weight(case, trained):
    loaded, fitted = trained(case)
    network = loaded.backbone if hasattr(loaded, "backbone") else loaded.network
    assert not network.training
    torch.testing.assert_close(network.state_dict(), fitted.state_dict(), rtol=0, atol=0)


@pytest.fixture
def generator(request, folder, trained):
    """With fresh weights, whose every word is in doubt; a trained one could hide a leak."""
    case = request.param
    system = trained(case)[0]
    assert isinstance(system, WordSystem)
    corpus = stages.Corpus(**inputs(case, folder))
    items = [
        system.item(row)
        for split in ("valid", "test")
        for row in system.examples(corpus, split)
        if split == "valid" or row["id"] in ("word", "long")
    ]
    if "topics" in items[0]:  # held-out summaries have no LDA labels
        items = [item | {"topics": item["topics"][-1:]} for item in items]
    torch.manual_seed(0)
    return system.build().eval(), items


each_generator = pytest.mark.parametrize("generator", WORD_LEVEL, indirect=True)


@each_generator
@torch.no_grad()
def test_padding_changes_no_loss(generator):
    network, items = generator
    alone = torch.cat([network(collate([item])) for item in items])
    torch.testing.assert_close(network(collate(items)), alone, rtol=1e-5, atol=1e-4)


@each_generator
@torch.no_grad()
def test_no_decoder_sees_the_future(generator):
    network, items = generator
    batch = collate(items[:4])
    memory, target = network.encode(batch), batch["target"]
    before = network.word_log_probs(target, memory)
    for place in range(1, target.shape[1] - 1):
        changed = target.clone()
        changed[:, place:] = 7
        after = network.word_log_probs(changed, memory)
        torch.testing.assert_close(after[:, :place], before[:, :place])
        assert not torch.allclose(after[:, place:], before[:, place:])


@each_generator
@torch.no_grad()
def test_a_word_at_a_time_equals_the_full_pass(generator):
    """With two beams a row, which write different summaries."""
    network, items = generator
    if not network.copying:  # or the search would give <unk>'s share to a word of the source
        network.bias[UNKNOWN] = -50
    batch = collate(items[:4])
    memory = network.encode(batch)
    targets = torch.stack([batch["target"], batch["target"].roll(1, 0)], 1)
    expected = torch.stack([network.word_log_probs(own, memory) for own in targets.unbind(1)], 1)
    state = {name: torch.stack([value] * 2, 1) for name, value in network.start(memory).items()}
    previous = torch.full((4, 2), START)
    for word, wanted in zip(targets.unbind(-1), expected.unbind(-1), strict=True):
        log_probs, state = Generator.step(network, previous, state, memory)
        torch.testing.assert_close(log_probs.exp().sum(-1), torch.ones(4, 2))
        found = log_probs.gather(-1, word[..., None])[..., 0]
        torch.testing.assert_close(found[word != PAD], wanted[word != PAD], rtol=1e-4, atol=1e-4)
        previous = word.masked_fill(word == END, START)


@each_generator
@torch.no_grad()
def test_beams_that_are_reordered_and_dropped_keep_their_own_past(generator):
    """For long enough that a Transformer sweeps out what its dead beams wrote."""
    network, items = generator
    if not network.copying:
        network.bias[UNKNOWN] = -50
    draw, beams = torch.Generator().manual_seed(0), 7
    memory, rows = network.encode(collate(items[:3])), torch.arange(3)
    state = {name: torch.stack([own] * beams, 1) for name, own in network.start(memory).items()}
    texts, scores = torch.full((3, beams, 1), START), torch.zeros(3, beams, 0)
    for _ in range(30):
        log_probs, state = Generator.step(network, texts[..., -1], state, memory)
        parents = torch.randint(beams, (3, beams), generator=draw)
        words = torch.randint(len(SPECIALS), 20, (3, beams, 1), generator=draw)
        texts, scores, log_probs = (t[rows[:, None], parents] for t in (texts, scores, log_probs))
        texts = torch.cat([texts, words], -1)
        scores = torch.cat([scores, log_probs.gather(-1, words)], -1)
        state = reordered(state, rows, parents)
    expected = [network.word_log_probs(text[:, 1:], memory) for text in texts.unbind(1)]
    torch.testing.assert_close(scores, torch.stack(expected, 1), rtol=1e-3, atol=1e-3)


def test_training_and_decoding_import_nothing_that_a_gpu_node_may_lack():
    code = (
        "import sys, ledesmith.retrieve.reranker, ledesmith.workflow.worker;"
        "from ledesmith.systems.registry import SYSTEMS;"
        "[system.code() for system in SYSTEMS.values() if system.training];"
        "print(*{'snakemake', 'spacy', 'gensim', 'pyserini', 'jnius'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []


@each_generator
def test_runs_in_mixed_precision(generator, monkeypatch):
    """As on a GPU, where a tensor of the wrong type is an error."""
    network, items = generator
    batch, decoding = collate(items[:2]), StructuredDecoding(max_tokens=4)
    expected = network(batch)
    monkeypatch.setattr(torch.backends.mkldnn, "enabled", False)  # its LSTM may have no bf16
    with torch.autocast("cpu", torch.bfloat16):
        losses = network(batch)
        assert all(network.write(batch, decoding))
    losses.sum().backward()
    torch.testing.assert_close(losses, expected, rtol=0.05, atol=0)

"""Everything that runs a model, for a few steps on a GPU, against the same weights on the CPU.

It needs no network, Snakemake, spaCy or gensim, so that `benchmarks/gpu.py` can run it anywhere.
"""

import pytest
import torch

import brief
from fixtures import rows, tiny_bert, tiny_t5
from ledesmith.backends.seq2seq import Backbone, Pair
from ledesmith.config.settings import Detector, FineTuning, Reranker, Search
from ledesmith.metrics.bertscore import BertScore
from ledesmith.metrics.entities import entity_finder
from ledesmith.nn.device import autocast, pick_device
from ledesmith.nn.entailment import Entailment
from ledesmith.nn.pretrained import load_pretrained
from ledesmith.nn.trainer import Trainer
from ledesmith.retrieve.reranker import rerank_templates, train_reranker
from ledesmith.topics.detect import detect_topics
from ledesmith.topics.detector import train_detector

pytestmark = pytest.mark.cuda

SMALL = {
    "width": 16, "embedding_width": 12, "attention_width": 8, "inner_width": 16, "block": 8,
    "min_documents": 1, "source_tokens": 48, "ranker_epochs": 1, "tuning_examples": 1,
    "vocabulary_size": 300, "epochs": 1, "batch_size": 2, "max_steps": 2,
    "min_tokens": 2, "max_tokens": 4, "beam_size": 2, "max_sentences": 2,
}  # fmt: skip


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    return brief.corpus_in(tmp_path_factory.mktemp("corpus"))


@pytest.fixture(scope="module")
def checker(tmp_path_factory):
    return tiny_bert(tmp_path_factory.mktemp("checker"), checker=True)


@pytest.fixture(autouse=True)
def trainings(monkeypatch):
    """Each training must be on the GPU, and its loss on `valid` that of the CPU in fp32."""
    fit, done = Trainer.fit, []

    def checked(trainer):
        model, history = fit(trainer)
        assert all(weight.is_cuda and weight.isfinite().all() for weight in model.parameters())
        with torch.no_grad():
            # Each layer once: `functional_call` does not put back one that it has swapped twice.
            on_cpu = {
                name: tensor.cpu()
                for path, layer in model.named_modules()
                for own in (layer.named_parameters, layer.named_buffers)
                for name, tensor in own(path, recurse=False)
            }
            batch = trainer.data.collate(list(trainer.data.valid))
            expected = torch.func.functional_call(model, on_cpu, (batch,), tie_weights=False)
        assert history[-1]["valid_loss"] == pytest.approx(expected.mean().item(), rel=0.05)
        done.append(trainer)
        return model, history

    monkeypatch.setattr(Trainer, "fit", checked)
    return done


@pytest.mark.parametrize("name", brief.TRAINED)
def test_a_system_trains_and_writes(name, corpus, backbone, checker, trainings, tmp_path):
    models = {"model": backbone, "checker": checker}
    written = brief.train_and_decode(name, corpus, tmp_path, SMALL, models)
    assert trainings and len(written) == 2
    assert trainings[-1].uses_bf16 == torch.cuda.is_bf16_supported(including_emulation=False)


def test_a_chat_model_trains_with_lora_and_writes(corpus, decoder, encoder, trainings, tmp_path):
    pytest.importorskip("peft")
    models = {"model": decoder, "encoder": encoder}
    values = {"max_steps": 2, "words": 4, "evidence_words": 20, "grounding": False, "cache": None}
    assert len(brief.train_and_decode("llm-tuned", corpus, tmp_path, values, models)) == 2
    assert trainings


def test_the_detector_trains_and_labels(corpus, encoder, trainings, tmp_path):
    detector = tmp_path / "detector"
    train_detector(
        paragraphs=corpus / "paragraphs.parquet",
        encoder=encoder,
        settings=Detector(max_steps=2, max_tokens=8),
        scratch=tmp_path,
        detector=detector,
    )
    examples, topics = corpus / "examples.parquet", tmp_path / "topics"
    detect_topics(examples=examples, detector=detector, noise_patterns=[], topics=topics)
    assert trainings and [0.25 <= row["confidence"] <= 1 for row in rows(topics)] == [True] * 32


def test_the_reranker_trains_and_scores(corpus, trainings, tmp_path):
    paths = {name: corpus / f"{name}.parquet" for name in ("examples", "templates")}
    paths["reranker"] = tmp_path / "reranker"
    train_reranker(**paths, settings=Reranker(max_steps=2, epochs=1, buckets=50), scratch=tmp_path)
    rerank_templates(**paths, reranked=tmp_path / "reranked")
    assert trainings and all(0 < row["salience"] < 1 for row in rows(tmp_path / "reranked"))


def test_scorings_models_agree_with_the_cpu(checker, encoder, tmp_path, monkeypatch):
    pairs = [
        ("A tailor leaves Sarn.", "A tailor leaves."),
        ("The crew built a set.", "It is lost."),
    ]
    tagger = tiny_bert(tmp_path / "tagger", tagger=True)
    assert len(entity_finder(tagger)(["Ada Quill leaves Sarn."])) == 1

    def scores():
        return [*Entailment(checker).log_odds(pairs), BertScore(encoder)(pairs[0][0], pairs[1])]

    on_gpu = scores()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert on_gpu == pytest.approx(scores(), rel=1e-2, abs=1e-3)


def test_a_t5_whose_states_pass_fp16s_range_trains_and_writes(tmp_path):
    backbone = Backbone(tiny_t5(tmp_path / "t5"), FineTuning(max_steps=2, batch_size=1))
    with torch.no_grad():
        for name, weight in backbone.named_parameters():
            weight *= 1e6 if name.endswith("SelfAttention.o.weight") else 1
    pairs = [Pair(backbone.source("A tailor leaves."), backbone.target(["He leaves."]))] * 2
    backbone.fit(pairs, pairs, tmp_path / "checkpoints")

    def finite(tokens, log_probs):
        assert not log_probs.isnan().any()
        return log_probs

    assert backbone.write([pairs[0].source], Search(max_tokens=3, beam_size=2), finite)


def test_nothing_is_asked_of_the_hub_or_of_cudnns_attention(encoder):
    model, _ = load_pretrained(encoder)
    model.to(pick_device()).train()
    assert not getattr(model, "use_kernels", False)
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_half_precision_is_bf16_or_none():
    device = pick_device()
    with autocast(device):
        product = torch.ones(2, 2, device=device) @ torch.ones(2, 2, device=device)
    has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    assert product.dtype == (torch.bfloat16 if has_bf16 else torch.float32)

"""Re3Sum, BiSET and the five ways of choosing a template. Each equation is redone plainly."""

import math

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer

from fixtures import example, rows
from ledesmith import tables
from ledesmith.config.settings import Reranker
from ledesmith.errors import UserError
from ledesmith.metrics.salience import salience_matrix, saliences
from ledesmith.nn.batches import collate
from ledesmith.nn.blocks import Bilinear
from ledesmith.nn.ranking import salience_loss, sample
from ledesmith.nn.trainer import Data, Trainer
from ledesmith.nn.vocabulary import END, SPECIALS, UNKNOWN, Vocabulary
from ledesmith.retrieve.reranker import FastRerank, rerank_templates, train_reranker
from ledesmith.systems import choice
from ledesmith.systems.biset import BisetTraining
from ledesmith.systems.biset.network import Biset, Coattention, Concatenation, Gates, Text
from ledesmith.systems.re3sum import Re3SumTraining
from ledesmith.systems.re3sum.network import Re3Sum, Re3SumNetwork
from ledesmith.systems.registry import SYSTEMS
from ledesmith.systems.seq2seq.network import Seq2SeqNetwork
from ledesmith.systems.settings import Seq2SeqTraining, TemplateDecoding, WordDecoding
from ledesmith.systems.stages import decode_system
from ledesmith.workflow.experiment import Experiment

TINY = {"width": 4, "embedding_width": 3, "dropout": 0}
close = torch.testing.assert_close


@pytest.fixture(autouse=True)
def _seeded():
    torch.manual_seed(0)


texts = st.lists(st.sampled_from(["ferry", "ferries", "sinks", "the", "of", "!"]), max_size=7).map(
    " ".join
)


@given(st.lists(texts, min_size=1, max_size=4), st.lists(texts, min_size=1, max_size=3))
def test_salience_is_half_of_rouge_1_plus_rouge_2(templates, references):
    scorer = RougeScorer(["rouge1", "rouge2"], use_stemmer=True)
    for reference, row in zip(references, salience_matrix(templates, references), strict=True):
        scores = [scorer.score(reference, text) for text in templates]
        both = [(own["rouge1"].fmeasure + own["rouge2"].fmeasure) / 2 for own in scores]
        assert saliences(templates, reference) == pytest.approx(both) == list(row)
        assert saliences(templates, reference, 1) == pytest.approx(
            [own["rouge1"].fmeasure for own in scores]
        )


SUMMARIES = ["Mill burns", "Ferry sails", "Ferry sinks today", "Ferry sinks in storm", "Bees swarm"]


@pytest.fixture
def chosen(tmp_path, monkeypatch):
    monkeypatch.setattr(choice, "_AT_ONCE", 2)
    examples = [example(f"t{n}", ["x"], [text]) for n, text in enumerate(SUMMARIES)]
    examples += [example("v", ["x"], ["Ferry sinks in a storm"], "valid")]
    examples += [example(f"q{n}", ["x"], ["Ferry sinks in a storm"], "test") for n in range(40)]
    hits = [
        {"id": "q0", "rank": n + 1, "text": SUMMARIES[n], "salience": s}
        for n, s in enumerate([0.2, 0.9, 0.5])
    ]
    tables.write(tmp_path / "examples", tables.EXAMPLES, examples)
    tables.write(tmp_path / "templates", tables.RERANKED, hits)

    def decode(way, **settings):
        paths = {name: tmp_path / name for name in ("examples", "templates", "predictions")}
        decode_system(system=f"template-{way}", settings=settings, **paths)
        return [" ".join(row["summary"]) for row in rows(paths["predictions"])]

    return decode


def test_each_way_picks_its_own_template(chosen):
    assert [chosen(way)[0] for way in ("first", "rerank", "max", "optimal")] == SUMMARIES[:4]
    assert chosen("max", candidates=2)[0] == "Ferry sails"
    assert chosen("rerank", candidates=1)[0] == "Mill burns"
    assert chosen("rerank")[1] == ""  # its search found nothing


def test_random_draws_from_every_training_summary_and_no_other(chosen):
    assert set(chosen("random")) == set(SUMMARIES)
    assert chosen("random") == chosen("random") != chosen("random", seed=2)


def test_a_template_chosen_by_the_reference_makes_an_upper_bound():
    ways = ["rerank", "first", "random", "max", "optimal"]
    config = {"datasets": {"d": {"path": "x"}}, "systems": {"biset": {"template": ways}}}
    variants = Experiment(config, "c").variants
    bounds = {name for name, own in variants.items() if own.system.upper_bound}
    assert bounds == {
        "oracle",
        "template-max",
        "template-optimal",
        "biset+template-max",
        "biset+template-optimal",
    }


def test_gates_cannot_be_turned_off_where_there_are_none():
    config = {
        "datasets": {"d": {"path": "x"}},
        "systems": {"biset": {"fusion": "dcn", "t2a": False}},
    }
    with pytest.raises(UserError, match=r"systems\.biset: `fusion: dcn` has no gates"):
        Experiment(config, "c")


def test_the_rerank_loss_is_cross_entropy_over_real_candidates():
    loss = salience_loss(
        torch.tensor([[0.0, math.log(3), 9]]),
        torch.tensor([[0.2, 0.6, 0]]),
        torch.tensor([[1, 1, 0]]),
    )
    assert loss.item() == pytest.approx(
        (math.log(2) - 0.6 * math.log(0.75) - 0.4 * math.log(0.25)) / 2
    )


def test_sampling_keeps_each_candidate_with_its_target_and_prefers_real_ones():
    candidates = torch.tensor([5, 6, 7, 0, 0]).expand(200, -1)[..., None]
    some, targets = sample(candidates, 2, True, candidates[..., 0] * 10)
    assert set(some.flatten().tolist()) == {5, 6, 7} and torch.equal(some[..., 0] * 10, targets)


@torch.no_grad()
def test_a_decoder_step_is_luongs():
    network = Seq2SeqNetwork(Seq2SeqTraining(**TINY), 9)
    memory = network.encode({"source": torch.tensor([[5, 6, END, 0]])})
    state, word = network.start(memory) | {"feed": torch.randn(1, 4)}, torch.randn(1, 3)
    features, attention, _ = network.advance(word, state, memory)
    hidden = network.cells[0](
        torch.cat([word, state["feed"]], 1), (state["hidden"][:, 0], state["cell"][:, 0])
    )[0][0]
    states = memory["states"][0, :3]
    weights = torch.stack([hidden @ network.keys.weight @ own for own in states]).softmax(0)
    close(attention[0], torch.cat([weights, torch.zeros(1)]))
    close(features[0], (network.combine.weight @ torch.cat([weights @ states, hidden])).tanh())


@torch.no_grad()
def test_without_copying_unk_is_written_as_the_most_attended_word():
    network = Seq2SeqNetwork(Seq2SeqTraining(**TINY, copying=False), 9).eval()
    network.bias[UNKNOWN] = 50
    written = network.write({"source": torch.tensor([[9, END]])}, WordDecoding(max_tokens=1))
    assert written == [[9]]  # the first id past the vocabulary


def test_the_length_penalty_is_wus():
    assert WordDecoding(length_offset=5, length_penalty=0.6).length_norm(7) == pytest.approx(2**0.6)


def test_re3sum_joins_the_states_and_adds_the_two_losses():
    settings = Re3SumTraining(**TINY, search_score=False, scale_bilinear=False)
    network = Re3SumNetwork(settings, 9).eval()
    texts = {"source": [5, 6, END], "template": [7, END], "target": [6, END]}
    batch = {name: torch.tensor([ids]) for name, ids in texts.items()}
    batch |= {
        "candidates": torch.tensor([[[7, END, 0], [8, 5, END]]]),
        "saliences": torch.tensor([[0.5, 0.1]]),
        "search": torch.zeros(1, 2, 2),
    }

    def read(ids):
        return network.read_text(torch.tensor([ids]))[0][0]

    def vector(ids):  # the forward state at the last word, and the backward one at the first
        return torch.cat([read(ids)[-1, :2], read(ids)[0, 2:]])

    memory = network.encode(batch)
    close(memory["states"][0], torch.cat([read(texts["source"]), read(texts["template"])]))
    rerank = 0
    for ids, wanted in (([7, END], 0.5), ([8, 5, END], 0.1)):
        s = (
            vector(ids) @ network.saliency.weight @ vector(texts["source"]) + network.saliency.bias
        ).sigmoid()
        rerank += (-wanted * s.log() - (1 - wanted) * (1 - s).log()) / 2
    close(network(batch)[0], rerank - network.word_log_probs(batch["target"], memory).sum())
    network(batch).sum().backward()
    assert network.saliency.weight.grad.any() and network.combine.weight.grad.any()


def text(real, padding):
    words = torch.tensor([[5] * real + [0] * padding])
    return Text(words, torch.randn(1, real + padding, 4), torch.randn(1, 4))


@pytest.mark.parametrize(
    ("t2a", "a2t"), [(True, True), (True, False), (False, True), (False, False)]
)
@torch.no_grad()
def test_bisets_gates(t2a, a2t):
    gates = Gates(BisetTraining(**TINY, t2a=t2a, a2t=a2t, scale_bilinear=False))
    source, template = text(3, 0), text(2, 1)
    words, states = gates(source, template)
    assert words is source.words
    h_s, h_t = source.final[0], template.final[0]
    for h_i, z_i in zip(source.states[0], states[0], strict=True):
        gated = h_i
        if t2a:
            own, other = gates.from_source, gates.from_template
            gated = h_i / (1 + (-(own.weight @ h_i + other.weight @ h_t + other.bias)).exp())
        d = (
            (h_s @ gates.confidence.weight @ h_t + gates.confidence.bias).sigmoid()
            if a2t and t2a
            else 1
        )
        close(z_i, d * gated + (1 - d) * h_i)


@torch.no_grad()
def test_dcn_attention_ignores_padding():
    layer, source, template = Coattention(BisetTraining(**TINY)), text(3, 1), text(2, 2)
    own, other = source.states[0, :3], template.states[0, :2]
    w = layer.similarity.weight[0]
    scores = torch.tensor([[w @ torch.cat([s, t, s * t]) for t in other] for s in own])
    a, b = scores.softmax(1) @ other, scores.softmax(1) @ scores.softmax(0).T @ own
    close(layer(source, template)[1][0, :3], layer.merge(torch.cat([own, a, own * a, own * b], 1)))


@torch.no_grad()
def test_concatenation_and_its_self_attention():
    source, template = text(2, 1), text(2, 0)
    joined = torch.cat([source.states, template.states], 1)
    words, states = Concatenation(BisetTraining(**TINY, fusion="concatenation"))(source, template)
    assert words.tolist() == [[5, 5, 0, 5, 5]] and torch.equal(states, joined)
    layer = Concatenation(BisetTraining(**TINY, fusion="self-attention", heads=2))
    ours, theirs = layer.attention, torch.nn.MultiheadAttention(4, 2, batch_first=True)
    theirs.in_proj_weight.copy_(torch.cat([ours.query.weight, ours.pairs.weight]))
    theirs.in_proj_bias.copy_(torch.cat([ours.query.bias, ours.pairs.bias]))
    theirs.out_proj.load_state_dict(ours.out.state_dict())
    close(layer(source, template)[1], joined + theirs(joined, joined, joined, words == 0)[0])


@pytest.mark.parametrize("similarity", ["euclidean", "dot", "bilinear"])
@pytest.mark.parametrize("k", [2, 5])
@torch.no_grad()
def test_fast_rerank(similarity, k):
    network = FastRerank(
        Reranker(width=4, buckets=9, k_max=k, similarity=similarity, search_score=False)
    )
    w = network.bilinear.normal_() if similarity == "bilinear" else torch.eye(4)

    def encoded(ids):
        e = [torch.zeros(4), *network.embedding.weight[ids], torch.zeros(4)]
        hidden = [network.blocks[0].kernel(torch.cat(e[n : n + 3])) for n in range(len(ids))]
        return [h[:4] * h[4:].sigmoid() + e[n + 1] for n, h in enumerate(hidden)]

    def alike(x, y):
        return math.exp(-((x - y) ** 2).sum()) if similarity == "euclidean" else float(x @ w @ y)

    best = sorted(
        (max(alike(x, y) for y in encoded([2, 7])) for x in encoded([1, 2, 3])), reverse=True
    )
    expected = network.head(torch.tensor([*best, 0, 0][:k]))
    padded = torch.tensor([[1, 2, 3, 0, 0, 0]]), torch.tensor([[[2, 7, 0], [4, 5, 6], [0, 0, 0]]])
    close(network.logits(*padded, torch.zeros(1, 3, 2))[0, :1], expected)


def test_the_reranker_learns_to_prefer_a_template_that_shares_the_sources_words(tmp_path):
    examples, hits = [], []
    for n in range(120):
        examples.append(
            example(
                str(n), [f"a{n} b{n} c{n} d{n}"], [f"a{n} b{n}"], "test" if n >= 100 else "train"
            )
        )
        for rank, own in enumerate([f"x{n} y{n}", f"a{n} b{n}"][:: 1 if n % 2 else -1], 1):
            hits.append({"id": str(n), "rank": rank, "score": 1.0, "text": own})
    paths = {name: tmp_path / name for name in ("examples", "templates", "reranker")}
    tables.write(paths["examples"], tables.EXAMPLES, examples)
    tables.write(paths["templates"], tables.TEMPLATES, hits, documents=100)
    train_reranker(
        **paths,
        settings=Reranker(width=16, buckets=5000, learning_rate=0.02),
        scratch=tmp_path / "s",
    )
    rerank_templates(**paths, reranked=tmp_path / "reranked")
    found = rows(tmp_path / "reranked")
    assert [row["text"] for row in found] == [hit["text"] for hit in hits]
    best = [max(pair, key=lambda row: row["salience"]) for pair in tables.chunks(found[200:], 2)]
    assert sum(row["text"].startswith("a") for row in best) >= 18  # of 20


@pytest.mark.parametrize(("system", "settings"), [(Re3Sum, Re3SumTraining), (Biset, BisetTraining)])
def test_alternatives_are_what_each_of_the_top_templates_gives_alone(system, settings):
    vocabulary = Vocabulary([*SPECIALS, *sorted(set(" ".join(SUMMARIES).lower().split()))])
    writer = system(settings(width=16, dropout=0), vocabulary, {}, {})
    for weight in writer.network.parameters():
        torch.nn.init.normal_(weight)
    hits = [{"text": text, "salience": n} for n, text in enumerate(SUMMARIES)]
    source = {"id": "a", "paragraphs": ["The ferry sinks as bees swarm."]}
    decoding = TemplateDecoding(alternatives=3, max_tokens=6)
    first, bare = writer.predict([source | {"templates": hits}, source], decoding)
    ranked = next(iter(writer.scored([source | {"templates": hits}], decoding)))["templates"]
    best = sorted(ranked, key=lambda hit: -hit["salience"])[:3]
    alone = [next(writer.predict([source | {"templates": [hit]}], decoding)) for hit in best]
    assert first["alternatives"] == [row["alternatives"][0] for row in alone]
    assert first["summary"] == alone[0]["summary"] and bare["template"] == ""
    assert [own["template"] for own in first["alternatives"]] == [hit["text"] for hit in best]
    (copied,) = writer.predict([source | {"templates": hits}], TemplateDecoding(rewrite=False))
    assert copied["summary"] == [best[0]["text"]]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"t2a": False, "mix_template": True},
        {"a2t": False},
        {"fusion": "concatenation"},
        {"fusion": "self-attention"},
        {"fusion": "dcn"},
        None,
    ],
)
def test_a_rewriter_learns_what_only_its_template_can_tell(changes, tmp_path):
    """One source has two summaries. None stands for Re3Sum."""
    system, kind = (Re3Sum, Re3SumTraining) if changes is None else (Biset, BisetTraining)
    settings = kind(
        width=32,
        embedding_width=16,
        dropout=0,
        copying=False,
        epochs=60,
        learning_rate=0.02,
        **changes or {},
    )
    writer = system(settings, Vocabulary([*SPECIALS, "ferry", "mill", "boats", "flour"]), {}, {})
    examples = [
        {
            "id": text,
            "paragraphs": ["ferry mill"],
            "summary": [summary],
            "templates": [{"text": text}],
            "choices": [text],
        }
        for text, summary in (("boats", "ferry"), ("flour", "mill"))
    ]
    Trainer(
        writer.network, Data(list(map(writer.item, examples)), [], collate, len), settings, tmp_path
    ).fit()
    assert [row["summary"] for row in writer.predict(examples)] == [["ferry"], ["mill"]]


@pytest.mark.parametrize("system", ["re3sum", "biset"])
def test_under_the_papers_settings_a_step_of_sgd_moves_the_bilinear_form_as_its_equation(system):
    layer = Bilinear(50, SYSTEMS[system].paper["scale_bilinear"])
    one, other = torch.randn(50), torch.randn(50)
    before = layer(one, other)
    before.backward()
    torch.optim.SGD(layer.parameters(), 0.01).step()
    gradient = one.square().sum() * other.square().sum() + 1  # |x y'|² from W, and 1 from b
    close(before - layer(one, other), 0.01 * gradient)


@pytest.mark.parametrize("copy_template", [False, True])
@torch.no_grad()
def test_re3sum_copies_from_its_template_only_if_told_to(copy_template):
    network = Re3SumNetwork(Re3SumTraining(**TINY, copy_template=copy_template), 9).eval()
    network.output.words.bias[[7, UNKNOWN]] = -torch.inf  # so that only the pointer can write them
    batch = {"source": torch.tensor([[5, 9, END]]), "template": torch.tensor([[7, UNKNOWN, END]])}
    memory = network.encode(batch)
    state = {name: value[:, None] for name, value in network.start(memory).items()}
    probs = network.step(torch.tensor([[5]]), state, memory)[0].exp()[0, 0]
    assert (probs[[7, UNKNOWN]] > 1e-4).tolist() == [copy_template] * 2
    assert probs[9] > 1e-4 and probs.sum() == pytest.approx(1, abs=1e-4)


def test_re3sums_reranker_learns_to_rank_the_template_on_its_sources_subject_first(tmp_path):
    subjects = ["ferry", "mill"]
    torch.manual_seed(1)

    def story(subject, filler):
        hits = [{"text": f"{other} news"} for other in subjects]
        return example("a", [f"{filler} {subject}"], [f"{subject} news"]) | {
            "templates": hits,
            "choices": [""],
        }

    settings = Re3SumTraining(
        width=16,
        embedding_width=16,
        dropout=0,
        search_score=False,
        epochs=1,
        learning_rate=0.03,
        batch_size=8,
    )
    writer = Re3Sum(settings, Vocabulary([*SPECIALS, *subjects, "news", "a", "the", "one"]), {}, {})
    items = [writer.item(story(subject, filler)) for subject in subjects for filler in ("a", "the")]
    Trainer(writer.network, Data(300 * items, [], collate, len), settings, tmp_path).fit()
    picks = writer.predict([story(s, "one") for s in subjects], TemplateDecoding(rewrite=False))
    assert [row["summary"] for row in picks] == [[f"{subject} news"] for subject in subjects]


@pytest.mark.parametrize(("learnt", "is_first"), [({"template": "first"}, True), ({}, False)])
def test_re3sum_is_given_the_kind_of_template_that_it_trained_on(learnt, is_first, monkeypatch):
    writer = Re3Sum(Re3SumTraining(**TINY), Vocabulary([*SPECIALS, "ferry"]), {}, learnt)
    monkeypatch.setattr(writer, "scored", lambda examples, settings: examples)
    hits = [{"text": "first", "salience": 0}, {"text": "best", "salience": 1}]
    source = {"id": "a", "paragraphs": ["ferry"], "templates": hits}
    (row,) = writer.predict([source], SYSTEMS["re3sum"].decoding(max_tokens=2))
    assert row["template"] == ("first" if is_first else "best")


def test_a_step_of_adam_does_not_saturate_a_bilinear_gate():
    layer, one, other = Bilinear(128), torch.randn(128).tanh(), torch.randn(128).tanh()
    before = layer(one, other)
    before.backward()
    torch.optim.Adam(layer.parameters(), 5e-3).step()
    assert 0 < before - layer(one, other) < 0.5  # without the scale it is about 25

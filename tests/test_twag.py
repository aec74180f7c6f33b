import math
import shutil

import pytest
import torch
from torch import nn

import ledesmith
from fixtures import example, rows
from ledesmith import tables
from ledesmith.nn.blocks import AdditiveAttention, BiGRU, selective_read
from ledesmith.nn.copy_trace import CopyTrace
from ledesmith.nn.vocabulary import END, SEPARATOR, START
from ledesmith.systems import stages
from ledesmith.systems.twag import TwagDecoding, TwagTraining
from ledesmith.systems.twag.network import TwagNetwork
from ledesmith.systems.twag.system import Item, collate, sentence_counts, source_tokens

SIZE = 11  # ids from 11 up are words outside the vocabulary
ITEMS = [
    Item([[5, 4, 9], [6, 11, 7, END, 11, 12], []], [[11, 7, END], [6, 11, 7, 1, END]], ["a", "b"]),
    Item([[4], [], [8, 9, 10]], [[8, END]], []),
    Item([[11, 4], [7], [5, 6, 7, 8, 9, 10, 5]], [[5, END], [11, END], [6, 7, 8, END]], ["c"]),
]
AS_PUBLISHED = dict.fromkeys(
    ("select_sentences", "topic_input", "topic_attention", "track_copying"), False
)
FIRST = torch.tensor([[True, False, False]] * 3)
MODES = pytest.mark.parametrize(
    "mode", [{}, {"topic_mode": "hard"}, {"selective_read": False}, AS_PUBLISHED], ids=str
)


def network(**mode):
    torch.manual_seed(0)
    settings = TwagTraining(width=10, embedding_width=7, attention_width=3, **mode)
    net = TwagNetwork(settings, SIZE, topic_count=3).eval()
    if net.copy_bias:  # it starts the same for every state
        nn.init.normal_(net.copy_bias.gates.weight)
    return net


def copy_features(source, sentences):
    """For each source token, after the sentences so far, the last of which is unfinished."""

    def run(written, place):
        before, written = [END, *source[:place]], [END, *written]
        return max(n for n in range(len(written) + 1) if n == 0 or before[-n:] == written[-n:])

    covered = [
        any(w == word and run(s[:n], i) for s in sentences for n, w in enumerate(s) if w != END)
        for i, word in enumerate(source)
    ]
    runs = [run(sentences[-1], i) for i in range(len(source))]
    rows = [
        [n > 0, math.log(1 + n), covered[i], sum(covered[i : i + 10]) / 10]
        for i, n in enumerate(runs)
    ]
    return torch.tensor(rows)


def loss_by_the_equations(net, item):
    """One topic, one sentence and one word at a time, with no mask anywhere."""

    def embed(word):
        return net.embedding.weight[word if word < SIZE else 1] * 7**0.5

    present = [k for k, text in enumerate(item.source) if text]
    states, vectors = [], []
    for k in present:
        text, name, inputs = item.source[k], None, []
        for i, word in enumerate(text):
            if word == SEPARATOR and i and net.field:
                name = net.field(torch.cat([embed(text[max(i - 2, 0)]), embed(text[i - 1])]))
            inputs.append(embed(word) if name is None else embed(word) + name)
        inputs = torch.stack(inputs)
        ahead, back = net.encoder.ahead(inputs)[0], net.encoder.back(inputs.flip(0))[0].flip(0)
        states.append(torch.cat([ahead, back], 1))
        vectors.append(torch.cat([ahead[-1], back[0]]))
    u, g = torch.cat(states), torch.stack(vectors)
    source = torch.tensor([word for text in item.source for word in text])
    h, e = torch.tanh(net.first_state(g.mean(0))), torch.zeros(10)
    topic_of = [n for n, k in enumerate(present) for _ in item.source[k]]
    sentence_losses, stop_losses, so_far = [], [], []
    for sentence in [*item.target, None]:
        h = net.predictor(e, h)
        q = net.topic_head(h)[present].softmax(0)
        e = g[q.argmax()] if net.hard else q @ g
        p_stop = torch.sigmoid(net.stop_head(h))[0]
        stop_losses.append(-torch.log(1 - p_stop if sentence else p_stop))
        hidden, previous, losses = (h + e).repeat(2, 1), START, []
        so_far.append([])
        for word in sentence or ():
            x = embed(previous)
            if net.read and previous in source:
                x = x + net.read(u[source == previous].mean(0))
            (s,), hidden = net.decoder(
                (torch.cat([x, h + e]) if net.topic_input else x)[None], hidden
            )
            a = net.attention.score(torch.tanh(net.attention.keys(u) + net.attention.query(s)))
            a = a[:, 0] + (torch.log(q[topic_of] + 0.001) if net.topic_attention else 0)
            if net.copy_bias:
                a = a + copy_features(source.tolist(), so_far) @ net.copy_bias.gates(s)
            a = a.softmax(0)
            p_voc = net.output.words(net.output.project(torch.cat([s, a @ u]))).softmax(0)
            p_gen = torch.sigmoid(net.output.switch(torch.cat([s, a @ u, x])))[0]
            written = p_voc[word] if word < SIZE else 0
            losses.append(-torch.log(p_gen * written + (1 - p_gen) * a[source == word].sum()))
            previous = word
            so_far[-1].append(word)
        if losses:
            sentence_losses.append(torch.stack(losses).mean())
    return (torch.stack(sentence_losses).mean() + sum(stop_losses) / 11).item()


@MODES
def test_a_padded_batch_gives_each_example_its_loss_alone_and_by_the_equations(mode):
    net = network(**mode)
    together = net(collate(ITEMS)).tolist()
    assert together == pytest.approx([net(collate([item])).item() for item in ITEMS], abs=1e-5)
    assert together == pytest.approx([loss_by_the_equations(net, i) for i in ITEMS], abs=1e-5)


@MODES
def test_every_parameter_learns(mode):
    net = network(**mode)
    net(collate(ITEMS)).sum().backward()
    assert [name for name, p in net.named_parameters() if not p.grad.abs().sum() > 0] == []


@MODES
def test_stepping_gives_a_distribution_that_copies_and_matches_training(mode):
    net, batch = network(**mode), collate(ITEMS)
    memory = net.encode(batch["source"])
    plan = net.plan(memory, 3)
    expected = net.word_log_probs(batch["target"], memory, plan)[:, 0]
    state = net.start(plan, FIRST, CopyTrace.empty(memory.words))
    previous = torch.full((3, 1), START)
    for position in range(2):
        log_probs, state = net.step(previous, state, memory)
        probs = log_probs[:, 0].exp()
        assert probs.sum(1).tolist() == pytest.approx([1, 1, 1])
        assert (probs[:, SIZE:] > 0).tolist() == [[True, True], [False, False], [True, False]]
        previous = batch["target"][:, 0, position, None]
        torch.testing.assert_close(log_probs[:, 0].gather(1, previous)[:, 0], expected[:, position])


def test_a_later_sentence_is_searched_as_it_was_trained():
    net, batch = network(), collate(ITEMS[:1])
    memory = net.encode(batch["source"])
    plan, (first, second) = net.plan(memory, 2), ITEMS[0].target
    expected = net.word_log_probs(batch["target"], memory, plan)[0, 1].tolist()
    found = []
    for earlier in (first[:-1], [0]):
        trace = CopyTrace.empty(memory.words).after_sentence(torch.tensor([earlier]), memory.words)
        state = net.start(plan, torch.tensor([[False, True]]), trace)
        found.append([])
        for previous, word in zip([START, *second], second, strict=False):
            log_probs, state = net.step(torch.tensor([[previous]]), state, memory)
            found[-1].append(log_probs[0, 0, word].item())
    assert found[0] == pytest.approx(expected, abs=1e-5) != found[1]


def test_the_stop_loss_is_least_at_the_true_chance_of_stopping():
    """Of three abstracts one stops after a sentence, and two after three."""
    net, chances = network(), torch.tensor([1e-6, 1 / 3, 1e-6, 1 - 1e-6]).logit().requires_grad_()
    plan = net.plan
    net.plan = lambda memory, count: plan(memory, count)._replace(stop_logits=chances.expand(3, -1))
    net(collate([ITEMS[1], ITEMS[2], ITEMS[2]])).sum().backward()
    assert chances.grad.tolist() == pytest.approx([0] * 4, abs=1e-5)


def test_the_encoder_equals_torchs_packed_bidirectional_gru():
    torch.manual_seed(0)
    ours, theirs = BiGRU(3, 10), nn.GRU(3, 5, batch_first=True, bidirectional=True)
    backwards = {f"{name}_reverse": value for name, value in ours.back.state_dict().items()}
    theirs.load_state_dict(ours.ahead.state_dict() | backwards)
    inputs, lengths = torch.randn(3, 7, 3), torch.tensor([7, 4, 1])
    packed, final = theirs(nn.utils.rnn.pack_padded_sequence(inputs, lengths, batch_first=True))
    real = torch.arange(7) < lengths[:, None]
    states, finals = ours(inputs, lengths)
    torch.testing.assert_close(
        states[real], nn.utils.rnn.pad_packed_sequence(packed, True)[0][real]
    )
    torch.testing.assert_close(finals, torch.cat(list(final), 1))


@pytest.mark.parametrize("by_row", [True, False])
@pytest.mark.parametrize("room", [1, 200, 1 << 20])
def test_attention_in_pieces_has_the_gradient_of_its_formula(monkeypatch, room, by_row):
    monkeypatch.setattr(AdditiveAttention, "max_elements", room)
    monkeypatch.setattr("ledesmith.nn.additive._TILE", room)
    torch.manual_seed(0)
    layer, worth = AdditiveAttention(4, 3, 6), torch.randn(3, 21, 7)
    queries, keys = (torch.randn(shape, requires_grad=True) for shape in ((3, 21, 3), (3, 7, 6)))
    mask, counts = torch.arange(7) < torch.tensor([7, 1, 5])[:, None], torch.tensor([21, 3, 17])
    worth *= (torch.arange(21) < counts[:, None])[..., None]

    def gradients(weights):
        causes = [queries, keys, layer.score.weight, layer.query.weight]
        return torch.autograd.grad((weights * worth).sum(), causes)

    scores = layer.score((layer.query(queries)[:, :, None] + keys[:, None]).tanh())[..., 0]
    expected = gradients(scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1))
    found = gradients(layer(queries, keys, mask, counts if by_row else None))
    torch.testing.assert_close(found, expected)


def test_dropping_ended_sentences_changes_no_gradient(monkeypatch):
    def gradients(stretch):
        monkeypatch.setattr("ledesmith.systems.twag.network._STRETCH", stretch)
        net = network()
        net(collate(ITEMS)).sum().backward()
        return [parameter.grad for parameter in net.parameters()]

    torch.testing.assert_close(gradients(1), gradients(1000))


@pytest.mark.parametrize("cached", [1, 200, 1 << 20])
def test_attention_without_gradients_follows_its_formula(monkeypatch, cached):
    monkeypatch.setattr("ledesmith.nn.blocks._CACHED", cached)
    torch.manual_seed(0)
    layer, queries, keys = AdditiveAttention(4, 3, 6), torch.randn(5, 2, 3), torch.randn(5, 7, 6)
    mask = torch.arange(7) < torch.tensor([7, 1, 3, 7, 5])[:, None]
    with torch.no_grad():
        scores = layer.score((layer.query(queries)[:, :, None] + keys[:, None]).tanh())[..., 0]
        expected = scores.masked_fill(~mask[:, None], -torch.inf).softmax(-1)
        torch.testing.assert_close(layer(queries, keys, mask), expected)


@pytest.mark.parametrize("training", [True, False])
def test_a_word_reads_the_mean_state_of_its_places(training):
    words = torch.tensor([[7, 8, 7], [9, 7, 9]])
    states = torch.tensor([[1.0, 2, 5], [10, 20, 50]])[..., None]
    with torch.set_grad_enabled(training):
        read = selective_read(torch.tensor([[9, 7, 8], [9, 7, 8]]), words, states)
        absent = selective_read(torch.tensor([[6], [6]]), words, states)
    assert read[..., 0].tolist() == [[0, 3, 2], [30, 20, 0]]
    assert absent[..., 0].tolist() == [[0], [0]]


def test_stop_rules():
    logits = torch.tensor([[0.9, 0.3, 0.3, 0.3], [0.1, 0.1, 0.8, 0.1], [0.1, 0.6, 0, 0]]).logit()
    assert sentence_counts(logits, "step").tolist() == [4, 2, 1]
    assert sentence_counts(logits, "cumulative").tolist() == [2, 2, 1]  # 0.7 × 0.7 < 0.5


def test_sources_are_grouped_by_topic_without_noise():
    row = {
        "title": "Rush (2013 film)",
        "paragraphs": ["one two", "junk", "three four", "Director: Ada"],
        "topics": [{"topic": name} for name in ("plot", "NOISE", "plot", "facts")],
    }
    assert source_tokens(row, ["facts", "cast", "plot"], limit=3) == [
        ["Rush", "<sep>", "Director"],
        [],
        ["one", "two", "three"],
    ]


SUMMARIES = {
    "Zorbo": ["Zorbo is a short film."],
    "Quenta": ["Quenta is a long film.", "It won two prizes, in 1999."],
    "Vexil": ["Vexil is a sad film.", "Nobody saw it (at first).", "Critics now love the ending."],
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    folder = tmp_path_factory.mktemp("twag")
    examples = [
        example(
            f"{split}-{name}",
            [f"A {summary[0].split()[3]} story.", " ".join(summary[1:]) or "No more."],
            summary,
            split,
            name,
        )
        for split in ("train", "test")
        for name, summary in SUMMARIES.items()
    ]
    examples.append(
        example("v", ["A heldout story."] * 2, ["Heldout is a film."], "test", "Heldout")
    )
    topics = [
        {"id": row["id"], "position": n, "topic": topic, "confidence": 1.0}
        for row in examples
        for n, topic in enumerate(["plot", "reception"])
    ]
    tables.write(folder / "examples", tables.EXAMPLES, examples)
    tables.write(folder / "topics", tables.TOPICS, topics, order=["facts", "plot", "reception"])
    stages.train_system(
        system="twag",
        settings={"width": 32, "embedding_width": 24, "dropout": 0, "min_documents": 2}
        | {"epochs": 150, "learning_rate": 0.02, "grounding": False, "select_sentences": False},
        examples=folder / "examples",
        topics=folder / "topics",
        scratch=folder / "scratch",
        model=folder / "model",
    )
    return folder


def test_twag_memorises_and_stops_at_the_right_sentence(trained, tmp_path):
    moved = shutil.copytree(trained / "model", tmp_path / "moved")
    stages.decode_system(
        system="twag",
        settings={"min_tokens": 1, "stop_rule": "step"},
        examples=trained / "examples",
        topics=trained / "topics",
        model=moved,
        predictions=tmp_path / "out",
    )
    written = rows(tmp_path / "out")[:3]
    assert [row["summary"] for row in written] == list(SUMMARIES.values())
    assert [len(row["topics"]) for row in written] == [1, 2, 3]
    # So the names were copied.
    assert not set(SUMMARIES) & set(ledesmith.load(moved).vocabulary.tokens)


def test_the_vocabulary_comes_from_the_training_split_alone(trained):
    # Each training example is in `test` too, so counting both would admit all their words.
    assert set(ledesmith.load(trained / "model").vocabulary.tokens[5:]) == {
        *["A", "story", ".", "is", "a", "film"]
    }


def test_odd_sources_decode_as_they_do_alone(trained):
    twag, settings = ledesmith.load(trained / "model"), TwagDecoding(max_tokens=8)
    odd = [
        {"id": str(n), "title": "", "paragraphs": texts, "topics": [{"topic": "plot"}] * len(texts)}
        for n, texts in enumerate([[], ["word"], ["long " * 5000], ["<pad> <sep> </s>"]])
    ]
    together = list(twag.predict(odd, settings))
    assert together == [next(twag.predict([row], settings)) for row in odd]
    assert not any("<unk>" in text for row in together for text in row["summary"])


def test_mixed_precision_stays_close_to_full_precision():
    net = network(dropout=0).train()
    expected = net(collate(ITEMS))
    with torch.autocast("cpu", torch.bfloat16):
        losses = net(collate(ITEMS))
        memory = net.encode(collate(ITEMS)["source"])
        state = net.start(net.plan(memory, 3), FIRST, CopyTrace.empty(memory.words))
        log_probs, _ = net.step(torch.full((3, 1), START), state, memory)
    losses.sum().backward()
    torch.testing.assert_close(losses, expected, rtol=0.05, atol=0.05)
    assert log_probs.exp().sum(-1).flatten().tolist() == pytest.approx([1, 1, 1], abs=1e-3)

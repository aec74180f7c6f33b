"""TWAG's generator (ACL 2021), batched over examples, topics and sentences.

g_k, U_k = BiGRU(the text of topic k)                         topic encoder
h_t = GRU(h_{t-1}, e_{t-1}),  q_t = softmax(linear(h_t))      topic predictor, e_0 = 0
e_t = q_t · G (soft),  or  g_{argmax q_t} (hard)
p_stop = σ(linear(h_t))                                       stop head
s_0 = r_t = h_t + e_t                                         sentence decoder, which attends to
                                                              and copies from U = [U_1 … U_n]
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch, close_up
from ledesmith.nn.blocks import AdditiveAttention, BiGRU, PointerGenerator, selective_read
from ledesmith.nn.embedding import WordEmbedding
from ledesmith.nn.search import State
from ledesmith.nn.vocabulary import PAD, START
from ledesmith.systems.settings import TwagModel

DECODER_LAYERS = 2


class Memory(NamedTuple):
    words: Tensor  # [batch, tokens]: every topic's ids, end to end
    states: Tensor  # [batch, tokens, width]: U
    keys: Tensor  # [batch, tokens, attention_width]
    topics: Tensor  # [batch, topics, width]: G
    has_topic: Tensor  # [batch, topics]

    def select(self, rows: Tensor) -> "Memory":
        return Memory(*(tensor[rows] for tensor in self))


class Plan(NamedTuple):
    starts: Tensor  # [batch, sentences, width]: r_t
    topics: Tensor  # [batch, sentences, topics]: q_t
    stop_logits: Tensor  # [batch, sentences]


class TwagNetwork(nn.Module):
    def __init__(self, settings: TwagModel, vocabulary_size: int, topic_count: int) -> None:
        super().__init__()
        width, embedding_width = settings.width, settings.embedding_width
        self.hard = settings.topic_mode == "hard"
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = WordEmbedding(vocabulary_size, embedding_width)
        self.from_neighbours = settings.word_vectors is not None
        self.encoder = BiGRU(embedding_width, width)
        self.first_state = nn.Linear(width, width)
        self.predictor = nn.GRUCell(width, width)
        self.topic_head = nn.Linear(width, topic_count)
        self.stop_head = nn.Linear(width, 1)
        self.read = (
            nn.Linear(width, embedding_width, bias=False) if settings.selective_read else None
        )
        self.decoder = nn.GRU(
            embedding_width, width, DECODER_LAYERS, batch_first=True, dropout=settings.dropout
        )
        self.attention = AdditiveAttention(width, width, settings.attention_width)
        self.output = PointerGenerator(width, self.embedding, settings.dropout)

    def encode(self, source: Tensor) -> Memory:
        # source: [batch, topics, tokens]. Only the topics that have text are run.
        real = source != PAD
        lengths = real.sum(-1)
        has_topic = lengths > 0
        inputs = self.dropout(self.embedding(source[has_topic], self.from_neighbours))
        states, finals = self.encoder(inputs, lengths[has_topic])
        topics = finals.new_zeros(*has_topic.shape, finals.shape[-1]).index_put(
            (has_topic,), finals
        )
        states = close_up(self.dropout(states[real[has_topic]]), lengths.sum(1))
        words = close_up(source[real], lengths.sum(1))
        return Memory(words, states, self.attention.keys(states), topics, has_topic)

    def plan(self, memory: Memory, sentences: int) -> Plan:
        """No step depends on the words written, so all sentences can then be decoded at once."""
        mean = memory.topics.sum(1) / memory.has_topic.sum(1, keepdim=True)
        hidden, mixed = self.first_state(mean).tanh(), torch.zeros_like(mean)
        steps = []
        for _ in range(sentences):
            hidden = self.predictor(mixed, hidden)
            logits = self.topic_head(hidden).float().masked_fill(~memory.has_topic, -torch.inf)
            weights = shares = logits.softmax(-1)  # [batch, topics]
            if self.hard:  # argmax has no gradient, so the soft one stands in for it
                weights = nn.functional.one_hot(shares.argmax(-1), shares.shape[-1])
                weights = weights + (shares - shares.detach())
            mixed = (weights[..., None] * memory.topics).sum(1)
            steps.append((hidden + mixed, shares, self.stop_head(hidden)[:, 0].float()))
        return Plan(*(torch.stack(column, 1) for column in zip(*steps, strict=True)))

    def _inputs(self, previous: Tensor, memory: Memory) -> Tensor:
        """x_k for the words [batch, words] before those to predict."""
        inputs = self.dropout(self.embedding(previous))
        if self.read is None:
            return inputs
        return inputs + self.read(selective_read(previous, memory.words, memory.states))

    def _attend(
        self, states: Tensor, memory: Memory, counts: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        attention = self.attention(states, memory.keys, memory.words != PAD, counts)
        return attention, attention.to(memory.states.dtype) @ memory.states

    def word_log_probs(self, target: Tensor, memory: Memory, starts: Tensor) -> Tensor:
        """log P of each word of target [batch, sentences, tokens]; 0 at padding."""
        real = target != PAD
        is_sentence, counts = real[..., 0], real.sum((1, 2))
        previous = nn.functional.pad(target[..., :-1], (1, 0), value=START)
        # Attention runs on each example's words laid end to end, the GRU on each sentence.
        laid = close_up(target[real], counts)  # [batch, words]
        is_word = laid != PAD
        inputs = self._inputs(close_up(previous[real], counts), memory)[is_word]
        first = starts[is_sentence].expand(DECODER_LAYERS, -1, -1).contiguous()
        states, _ = self.decoder(
            close_up(inputs, real.sum(-1)[is_sentence]), first.to(inputs.dtype)
        )
        states = self.dropout(states[real[is_sentence][:, : states.shape[1]]])  # [all words, width]
        attention, context = self._attend(close_up(states, counts), memory, counts)
        copied = (attention * (laid[..., None] == memory.words[:, None])).sum(-1)
        log_probs = self.output.log_likelihood(
            states, context[is_word], inputs, copied[is_word], target[real]
        )
        return log_probs.new_zeros(target.shape).index_put((real,), log_probs)

    def forward(self, batch: Batch) -> Tensor:
        """L_sent + L_stop for each example. The stop head should fire after the last sentence."""
        target, memory = batch["target"], self.encode(batch["source"])
        plan = self.plan(memory, target.shape[1] + 1)
        lengths = (target != PAD).sum(-1)  # [batch, sentences]
        count = (lengths > 0).sum(1, keepdim=True)
        log_probs = self.word_log_probs(target, memory, plan.starts[:, :-1])
        sentence_loss = -(log_probs.sum(-1) / lengths.clamp(min=1) / count).sum(1)
        step = torch.arange(target.shape[1] + 1, device=target.device)
        stop_losses = nn.functional.binary_cross_entropy_with_logits(
            plan.stop_logits, (step == count).float(), reduction="none"
        )
        return sentence_loss + (stop_losses * (step <= count) / (count + 1)).sum(1)

    def step(self, previous: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """One word for `beam_search`. state["hidden"] is [rows, beams, layers, width]."""
        inputs = self._inputs(previous, memory)  # [rows, beams, embedding_width]
        hidden = state["hidden"].flatten(0, 1).transpose(0, 1).contiguous()
        states, hidden = self.decoder(inputs.flatten(0, 1)[:, None], hidden.to(inputs.dtype))
        states = states[:, 0].unflatten(0, previous.shape)
        attention, context = self._attend(states, memory)
        probs = self.output(states, context, inputs, attention, memory.words)
        return probs.log_(), {"hidden": hidden.transpose(0, 1).unflatten(0, previous.shape)}

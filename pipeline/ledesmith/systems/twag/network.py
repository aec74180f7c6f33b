"""TWAG's generator (ACL 2021), batched over examples, topics and sentences.

g_k, U_k = BiGRU(the text of topic k)                         topic encoder
h_t = GRU(h_{t-1}, e_{t-1}),  q_t = softmax(linear(h_t))      topic predictor, e_0 = 0
e_t = q_t · G (soft),  or  g_{argmax q_t} (hard)
p_stop = σ(linear(h_t))                                       stop head
s_0 = r_t = h_t + e_t                                         sentence decoder, which attends to
                                                              and copies from U = [U_1 … U_n]

With `topic_input` the decoder also reads r_t beside each word, as in the authors' code. With
`topic_attention`, log q_t of a token's topic joins its attention score, as does a `CopyBias` with
`track_copying`.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ledesmith.nn.batches import Batch, pad_ragged
from ledesmith.nn.blocks import (
    AdditiveAttention,
    BiGRU,
    PointerGenerator,
    run_in_fp32,
    selective_read,
)
from ledesmith.nn.copy_trace import CopyBias, CopyTrace
from ledesmith.nn.embedding import WordEmbedding
from ledesmith.nn.search import State
from ledesmith.nn.vocabulary import PAD, SEPARATOR, START
from ledesmith.systems.twag import TwagTraining

DECODER_LAYERS = 2
_STRETCH = 8  # words
_LEAST_SHARE = 1e-3  # keeps every topic's text within reach


class Memory(NamedTuple):
    """What the decoder reads of a batch of sources."""

    words: Tensor  # [batch, tokens]: every topic's ids, end to end
    states: Tensor  # [batch, tokens, width]: U
    keys: Tensor  # [batch, tokens, attention_width]
    topics: Tensor  # [batch, topics, width]: G
    has_topic: Tensor  # [batch, topics]
    word_topics: Tensor  # [batch, tokens]: the topic that each token was read under

    def select(self, rows: Tensor) -> "Memory":
        """Return the memory of these rows of the batch."""
        return Memory(*(tensor[rows] for tensor in self))


class Plan(NamedTuple):
    """The topic predictor's output for each sentence."""

    starts: Tensor  # [batch, sentences, width]: r_t
    topics: Tensor  # [batch, sentences, topics]: q_t
    stop_logits: Tensor  # [batch, sentences]


class TwagNetwork(nn.Module):
    """The topic encoder, the topic predictor and the sentence decoder."""

    def __init__(self, settings: TwagTraining, vocabulary_size: int, topic_count: int) -> None:
        super().__init__()
        width, embedding_width = settings.width, settings.embedding_width
        self.hard = settings.topic_mode == "hard"
        self.topic_input, self.topic_attention = settings.topic_input, settings.topic_attention
        self.stop_weight = 1 / (settings.max_sentences + 1)
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = WordEmbedding(vocabulary_size, embedding_width)
        self.from_neighbours = settings.word_vectors is not None
        self.field = (
            nn.Linear(2 * embedding_width, embedding_width) if settings.select_sentences else None
        )
        self.encoder = BiGRU(embedding_width, width)
        self.first_state = nn.Linear(width, width)
        self.predictor = nn.GRUCell(width, width)
        self.topic_head = nn.Linear(width, topic_count)
        self.stop_head = nn.Linear(width, 1)
        self.read = (
            nn.Linear(width, embedding_width, bias=False) if settings.selective_read else None
        )
        inputs = embedding_width + width if self.topic_input else embedding_width
        self.decoder = nn.GRU(
            inputs, width, DECODER_LAYERS, batch_first=True, dropout=settings.dropout
        )
        self.attention = AdditiveAttention(width, width, settings.attention_width)
        if settings.track_copying:  # or the bias would drown what the attention has yet to learn
            nn.init.normal_(self.attention.score.weight, std=4 * settings.attention_width**-0.5)
        self.output = PointerGenerator(width, self.embedding, settings.dropout)
        self.copy_bias = CopyBias(width) if settings.track_copying else None

    def embed(self, words: Tensor) -> Tensor:
        """An infobox value's words also get the two words before the last separator: its field."""
        vectors = self.embedding(words, self.from_neighbours)
        if self.field is None:
            return vectors
        places = torch.arange(words.shape[1], device=words.device)
        separators = (places * (words == SEPARATOR)).cummax(1).values  # 0 before the first
        names = torch.stack([words.gather(1, (separators - n).clamp(min=0)) for n in (2, 1)], -1)
        return vectors + self.field(self.embedding(names).flatten(2)) * (separators > 0)[..., None]

    def encode(self, source: Tensor) -> Memory:
        """Encode each topic's text."""
        # source: [batch, topics, tokens]. Only the topics that have text are run.
        real = source != PAD
        lengths = real.sum(-1)
        has_topic = lengths > 0
        inputs = self.dropout(self.embed(source[has_topic]))
        states, finals = self.encoder(inputs, lengths[has_topic])
        topics = finals.new_zeros(*has_topic.shape, finals.shape[-1]).index_put(
            (has_topic,), finals
        )
        states = pad_ragged(self.dropout(states[real[has_topic]]), lengths.sum(1))
        words = pad_ragged(source[real], lengths.sum(1))
        word_topics = pad_ragged(real.nonzero()[:, 1], lengths.sum(1))
        return Memory(words, states, self.attention.keys(states), topics, has_topic, word_topics)

    def plan(self, memory: Memory, sentences: int) -> Plan:
        """No step depends on the words written, so all sentences can be trained at once."""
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

    def _decode(self, inputs: Tensor, starts: Tensor, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """The GRU on inputs [sentences, words, embedding_width] and r_t [sentences, width]."""
        if self.topic_input:
            inputs = torch.cat([inputs, starts[:, None].expand(-1, inputs.shape[1], -1)], -1)
        return run_in_fp32(self.decoder, inputs, hidden.contiguous())

    def _sentence_states(self, inputs: Tensor, lengths: Tensor, starts: Tensor) -> Tensor:
        """The GRU's states [words, width] on sentences laid end to end, each from its own r_t."""
        inputs, hidden = pad_ragged(inputs, lengths), starts.expand(DECODER_LAYERS, -1, -1)
        # A CPU pays for padding, so there the sentences that have ended leave after each stretch.
        stretch = _STRETCH if inputs.is_cpu else inputs.shape[1]
        going, parts = torch.arange(len(inputs), device=inputs.device), []
        for number, part in enumerate(inputs.split(stretch, 1)):
            stays = lengths[going] > number * stretch
            going = going[stays]
            states, hidden = self._decode(part[going], starts[going], hidden[:, stays])
            parts.append(states.new_zeros(len(part), *states.shape[1:]).index_put((going,), states))
        is_word = torch.arange(inputs.shape[1], device=inputs.device) < lengths[:, None]
        return torch.cat(parts, 1)[is_word]

    def _attend(
        self,
        states: Tensor,
        memory: Memory,
        shares: Tensor,
        trace: CopyTrace | None,
        counts: Tensor | None = None,
    ) -> tuple[Tensor, Tensor]:
        """For states [batch, queries, width], and their sentences' q_t [batch, queries, topics]."""
        bias = self.copy_bias(states, trace) if self.copy_bias else None
        if self.topic_attention:
            topics = memory.word_topics[:, None].expand(-1, states.shape[1], -1)
            by_topic = (shares + _LEAST_SHARE).log().gather(-1, topics)
            bias = by_topic if bias is None else bias + by_topic
        attention = self.attention(states, memory.keys, memory.words != PAD, counts, bias)
        return attention, attention.to(memory.states.dtype) @ memory.states

    def word_log_probs(
        self, target: Tensor, memory: Memory, plan: Plan, trace: CopyTrace | None = None
    ) -> Tensor:
        """log P of each word of target [batch, sentences, tokens]; 0 at padding.

        `trace` is that of any sentences before these.
        """
        real = target != PAD
        is_sentence, counts = real[..., 0], real.sum((1, 2))
        previous = nn.functional.pad(target[..., :-1], (1, 0), value=START)
        # Attention runs on each example's words laid end to end, the GRU on each sentence.
        laid, previous = pad_ragged(target[real], counts), pad_ragged(previous[real], counts)
        is_word = laid != PAD  # [batch, words]
        inputs = self._inputs(previous, memory)[is_word]
        starts = plan.starts[:, : target.shape[1]][is_sentence]
        states = self.dropout(self._sentence_states(inputs, real.sum(-1)[is_sentence], starts))
        row, sentence, _ = real.nonzero(as_tuple=True)
        shares = pad_ragged(plan.topics[row, sentence], counts)
        if self.copy_bias:
            trace = (trace or CopyTrace.empty(memory.words)).along(previous, memory.words)
        attention, context = self._attend(pad_ragged(states, counts), memory, shares, trace, counts)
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
        log_probs = self.word_log_probs(target, memory, plan)
        sentence_loss = -(log_probs.sum(-1) / lengths.clamp(min=1) / count).sum(1)
        step = torch.arange(target.shape[1] + 1, device=target.device)
        stop_losses = nn.functional.binary_cross_entropy_with_logits(
            plan.stop_logits, (step == count).float(), reduction="none"
        )
        # A mean over an example's own steps would weigh short abstracts more, and so stop early.
        return sentence_loss + self.stop_weight * (stop_losses * (step <= count)).sum(1)

    def start(self, plan: Plan, wanted: Tensor, trace: CopyTrace) -> State:
        """`step`'s first state for the wanted [batch, sentences], after each example's trace."""
        starts = plan.starts[wanted][:, None]
        state = {
            "hidden": starts[:, :, None].expand(-1, 1, DECODER_LAYERS, -1),
            "start": starts,
            "shares": plan.topics[wanted][:, None],
        }
        if self.copy_bias:
            owners = wanted.nonzero()[:, 0]
            state |= {"run": trace.run[owners], "covered": trace.covered[owners]}
        return state

    def step(self, previous: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """One word for `beam_search`. state["hidden"] is [rows, beams, layers, width]."""
        inputs = self._inputs(previous, memory)  # [rows, beams, embedding_width]
        states, hidden = self._decode(
            inputs.flatten(0, 1)[:, None],
            state["start"].flatten(0, 1),
            state["hidden"].flatten(0, 1).transpose(0, 1),
        )
        states = states[:, 0].unflatten(0, previous.shape)
        state = state | {"hidden": hidden.transpose(0, 1).unflatten(0, previous.shape)}
        trace = None
        if self.copy_bias:
            trace = CopyTrace(state["run"], state["covered"]).after(previous, memory.words)
            state |= trace._asdict()
        attention, context = self._attend(states, memory, state["shares"], trace)
        return self.output(states, context, inputs, attention, memory.words).log_(), state

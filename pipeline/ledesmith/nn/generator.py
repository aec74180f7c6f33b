"""What word-level generators share: embeddings, the output layer, the loss and the search.

A generator defines `encode`, `start` and `decode`. Training gives `decode` a whole summary and the
search gives it a word, so the two cannot disagree.
"""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from ledesmith.config.settings import Search, WordModel, WordSearch
from ledesmith.nn.batches import Batch
from ledesmith.nn.blocks import PointerGenerator, attend, selective_read
from ledesmith.nn.echoes import no_echoes
from ledesmith.nn.embedding import WordEmbedding
from ledesmith.nn.search import Hypothesis, State, beam_search, by_owner
from ledesmith.nn.vocabulary import END, PAD, START, UNKNOWN

# A row an example. "words" [rows, tokens] can be copied, and "states" are their encodings.
Memory = dict[str, Tensor]


class Decoded(NamedTuple):
    features: Tensor  # [rows, words, width]
    attention: Tensor | None  # [rows, words, tokens]; None if it has none to copy by
    state: State  # [rows, ...]


class Generator(nn.Module):
    """The decoder may have several rows in a run for each row of the memory, as a beam has."""

    needs_pointer = False  # True where `decode` gives no attention
    shared: frozenset[str] = frozenset()  # the state that has a row an example, not a row a beam

    def __init__(self, settings: WordModel, size: int, state_width: int | None = None) -> None:
        super().__init__()
        width, embedding_width = settings.width, settings.embedding_width
        state_width = state_width or width
        self.copying, self.smoothing = settings.copying, settings.label_smoothing
        self.from_neighbours = settings.word_vectors is not None
        self.minor_words = torch.tensor([], dtype=torch.long)  # set by who has the vocabulary
        self.dropout = nn.Dropout(settings.dropout)
        self.embedding = WordEmbedding(size, embedding_width)
        if self.copying:
            self.output = PointerGenerator(width, self.embedding, settings.dropout, state_width)
            self.read = nn.Linear(state_width, embedding_width, bias=False)
            self.pointer = nn.Linear(width, state_width) if self.needs_pointer else None
        else:
            self.project = nn.Linear(width, embedding_width)
            self.bias = nn.Parameter(torch.zeros(size))

    def encode(self, batch: Batch) -> Memory:
        raise NotImplementedError

    def start(self, memory: Memory) -> State:
        raise NotImplementedError

    def decode(self, previous: Tensor, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        """`previous` [rows, words] are the words before those to predict; `inputs` embeds them."""
        raise NotImplementedError

    def embed(self, ids: Tensor) -> Tensor:
        """For text that is read, where a word's later neighbours may be looked at."""
        return self.dropout(self.embedding(ids, self.from_neighbours))

    def _run(self, previous: Tensor, state: State, memory: Memory) -> tuple[Tensor, Decoded]:
        """The inputs, and what they decode to, with a row for each of the memory's."""
        words, states = memory["words"], memory["states"]
        grouped = previous.reshape(len(words), -1)
        inputs = self.dropout(self.embedding(grouped))
        if self.copying:
            inputs = inputs + self.read(selective_read(grouped, words, states))
        features, attention, state = self.decode(
            previous, inputs.reshape(*previous.shape, -1), state, memory
        )
        features = features.reshape(*grouped.shape, -1)
        if attention is not None:
            attention = attention.reshape(*grouped.shape, -1)
        elif self.copying and self.pointer:
            queries = self.pointer(features) * states.shape[-1] ** -0.5
            _, attention = attend(queries, states, states, words != PAD)
        return inputs, Decoded(features, attention, state)

    def _logits(self, features: Tensor) -> Tensor:
        projected = self.dropout(self.project(features))
        return nn.functional.linear(projected, self.embedding.weight, self.bias).float()

    def word_log_probs(self, target: Tensor, memory: Memory) -> Tensor:
        """log P of each word of target [rows, words]; 0 at padding."""
        previous = nn.functional.pad(target[:, :-1], (1, 0), value=START)
        previous = previous.masked_fill(previous == END, START)
        inputs, (features, attention, _) = self._run(previous, self.start(memory), memory)
        real, smoothing = target != PAD, self.smoothing * self.training
        if self.copying:
            assert attention is not None
            context = attention.to(memory["states"].dtype) @ memory["states"]
            copied = (attention * (target[..., None] == memory["words"][:, None])).sum(-1)
            log_probs = self.output.log_likelihood(
                features[real], context[real], inputs[real], copied[real], target[real], smoothing
            )
        else:
            known = target.masked_fill(target >= len(self.bias), UNKNOWN)
            log_probs = -nn.functional.cross_entropy(
                self._logits(features[real]),
                known[real],
                reduction="none",
                label_smoothing=smoothing,
            )
        return log_probs.new_zeros(target.shape).index_put((real,), log_probs)

    def forward(self, batch: Batch) -> Tensor:
        """J_G = -Σ_t log P(y_t), for each example."""
        return -self.word_log_probs(batch["target"], self.encode(batch)).sum(1)

    def step(self, previous: Tensor, state: State, memory: Memory) -> tuple[Tensor, State]:
        """One word for `beam_search`: everything is [rows, beams, ...]."""
        flat = {n: v[:, 0] if n in self.shared else v.flatten(0, 1) for n, v in state.items()}
        inputs, (features, attention, flat) = self._run(previous.reshape(-1, 1), flat, memory)
        words, states = memory["words"], memory["states"]
        if self.copying:
            assert attention is not None
            context = attention.to(states.dtype) @ states
            probs = self.output(features, context, inputs, attention, words)
        else:
            probs = self._logits(features).softmax(-1)
            probs = probs if attention is None else _without_unknown(probs, attention, words)
        return probs.log_(), {
            name: value[:, None].expand(*previous.shape, *value.shape[1:])
            if name in self.shared
            else value.unflatten(0, previous.shape)
            for name, value in flat.items()
        }

    def search(
        self, memory: Memory, state: State, owners: Tensor, settings: Search
    ) -> list[Hypothesis]:
        """The best sequence for each row of `state`; `owners` gives its row of the memory."""
        window = settings.echo_window if isinstance(settings, WordSearch) else 0
        return beam_search(
            by_owner(self.step, lambda rows: {n: t[rows] for n, t in memory.items()}, owners),
            {name: value[:, None] for name, value in state.items()},
            START,
            END,
            settings,
            banned=(PAD, UNKNOWN, START),
            ban=no_echoes(memory["words"][owners], self.minor_words, window),
        )

    def write(self, batch: Batch, settings: Search) -> list[list[int]]:
        """Each example's summary, with a separator between its sentences."""
        memory = self.encode(batch)
        owners = torch.arange(len(memory["words"]), device=memory["words"].device)
        return [best.tokens for best in self.search(memory, self.start(memory), owners, settings)]


def _without_unknown(probs: Tensor, attention: Tensor, words: Tensor) -> Tensor:
    """<unk> stands for the most attended word (Luong et al. 2015)."""
    probs = nn.functional.pad(probs, (0, max(int(words.max()) + 1 - probs.shape[-1], 0)))
    is_word = words > END
    attended = words.gather(1, (attention * is_word[:, None]).argmax(-1))
    attended = attended.where(is_word.any(1, keepdim=True), UNKNOWN)
    unknown = probs[..., UNKNOWN, None].clone()
    probs[..., UNKNOWN] = 0
    return probs.scatter_add(-1, attended[..., None], unknown)


class Recurrent(Generator):
    """A generator whose decoder is defined a word at a time, by `advance`."""

    def advance(self, word: Tensor, state: State, memory: Memory) -> Decoded:
        """As `decode`, without the axis of words."""
        raise NotImplementedError

    def decode(self, previous: Tensor, inputs: Tensor, state: State, memory: Memory) -> Decoded:
        steps = []
        for word in inputs.unbind(1):
            features, attention, state = self.advance(word, state, memory)
            steps.append((features, attention))
        features, attention = (torch.stack(column, 1) for column in zip(*steps, strict=True))
        return Decoded(features, attention, state)

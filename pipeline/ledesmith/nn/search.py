"""The one beam search. It knows a decoder only by its step function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TypeVar

import torch
from torch import Tensor, nn

from ledesmith.config.settings import Search

Memory = TypeVar("Memory")
State = dict[str, Tensor]  # every tensor is [rows, beams, ...]
# (last tokens [rows, beams], state, which of the original rows these are [rows])
#   -> (log-probabilities [rows, beams, vocabulary], next state)
Step = Callable[[Tensor, State, Tensor], tuple[Tensor, State]]
# (log-probabilities, tokens so far [rows, beams, length], the original rows) sets some to -inf
Ban = Callable[[Tensor, Tensor, Tensor], None]

_BLOCK = 64


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]  # without the start and end tokens
    score: float  # log-probability / `Search.length_norm`, the end token counted in both


def _block_repeats(log_probs: Tensor, tokens: Tensor, size: int) -> None:
    if not size or tokens.shape[-1] < size:
        return
    grams = tokens.unfold(-1, size, 1)  # [rows, beams, grams, size]
    recent = tokens[..., tokens.shape[-1] - size + 1 :]
    repeats = (grams[..., :-1] == recent[:, :, None]).all(-1)
    penalties = log_probs.new_zeros(repeats.shape).masked_fill(repeats, -torch.inf)
    log_probs.scatter_add_(-1, grams[..., -1], penalties)


def _constrain(log_probs: Tensor, written: Tensor, end: int, settings: Search) -> None:
    ending = log_probs[..., end].clone()
    _block_repeats(log_probs, written, settings.no_repeat_ngram)
    if written.shape[-1] >= settings.max_tokens:
        log_probs.fill_(-torch.inf)
        log_probs[..., end] = ending.clamp(min=-1e4)
    elif written.shape[-1] < settings.min_tokens:
        log_probs[..., end] = -torch.inf


def _best(log_probs: Tensor, totals: Tensor, count: int) -> tuple[Tensor, Tensor, Tensor]:
    """The best continuations' totals, beams and words, each [rows, count].

    `topk` is slow on a whole vocabulary, and they must lie in the blocks with the best maxima.
    """
    size = log_probs.shape[-1]
    whole = size // _BLOCK * _BLOCK
    peaks = [log_probs[..., :whole].unflatten(-1, (whole // _BLOCK, _BLOCK)).amax(-1)]
    peaks += [log_probs[..., whole:].amax(-1, keepdim=True)] if whole < size else []
    blocks = torch.cat(peaks, -1) + totals[..., None]  # [rows, beams, blocks]
    chosen = blocks.flatten(1).topk(min(count, blocks[0].numel())).indices[..., None]
    words = chosen % blocks.shape[-1] * _BLOCK + torch.arange(
        min(_BLOCK, size), device=chosen.device
    )
    beams, words = (chosen // blocks.shape[-1]).expand_as(words).flatten(1), words.flatten(1)
    values = log_probs.flatten(1).gather(1, beams * size + words.clamp(max=size - 1))
    values = (values + totals.gather(1, beams)).masked_fill(words >= size, -torch.inf)
    values, picks = values.topk(min(count, values.shape[1]))
    return values, beams.gather(1, picks), words.gather(1, picks).clamp(max=size - 1)


def reordered(state: State, going: Tensor, parents: Tensor) -> State:
    """The state of the rows that go on, for each new beam. What beams share is not copied."""

    def of(value: Tensor) -> Tensor:
        if value.stride(1):
            return value[going[:, None], parents]
        own = value[:, :1] if len(going) == len(value) else value[going, :1]
        return own.expand(*parents.shape, *value.shape[2:])

    return {name: of(value) for name, value in state.items()}


@torch.no_grad()
def beam_search(
    step: Step,
    state: State,
    start: int,
    end: int,
    settings: Search,
    banned: Sequence[int] = (),
    ban: Ban | None = None,
) -> list[Hypothesis]:
    """The best sequence for each row of `state`, which starts with one beam a row.

    A row stops when no open hypothesis could still win, or when a beam's worth have ended and
    none that is open is ahead of the best. Stopped rows leave the batch.
    """
    first = next(iter(state.values()))
    rows = torch.arange(len(first), device=first.device)
    # Each row's best so far stays on the device, so that a GPU waits for the host once a step.
    best_tokens = rows.new_full((len(rows), settings.max_tokens), -1)
    banned_words = torch.tensor(banned, dtype=torch.long).to(rows.device)
    tokens = rows.new_full((len(rows), 1, 1), start)  # [rows, beams, length]
    totals = torch.zeros(len(rows), 1, device=rows.device)  # [rows, beams]
    best_scores = torch.full_like(totals[:, 0], -torch.inf)
    ended = torch.zeros_like(rows)
    longest = settings.length_norm(settings.max_tokens + 1)
    for length in range(1, settings.max_tokens + 2):
        log_probs, state = step(tokens[..., -1], state, rows)
        log_probs.index_fill_(-1, banned_words, -torch.inf)
        if ban:
            ban(log_probs, tokens, rows)
        _constrain(log_probs, tokens[..., 1:], end, settings)
        endings = totals + log_probs[..., end]
        log_probs[..., end] = -torch.inf
        totals, parents, words = _best(log_probs, totals, settings.beam_size)

        # A hypothesis ends only if ending would have earned a place in the beam.
        ends = (endings >= totals[:, -1:]) & endings.isfinite()
        norm = settings.length_norm(length)
        scores, beams = (endings.masked_fill(~ends, -torch.inf) / norm).max(1)
        ending = tokens[torch.arange(len(rows), device=rows.device), beams, 1:]
        ending = nn.functional.pad(ending, (0, settings.max_tokens + 1 - length), value=-1)
        best_tokens[rows] = ending.where((scores > best_scores[rows])[:, None], best_tokens[rows])
        best_scores[rows] = leading = best_scores[rows].maximum(scores)
        ended = ended + ends.sum(1)

        settled = (ended >= settings.beam_size) & (totals[:, 0] / norm <= leading)
        going = (~settled & (totals[:, 0] / longest > leading)).nonzero()[:, 0]
        if not len(going):
            break
        parents, words = parents[going], words[going]
        tokens = torch.cat([tokens[going[:, None], parents], words[..., None]], -1)
        state = reordered(state, going, parents)
        if len(going) < len(rows):
            rows, totals, ended = rows[going], totals[going], ended[going]
    return [
        Hypothesis([token for token in padded if token >= 0], score)
        for padded, score in zip(best_tokens.tolist(), best_scores.tolist(), strict=True)
    ]


def by_owner(
    step: Callable[[Tensor, State, Memory], tuple[Tensor, State]],
    select: Callable[[Tensor], Memory],
    owners: Tensor,
) -> Step:
    """A step that is given its rows' memory, which is selected anew only when a row has left."""
    selected: list[tuple[Tensor, Memory]] = []

    def with_memory(words: Tensor, state: State, rows: Tensor) -> tuple[Tensor, State]:
        if not selected or selected[0][0] is not rows:
            selected[:] = [(rows, select(owners[rows]))]
        return step(words, state, selected[0][1])

    return with_memory


def sentence_counts(stop_logits: Tensor, rule: str) -> Tensor:
    """How many sentences come before the stop head fires; at least one.

    TWAG stops at the first p_stop above 0.5 ("step"). Where lengths vary, no single step may
    reach that, so "cumulative" stops once it is more likely than not that the abstract has ended.
    """
    going = 1 - stop_logits[:, 1:].sigmoid()
    goes_on = (going.cumprod(1) if rule == "cumulative" else going) >= 0.5
    return 1 + goes_on.long().cumprod(1).sum(1)

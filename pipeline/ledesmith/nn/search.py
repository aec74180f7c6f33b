"""The one beam search. It knows a decoder only by its step function."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from ledesmith.config.settings import Search

State = dict[str, Tensor]  # every tensor is [rows, beams, ...]
# (last tokens [rows, beams], state, which of the original rows these are [rows])
#   -> (log-probabilities [rows, beams, vocabulary], next state)
Step = Callable[[Tensor, State, Tensor], tuple[Tensor, State]]


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]  # without the start and end tokens
    score: float  # log-probability / `Search.length_norm`, the end token counted in both


def _block_repeats(log_probs: Tensor, tokens: Tensor, size: int) -> None:
    if not size or tokens.shape[-1] < size:
        return
    grams = tokens.unfold(-1, size, 1)  # [rows, beams, grams, size]
    recent = tokens[..., tokens.shape[-1] - size + 1 :]
    row, beam, gram = (grams[..., :-1] == recent[:, :, None]).all(-1).nonzero(as_tuple=True)
    log_probs[row, beam, grams[row, beam, gram, -1]] = -torch.inf


def _constrain(log_probs: Tensor, written: Tensor, end: int, settings: Search) -> None:
    ending = log_probs[..., end].clone()
    _block_repeats(log_probs, written, settings.no_repeat_ngram)
    if written.shape[-1] >= settings.max_tokens:
        log_probs.fill_(-torch.inf)
        log_probs[..., end] = ending.clamp(min=-1e4)
    elif written.shape[-1] < settings.min_tokens:
        log_probs[..., end] = -torch.inf


@torch.no_grad()
def beam_search(
    step: Step, state: State, start: int, end: int, settings: Search, banned: Sequence[int] = ()
) -> list[Hypothesis]:
    """The best sequence for each row of `state`, which starts with one beam a row.

    A row stops when no open hypothesis could still win, or when a beam's worth have ended and
    none that is open is ahead of the best. Stopped rows leave the batch.
    """
    first = next(iter(state.values()))
    rows = torch.arange(len(first), device=first.device)
    best = [Hypothesis([], -torch.inf)] * len(rows)
    tokens = rows.new_full((len(rows), 1, 1), start)  # [rows, beams, length]
    totals = torch.zeros(len(rows), 1, device=rows.device)  # [rows, beams]
    best_scores = torch.full_like(totals[:, 0], -torch.inf)
    ended = torch.zeros_like(rows)
    longest = settings.length_norm(settings.max_tokens + 1)
    for length in range(1, settings.max_tokens + 2):
        log_probs, state = step(tokens[..., -1], state, rows)
        log_probs[..., list(banned)] = -torch.inf
        _constrain(log_probs, tokens[..., 1:], end, settings)
        candidates = totals[..., None] + log_probs  # [rows, beams, vocabulary]
        endings = candidates[..., end].clone()
        candidates[..., end] = -torch.inf
        flat = candidates.flatten(1)
        totals, choices = flat.topk(min(settings.beam_size, flat.shape[1]))

        # A hypothesis ends only if ending would have earned a place in the beam.
        ends = (endings >= totals[:, -1:]) & endings.isfinite()
        norm = settings.length_norm(length)
        scores, beams = (endings.masked_fill(~ends, -torch.inf) / norm).max(1)
        for i in (scores > best_scores).nonzero()[:, 0].tolist():
            best[int(rows[i])] = Hypothesis(tokens[i, beams[i], 1:].tolist(), float(scores[i]))
        best_scores, ended = best_scores.maximum(scores), ended + ends.sum(1)

        settled = (ended >= settings.beam_size) & (totals[:, 0] / norm <= best_scores)
        going = (~settled & (totals[:, 0] / longest > best_scores)).nonzero()[:, 0]
        if not len(going):
            break
        parents, words = choices[going] // log_probs.shape[-1], choices[going] % log_probs.shape[-1]
        tokens = torch.cat([tokens[going[:, None], parents], words[..., None]], -1)
        state = {name: value[going[:, None], parents] for name, value in state.items()}
        rows, totals, best_scores, ended = (t[going] for t in (rows, totals, best_scores, ended))
    return best


def sentence_counts(stop_logits: Tensor, rule: str) -> Tensor:
    """How many sentences come before the stop head fires; at least one.

    TWAG stops at the first p_stop above 0.5 ("step"). Where lengths vary, no single step may
    reach that, so "cumulative" stops once it is more likely than not that the abstract has ended.
    """
    going = 1 - stop_logits[:, 1:].sigmoid()
    goes_on = (going.cumprod(1) if rule == "cumulative" else going) >= 0.5
    return 1 + goes_on.long().cumprod(1).sum(1)

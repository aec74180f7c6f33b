"""Keeps a word-level generator from stammering, as in "Ada Venn, Ada Venn and Ada Venn".

A pointer has no record of what it has copied, and blocking trigrams lets shorter repeats through.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ledesmith.nn.search import Ban
from ledesmith.nn.vocabulary import END, SEPARATOR, START
from ledesmith.text.tokens import content_words


def minor_words(tokens: Sequence[str]) -> Tensor:
    """The ids of stop words and punctuation, which any sentence may repeat."""
    return torch.tensor(
        [n for n, t in enumerate(tokens) if n > END and not content_words(t)]
    ).long()


def no_echoes(source: Tensor, minor: Tensor, window: int) -> Ban:
    """No word comes twice in a row, and no content word again within `window` tokens.

    A repeat is allowed where `source` [rows, tokens] has it after the same two tokens, as in "Bora
    Bora" or "Joel Coen and Ethan Coen".
    """
    triples = nn.functional.pad(source, (2, 0), value=START).unfold(1, 3, 1)
    minor = minor.to(source.device)

    def ban(log_probs: Tensor, tokens: Tensor, rows: Tensor) -> None:
        recent = tokens[..., 1:][..., -window:].flip(-1)  # [rows, beams, window], the last first
        if not (window and recent.shape[-1]):
            return
        watched = ~torch.isin(recent, minor)
        watched[..., 0] = True
        watched &= (recent == SEPARATOR).cumsum(-1) == 0  # a new sentence starts afresh
        first, second, third = triples[rows, None].unbind(-1)  # [rows, 1, tokens]
        here = (first == tokens[..., -2, None]) & (second == tokens[..., -1, None])
        row, beam, place = here.nonzero(as_tuple=True)
        hit, at = (recent[row, beam] == third[row, 0, place, None]).nonzero(as_tuple=True)
        watched[row[hit], beam[hit], at] = False
        row, beam, at = watched.nonzero(as_tuple=True)
        log_probs[row, beam, recent[row, beam, at]] = -torch.inf

    return ban

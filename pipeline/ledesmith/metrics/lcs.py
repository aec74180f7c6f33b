"""Longest common subsequences by bit-parallel columns (Crochemore et al. 2001).

A column of the usual table is one integer: bit i is 0 where the length grows at row i.
"""

from collections.abc import Sequence


def positions(tokens: Sequence[str]) -> dict[str, int]:
    """For each token, a bit for every place where it stands."""
    masks: dict[str, int] = {}
    for place, token in enumerate(tokens):
        masks[token] = masks.get(token, 0) | 1 << place
    return masks


def length(masks: dict[str, int], size: int, other: Sequence[str]) -> int:
    column = everything = (1 << size) - 1
    for mask in filter(None, map(masks.get, other)):
        matched = column & mask
        column = (column + matched | column - matched) & everything
    return size - column.bit_count()


def members(masks: dict[str, int], size: int, other: Sequence[str]) -> int:
    """The places of one longest subsequence, as bits: the one that ROUGE's own backtrack finds."""
    column = everything = (1 << size) - 1
    steps, last = [], None
    for mask in map(masks.get, other):
        if mask:
            matched = column & mask
            column = (column + matched | column - matched) & everything
            steps.append((mask, mask | ~column))
        elif last:  # a run of tokens that match nothing moves the backtrack only once
            steps.append((0, ~column))
        last = mask
    found, rows = 0, everything
    for mask, stops in reversed(steps):
        # The backtrack climbs a column until a match, or until the length would fall.
        if not (stops := stops & rows):
            break
        top = 1 << stops.bit_length() - 1
        found |= top & mask
        rows = top - 1 if top & mask else 2 * top - 1
    return found

"""Telling the documents about the subject from off-subject pages and namesakes."""

import logging
import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ledesmith.extract.subject import Subject, alternatives
from ledesmith.summarizer.document import Document
from ledesmith.summarizer.pile import Passage
from ledesmith.summarizer.title import defined_name
from ledesmith.text.tokens import stems
from ledesmith.topics.similarity import Vectors, unit

log = logging.getLogger(__name__)

# How close a document must be to one that is kept. Set on piles from the validation splits.
_IF_IT_NAMES_THE_SUBJECT = 0.25
_IF_IT_DEFINES_THE_NAME = 0.45
_IF_IT_NAMES_NOTHING = 0.55
_CAPITALISED = re.compile(r"(?<![.!?] )(?<!^)\b[A-ZÀ-Þ]\w{2,}")


@dataclass
class _Profile:
    document: Document
    vector: Vectors
    terms: Counter[str]
    names_subject: bool
    definition: str  # its own sentence "SUBJECT is a …"
    is_about_another: bool
    fit: float  # how well it suits the domain and the title's qualifier


def _profile(passages: Sequence[Passage], vectors: Vectors, subject: Subject) -> _Profile:
    document, text = passages[0].document, " ".join(passage.text for passage in passages)
    sentences = [sentence for passage in passages for sentence in passage.sentences]
    terms = Counter(stems(text))
    for stem in stems(" ".join(_CAPITALISED.findall(text))):
        terms[stem] += 3  # a shared name says far more than a shared word
    for stem in stems(subject.name):
        del terms[stem]
    defines = re.compile(rf"{subject.named}(?: \([^()]*\))?(?:, [^.;]{{1,90}},)? (?:is|was|are|were) (?:an?|the) ")
    definition = next(filter(defines.match, sentences[:2]), "")
    names_subject = subject.is_named_in(text) or subject.is_named_in(document.title)
    other = defined_name(sentences[0]) if not subject.is_named_in(sentences[0][:80]) else None
    kinds = re.compile(rf"\b(?:{alternatives(subject.rules.kinds)})\b")
    fit = bool(kinds.search(text)) + (0 if not definition else 1 if kinds.search(definition) else -1)
    fit += 2 * sum(stem in terms for stem in stems(subject.qualifier)) / max(len(stems(subject.qualifier)), 1)
    # A plot may open with "Marta is a nurse", so the document's title or a year must bear it out.
    is_other = other and (other in document.title or kinds.search(sentences[0]) or not subject.rules.story)
    is_about_another = bool(is_other) and not subject.is_named_in(document.title) and not definition
    vector = vectors.T @ np.sqrt([len(passage.text) for passage in passages], dtype=np.float32)
    return _Profile(document, vector, terms, names_subject, definition, is_about_another, fit if subject.rules.kinds or subject.qualifier else 0)


def closeness(profiles: Sequence[_Profile], name_vector: Vectors) -> Vectors:
    """For each pair: likeness in meaning, less what the name gives, plus likeness in wording."""
    from scipy.sparse import csr_array

    meanings = unit(np.stack([profile.vector for profile in profiles]))
    meanings = unit(meanings - np.outer(meanings @ name_vector, name_vector) / 2)
    holders = Counter(term for profile in profiles for term in profile.terms)
    columns = {term: index for index, term in enumerate(holders)}
    rows, places, weights = [], [], []
    for row, profile in enumerate(profiles):
        own = [1 + math.log(count) for count in profile.terms.values()]
        rows += [row] * len(own)
        places += map(columns.__getitem__, profile.terms)
        length = math.hypot(*own)
        weights += [weight / length for weight in own]
    wording = csr_array((weights, (rows, places)), (len(profiles), len(columns) + 1), np.float32)
    return meanings @ meanings.T + 2 * (wording @ wording.T).toarray()


def _bar(profile: _Profile, has_subject: bool) -> float:
    if not has_subject:
        return _IF_IT_NAMES_THE_SUBJECT
    if profile.is_about_another:
        return math.inf
    if profile.definition:
        return _IF_IT_DEFINES_THE_NAME - 0.15 * profile.fit
    return _IF_IT_NAMES_THE_SUBJECT if profile.names_subject else _IF_IT_NAMES_NOTHING


def _grown(seed: int, close: Vectors, bars: Vectors) -> list[int]:
    kept, links = [seed], close[seed].copy()
    links[seed] = -np.inf
    while (joining := np.flatnonzero(links >= bars)).size:
        kept += joining.tolist()
        links = np.maximum(links, close[joining].max(0))
        links[kept] = -np.inf
    return kept


def on_subject(passages: Sequence[Passage], vectors: Vectors, subject: Subject, name_vector: Vectors) -> list[int]:
    """The positions of the passages to keep: those of the largest group that names the subject."""
    members: dict[Document, list[int]] = {}
    for position, passage in enumerate(passages):
        members.setdefault(passage.document, []).append(position)
    if len(members) == 1:
        return list(range(len(passages)))
    profiles = [_profile([passages[n] for n in own], vectors[own], subject) for own in members.values()]
    close = closeness(profiles, name_vector)
    seeds = [n for n, p in enumerate(profiles) if p.names_subject and not p.is_about_another]
    bars = np.array([_bar(profile, bool(seeds)) for profile in profiles], np.float32)
    groups: list[list[int]] = []
    # The best fit goes first, so that a namesake does not gather the subject's documents.
    for seed in sorted(seeds or range(len(profiles)), key=lambda n: -profiles[n].fit):
        if not any(seed in group for group in groups):
            groups.append(_grown(seed, close, bars))
            bars[groups[-1]] = np.inf
    kept = set(max(groups, key=lambda g: (len(g) + profiles[g[0]].fit, sum(len(profiles[n].terms) for n in g))))
    for number, profile in enumerate(profiles):
        if number not in kept:
            about = "another subject of the same name" if profile.definition else "another subject"
            log.warning("skipping %s: it seems to be about %s (--keep-all keeps it)", profile.document, about)
    return sorted(n for number, own in enumerate(members.values()) if number in kept for n in own)

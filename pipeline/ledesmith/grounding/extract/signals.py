"""What the ranker measures of each candidate sentence, and of each word of the sources."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from ledesmith.grounding.define.definition import defines
from ledesmith.grounding.extract.candidates import Candidate
from ledesmith.grounding.extract.itself import is_summary
from ledesmith.grounding.select.standalone import QUOTED
from ledesmith.grounding.sources import Source
from ledesmith.grounding.subject import Subject
from ledesmith.text.fitted import Array
from ledesmith.text.ranking import inverse_frequencies
from ledesmith.text.tokens import STOP_WORDS, stems, words
from ledesmith.topics.similarity import Embedder, Vectors, unit

_TOKEN = re.compile(r"[^\W\d_]+|\d+|[^\w\s]")
_YEAR = re.compile(r"\b(?:1[5-9]|20)\d\d\b")
_CLASSIFIES = re.compile(r" (?:is|are|was) (?:an?|the|one) ")


@dataclass(frozen=True)
class Meaning:
    """The sentence encoder's vectors."""

    passages: Vectors
    title: Vectors
    embed: Embedder | None = None  # to read single sentences


@dataclass(frozen=True)
class Signals:
    """A pile, as the ranker sees it."""

    sentences: dict[str, Array]  # a value for each candidate
    wording: list[list[str]]
    vocabulary: list[str]  # the candidates' stems
    words: dict[str, Array]  # a value for each of those
    held: list[Array]  # each candidate's stems, as positions in `vocabulary`


def shapes(text: str) -> list[str]:
    """Return a text's tokens, with names and numbers reduced to their shapes."""
    return [
        "0" * min(len(t), 4) if t[0].isdigit() else "X" if t[0].isupper() and n else t.lower()
        for n, t in enumerate(_TOKEN.findall(text))
    ]


def _wording(candidate: Candidate, subject: Subject) -> list[str]:
    """Its words and their pairs, with names and numbers reduced to their shapes."""
    text = re.sub(subject.named, "§", candidate.text) if subject.name else candidate.text
    tokens = shapes(text)
    heading = [f"#{word}" for word in words(candidate.source.passage.heading)[:3]]
    openings = [f"^{' '.join(tokens[:size])}" for size in (1, 2, 3)]
    return [*tokens, *map(" ".join, pairwise(tokens)), *openings, *heading]


def _stems_of(texts: Iterable[str]) -> Counter[str]:
    return Counter(stem for text in texts for stem in set(stems(text)))


class _Pile:
    """Where each stem occurs."""

    def __init__(self, sources: Sequence[Source], subject: Subject) -> None:
        self.of_document: dict[int, list[Source]] = defaultdict(list)
        for source in sources:
            self.of_document[source.document].append(source)
        own = list(self.of_document.values())
        documents = [group[0].passage.document for group in own]
        self.counts = Counter(stem for source in sources for stem in source.stems)
        self.rarity = inverse_frequencies([source.stems for source in sources])
        self.naming = {s for s in sources if subject.is_named_in(s.text)}
        self.places = {
            "title": _stems_of([subject.name, subject.qualifier]),
            "headlines": _stems_of(document.title for document in documents),
            "headings": _stems_of({source.passage.heading for source in sources}),
            "documents": Counter(
                s for group in own for s in set().union(*(o.stems for o in group))
            ),
            "openings": Counter(
                s for group in own for s in set().union(*(o.stems for o in group[:3]))
            ),
            "endings": Counter(s for source in own[-1][-6:] for s in source.stems),
            "infobox": Counter(
                s for source in sources if source.passage.is_infobox for s in source.stems
            ),
            "summaries": Counter(
                s for source in sources if is_summary(source) for s in source.stems
            ),
            "with_subject": Counter(s for source in self.naming for s in source.stems),
            "first_sentences": Counter(
                s for source in sources if not source.number for s in source.stems
            ),
        }
        self.ordered = {source: stems(source.text) for source in sources}
        self.pairs = Counter(
            p for own_stems in self.ordered.values() for p in set(pairwise(own_stems))
        )
        self.pair_documents = Counter(
            p for group in own for p in {p for s in group for p in pairwise(self.ordered[s])}
        )


def _positions(sources: Sequence[Source], pile: _Pile) -> Iterator[tuple[Source, dict[str, float]]]:
    for number, own in enumerate(pile.of_document.values()):
        title = set(stems(own[0].passage.document.title))
        about = {
            "document": number,
            "document_sentences": len(own),
            "document_names_subject": sum(source in pile.naming for source in own) / len(own),
            "headline_has_title": sum(s in title for s in pile.places["title"])
            / max(len(pile.places["title"]), 1),
        }
        section, in_section, mentions = -1, 0, 0
        for index, source in enumerate(own):
            is_new = not index or source.passage.heading != own[index - 1].passage.heading
            section, in_section = section + is_new, 0 if is_new else in_section + 1
            passage = source.passage
            yield (
                source,
                about
                | {
                    "index": index,
                    "share_before": index / len(own),
                    "left": len(own) - index,
                    "paragraph": source.paragraph - own[0].paragraph,
                    "in_paragraph": source.number,
                    "paragraph_sentences": len(passage.sentences),
                    "section": section,
                    "in_section": in_section,
                    "mentions_before": mentions,
                    "is_summary": is_summary(source),
                    "is_item": bool(passage.paragraph and passage.paragraph.kind == "item"),
                    "doubt": max(0.95 - passage.prose[source.number], 0) if passage.prose else 0,
                    "own_headline": len(source.stems & title) / max(len(title), 1),
                },
            )
            mentions += source in pile.naming


def _of_text(candidate: Candidate, subject: Subject) -> dict[str, float]:
    text, tokens = candidate.text, candidate.text.split()
    named = re.search(subject.named, text) if subject.name else None
    return {
        "words": len(tokens),
        "capitals": sum(token[0].isupper() for token in tokens[1:]) / len(tokens),
        "stop_words": sum(token in STOP_WORDS for token in tokens) / len(tokens),
        "digits": sum(map(str.isdigit, text)) / len(tokens),
        "years": len(_YEAR.findall(text)),
        "commas": text.count(",") / len(tokens),
        "quoted": 1 - len(QUOTED.sub("", text)) / len(text),
        "cleanness": candidate.cleanness,
        "from_infobox": candidate.source.passage.is_infobox,
        "cut": len(candidate.source.text) - len(text),
        "follows": candidate.follows is not None,
        "strangers": len(candidate.people),
        "name_at": named.start() if named else 999,
        "about_subject": subject.opens(candidate.source),
        "defines": defines(text, subject),
        "classifies": match.start() if (match := _CLASSIFIES.search(text)) else 999,
    }


def _of_meaning(sources: Sequence[Source], meaning: Meaning) -> dict[str, Array]:
    """A value for each passage."""
    vectors = meaning.passages
    owners = np.full(len(vectors), -1)
    owners[[source.paragraph for source in sources]] = [source.document for source in sources]
    sums = np.zeros((owners.max() + 2, vectors.shape[1]), np.float32)
    np.add.at(sums, owners, vectors)
    documents = unit(sums[:-1])
    centre, own = documents.sum(0), documents[owners.clip(0)]
    firsts = np.unique(owners, return_index=True)[1][-len(documents) :]
    return {
        "near_title": vectors @ meaning.title,
        "near_centre": vectors @ unit(centre),
        "near_others": (vectors * unit(centre - own)).sum(1) * (len(documents) > 1),
        "near_openings": vectors @ unit(vectors[firsts].sum(0)),
        "document_near_title": own @ meaning.title,
        "document_near_others": (own * unit(centre - own)).sum(1) * (len(documents) > 1),
    }


def signals_of(
    sources: Sequence[Source], candidates: Sequence[Candidate], subject: Subject, meaning: Meaning
) -> Signals:
    """Return the signals of a pile that has at least one candidate."""
    pile = _Pile(sources, subject)
    bags = [sorted(set(stems(candidate.text))) for candidate in candidates]
    numbers = {stem: n for n, stem in enumerate(dict.fromkeys(s for bag in bags for s in bag))}
    held = [np.array([numbers[stem] for stem in bag], np.int32) for bag in bags]
    documents, total = len(pile.of_document), len(sources)
    whole: dict[str, Any] = {
        "documents_in_all": documents,
        "sentences_in_all": total,
        "title_words": len(pile.places["title"]),
        "has_infobox": bool(pile.places["infobox"]),
    }
    capitalised = _stems_of(
        " ".join(re.findall(r"(?<=\s)[A-Z]\w+", source.text)) for source in sources
    )
    counts = np.array([pile.counts[stem] for stem in numbers], np.float32)
    of_words = {
        f"in_{name}": np.array([found[s] for s in numbers], np.float32)
        for name, found in pile.places.items()
    }
    for name in ("headlines", "documents", "openings"):
        of_words[f"in_{name}"] /= documents
    for name in ("with_subject", "first_sentences", "headings", "endings", "infobox", "summaries"):
        of_words[f"in_{name}"] = np.log1p(of_words[f"in_{name}"])
    of_words |= {
        "count": np.log1p(counts),
        "share": counts / total,
        "capitalised": np.array([capitalised[stem] for stem in numbers]) / counts.clip(1),
        "weight": np.maximum(counts - 1, 0)
        * np.array([pile.rarity.get(s, 0) for s in numbers]) ** 2,
    }
    of_words["weight"] /= max(of_words["weight"].max(initial=0), 1e-6)

    positions = dict(_positions(sources, pile))
    rows = []
    for candidate in candidates:
        pairs = list(pairwise(pile.ordered[candidate.source])) or [("", "")]
        repeated = {
            "pairs_repeated": sum(math.log(max(pile.pairs[p], 1)) for p in pairs) / len(pairs),
            "pairs_agreed": sum(pile.pair_documents[p] > 1 for p in pairs) / len(pairs),
        }
        rows.append(positions[candidate.source] | _of_text(candidate, subject) | repeated)
    columns: dict[str, Array] = {
        name: np.array([row[name] for row in rows], np.float32) for name in rows[0]
    }
    owner, flat = np.repeat(np.arange(len(held)), list(map(len, held))), np.concatenate(held)
    sizes = np.bincount(owner, minlength=len(held))
    columns |= {
        name: np.bincount(owner, values[flat], len(held)) / (sizes + 2)
        for name, values in of_words.items()
    }
    columns["title_held"] = columns["in_title"] * (sizes + 2) / max(whole["title_words"], 1)
    paragraphs = [candidate.source.paragraph for candidate in candidates]
    columns |= {name: values[paragraphs] for name, values in _of_meaning(sources, meaning).items()}
    # What counts is how a sentence compares with the rest of its pile.
    for name in _COMPARED:
        values = columns[name]
        columns[f"{name}_compared"] = (values - values.mean()) / (values.std() + 1e-3)
    of_words["is_number"] = np.array([len(stem) * stem.isdigit() for stem in numbers])
    wording = [_wording(candidate, subject) for candidate in candidates]
    return Signals(columns | whole, wording, list(numbers), of_words | whole, held)


_COMPARED = """
    count weight in_documents in_openings in_headlines in_infobox in_with_subject pairs_repeated
    near_title near_centre near_openings document_near_title document_near_others
""".split()

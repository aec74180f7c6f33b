"""The index and retrieve stages: training sources are searched, and their summaries returned."""

import logging
import math
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import numpy as np
import Stemmer
from numpy.typing import NDArray

from ledesmith import tables
from ledesmith.config.settings import Retrieval
from ledesmith.errors import UserError
from ledesmith.files import atomic, read_json, write_json
from ledesmith.progress import progress
from ledesmith.retrieve.engines import ENGINES, Hit
from ledesmith.retrieve.java import VERSION
from ledesmith.tables import Row
from ledesmith.text.tokens import content_words, words

log = logging.getLogger(__name__)

FALLBACK_NOTE = f"no Java {VERSION} was found, so retrieval uses bm25s rather than Lucene"
_STEMMER = Stemmer.Stemmer("porter")
_BUCKETS = 1 << 22  # document frequencies are kept by hash, in fixed memory
_MAX_REPEATS = 3
_SPARE_HITS = 5


def terms_of(example: Row) -> list[str]:
    """A source with nothing but stop words keeps them, so that it can still be matched."""
    text = " ".join(example["paragraphs"])
    stems = _STEMMER.stemWords(content_words(text) or words(text))
    return [stem[:40] for stem in stems if stem] or ["_"]


def _hashes(terms: list[str]) -> NDArray[np.uint32]:
    return np.array([zlib.crc32(term.encode()) for term in terms], dtype=np.uint32)


def _term_set(terms: list[str]) -> NDArray[np.uint32]:
    return np.unique(_hashes(list(set(terms))))


def _is_near(one: NDArray[np.uint32], other: NDArray[np.uint32], jaccard: float) -> bool:
    if min(len(one), len(other)) < jaccard * max(len(one), len(other), 1):
        return False
    shared = len(np.intersect1d(one, other, assume_unique=True))
    return shared >= jaccard * (len(one) + len(other) - shared)


def build_index(
    *, examples: Path, engine: str, fallback: bool, k1: float, b: float, index: Path
) -> None:
    if fallback:
        log.warning(FALLBACK_NOTE)
    frequencies = np.zeros(_BUCKETS, dtype=np.int32)
    with atomic(index) as draft:
        draft.mkdir()
        with closing(sqlite3.connect(draft / "templates.sqlite")) as store, store:
            store.execute(
                "CREATE TABLE template (number INTEGER PRIMARY KEY, id, text, source, summary)"
            )

            def documents() -> Iterator[list[str]]:
                number = -1
                training = progress(tables.read_split(examples, "train"), "index")
                for number, example in enumerate(training):
                    terms, text = terms_of(example), "\n".join(example["summary"])
                    source, summary = _term_set(terms), _term_set(words(text))
                    frequencies[source % _BUCKETS] += 1
                    row = (number, example["id"], text, source.tobytes(), summary.tobytes())
                    store.execute("INSERT INTO template VALUES (?, ?, ?, ?, ?)", row)
                    yield terms
                if number < 0:
                    raise UserError(f"{examples}: the train split is empty; use a larger corpus")

            ENGINES[engine].build(documents(), draft / engine, k1, b)
            (size,) = store.execute("SELECT count(*) FROM template").fetchone()
        np.savez_compressed(draft / "frequencies.npz", frequencies=frequencies)
        write_json(
            draft / "index.json", {"engine": engine, "fallback": fallback, "documents": size}
        )
    log.info("indexed %d training sources with %s", size, engine)


class Retriever:
    def __init__(self, index: Path, settings: Retrieval, threads: int) -> None:
        self.about = read_json(index / "index.json")
        name = self.about["engine"]
        self._engine = ENGINES[name](index / name, settings.k1, settings.b, threads)
        self._frequencies = np.load(index / "frequencies.npz")["frequencies"]
        self._store = sqlite3.connect(index / "templates.sqlite")
        self._settings = settings

    def query(self, terms: list[str], is_indexed: bool) -> list[str]:
        """The weightiest terms by TF-IDF, of those that some other document has."""
        counts = Counter(terms)
        holders = self._frequencies[_hashes(list(counts)) % _BUCKETS] - is_indexed
        weights = {
            term: (1 + math.log(count)) * math.log(1 + self.about["documents"] / held)
            for (term, count), held in zip(counts.items(), holders.tolist(), strict=True)
            if held > 0
        }
        best = sorted(weights, key=lambda term: -weights[term])[: self._settings.query_terms]
        return [term for term in best for _ in range(min(counts[term], _MAX_REPEATS))] or terms[:1]

    def _rows(self, example: Row, terms: list[str], hits: list[Hit]) -> list[Row]:
        is_training = example["split"] == "train"
        # A held-out example's summary is never looked at.
        own = (
            [_term_set(terms), _term_set(words(" ".join(example["summary"])))]
            if is_training
            else []
        )
        rows: list[Row] = []
        for number, score in hits:
            template_id, text, *sets = self._store.execute(
                "SELECT id, text, source, summary FROM template WHERE number = ?", (number,)
            ).fetchone()
            if not any(
                _is_near(mine, np.frombuffer(theirs, np.uint32), self._settings.near_copy)
                for mine, theirs in zip(own, sets, strict=False)
            ):
                row = {"rank": len(rows) + 1, "template_id": template_id, "score": score}
                rows.append({"id": example["id"], **row, "text": text})
        return rows[: self._settings.candidates]

    def retrieve(self, examples: list[Row]) -> Iterator[Row]:
        terms = list(map(terms_of, examples))
        queries = [
            self.query(t, e["split"] == "train") for t, e in zip(terms, examples, strict=True)
        ]
        wanted = self._settings.candidates
        found = self._engine.search(queries, wanted + _SPARE_HITS)
        for example, own, query, hits in zip(examples, terms, queries, found, strict=True):
            k = wanted + _SPARE_HITS
            # Near copies may have crowded the others out.
            while len(rows := self._rows(example, own, hits)) < wanted and len(hits) == k:
                k *= 4
                (hits,) = self._engine.search([query], k)
            yield from rows


def retrieve_templates(
    *, examples: Path, index: Path, settings: Retrieval, threads: int, templates: Path
) -> None:
    retriever = Retriever(index, settings, threads)
    stream = progress(tables.read(examples), "retrieve", tables.count_rows(examples))
    rows = (row for chunk in tables.chunks(stream, 128) for row in retriever.retrieve(chunk))
    tables.write(templates, tables.TEMPLATES, rows, **retriever.about)

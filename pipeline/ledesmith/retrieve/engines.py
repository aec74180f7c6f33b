"""Two BM25 engines behind one interface. Both take terms that are already analysed."""

import json
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from ledesmith.errors import UserError
from ledesmith.retrieve import java
from ledesmith.tables import chunks

_FIELD = "contents"
# Left to itself, pyjnius picks the constructor that takes bytes.
_FIELD_OF_TEXT = (
    "(Ljava/lang/String;Ljava/lang/CharSequence;Lorg/apache/lucene/index/IndexableFieldType;)V"
)
_BLOCK = 256  # documents
Hit = tuple[int, float]  # the document's number, in the order indexed, and its score


class Engine(Protocol):
    @staticmethod
    def build(documents: Iterable[list[str]], folder: Path, k1: float, b: float) -> None: ...

    def __init__(self, folder: Path, k1: float, b: float, threads: int) -> None: ...

    def search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        """A term that a query repeats counts that many times."""


def _java_class(name: str) -> Any:
    home = java.find_java()
    if home is None:
        raise UserError(f"{java.REMEDY}, or set `retrieval.engine: bm25s`")
    os.environ["JAVA_HOME"] = os.environ["JDK_HOME"] = str(home)
    import jnius_config

    if not jnius_config.vm_running:
        jnius_config.add_options("-Xmx512m", "-XX:+UseSerialGC", "-Dfile.encoding=UTF-8")
    # pyserini.search would import torch, and an OpenAI client that fails without a key.
    from pyserini.pyclass import autoclass

    return autoclass(name)


def _lucene(name: str) -> Any:
    return _java_class(f"org.apache.lucene.{name}")


def _directory(folder: Path) -> Any:
    return _lucene("store.FSDirectory").open(_java_class("java.io.File")(str(folder)).toPath())


class Lucene:
    """The Lucene that Pyserini ships, without Anserini's searcher, which sorts ties by a stored id.

    Documents keep the order they came in, so Lucene's own numbers name them and break ties.
    """

    @staticmethod
    def build(documents: Iterable[list[str]], folder: Path, k1: float, b: float) -> None:
        config = _lucene("index.IndexWriterConfig")(_lucene("analysis.core.WhitespaceAnalyzer")())
        config.setRAMBufferSizeMB(64.0)
        config.setMergePolicy(_lucene("index.LogDocMergePolicy")())  # joins only neighbours
        kind = _lucene("document.FieldType")()
        kind.setIndexOptions(_lucene("index.IndexOptions").DOCS_AND_FREQS)
        empty = _java_class("java.lang.String")("")
        field = _lucene("document.Field")(_FIELD, empty, kind, signature=_FIELD_OF_TEXT)
        document = _lucene("document.Document")()
        document.add(field)
        writer = _lucene("index.IndexWriter")(_directory(folder), config)
        try:
            for terms in documents:
                field.setStringValue(" ".join(terms))
                writer.addDocument(document)
            writer.forceMerge(1)
        finally:
            writer.close()

    def __init__(self, folder: Path, k1: float, b: float, threads: int) -> None:
        reader = _lucene("index.DirectoryReader").open(_directory(folder))
        self._searcher = _lucene("search.IndexSearcher")(reader.getContext())
        self._searcher.setSimilarity(_lucene("search.similarities.BM25Similarity")(k1, b))
        analyzer = _lucene("analysis.core.WhitespaceAnalyzer")()
        generator = _java_class("io.anserini.search.query.BagOfWordsQueryGenerator")()
        self._query = lambda terms: generator.buildQuery(_FIELD, analyzer, " ".join(terms))
        self._threads = threads
        # A Python object for each hit would cost more than the search of a small index.
        self._as_json = _java_class(
            "com.fasterxml.jackson.databind.ObjectMapper"
        )().writeValueAsString

    def _search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        found = (self._as_json(self._searcher.search(self._query(terms), k)) for terms in queries)
        return [[(h["doc"], h["score"]) for h in json.loads(own)["scoreDocs"]] for own in found]

    def search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        with ThreadPoolExecutor(self._threads) as pool:  # a call into Java frees the interpreter
            parts = pool.map(lambda part: self._search(part, k), chunks(queries, 16))
            return [hits for part in parts for hits in part]


class Bm25s:
    """Needs no Java and searches faster, but builds its index in memory."""

    @staticmethod
    def build(documents: Iterable[list[str]], folder: Path, k1: float, b: float) -> None:
        import bm25s

        ids: dict[str, int] = {}
        corpus = [[ids.setdefault(term, len(ids)) for term in terms] for terms in documents]
        index = bm25s.BM25(k1=k1, b=b, method="lucene")
        index.index((corpus, ids), show_progress=False)
        index.save(folder, show_progress=False)

    def __init__(self, folder: Path, k1: float, b: float, threads: int) -> None:
        import bm25s
        from scipy.sparse import csr_matrix

        index = bm25s.BM25.load(folder, mmap=True, show_progress=False)
        parts = tuple(index.scores[name] for name in ("data", "indices", "indptr"))
        # [terms, documents]. SciPy adds up its rows faster than bm25s, and frees the interpreter.
        self._weights = csr_matrix(parts, shape=(len(parts[2]) - 1, index.scores["num_docs"]))
        self._term_ids, self._threads = index.get_tokens_ids, threads

    def _search(self, terms: list[str], k: int) -> list[Hit]:
        ids = np.array(self._term_ids(terms), dtype=int)
        scores = self._weights[ids].T @ np.ones(len(ids), self._weights.dtype)
        # At least k documents reach the kth best block's maximum, and seldom many more.
        peaks = np.maximum.reduceat(scores, np.arange(0, len(scores), _BLOCK))
        least = np.partition(peaks, -k)[-k] if k < len(peaks) else 0
        matched = (scores >= least if least else scores > 0).nonzero()[0]
        best = matched[(-scores[matched]).argsort(kind="stable")[:k]]
        return list(zip(best.tolist(), scores[best].tolist(), strict=True))

    def search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        with ThreadPoolExecutor(self._threads) as pool:
            return list(pool.map(lambda terms: self._search(terms, k), queries))


ENGINES: dict[str, type[Engine]] = {"lucene": Lucene, "bm25s": Bm25s}

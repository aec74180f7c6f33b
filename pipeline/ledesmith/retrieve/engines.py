"""Two BM25 engines behind one interface. Both take terms that are already analysed."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Protocol

from ledesmith.errors import UserError
from ledesmith.retrieve import java
from ledesmith.tables import chunks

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


class Lucene:
    @staticmethod
    def build(documents: Iterable[list[str]], folder: Path, k1: float, b: float) -> None:
        arguments = ["-input", "", "-collection", "JsonCollection", "-index", str(folder)]
        # One thread keeps the documents, and so the order of tied hits, the same in every run.
        options = ["-pretokenized", "-threads", "1", "-memoryBuffer", "64"]
        indexer = _java_class("io.anserini.index.SimpleIndexer")([*arguments, *options])
        for chunk in chunks(enumerate(documents), 512):
            indexer.addRawDocuments(
                [json.dumps({"id": f"{n:010}", "contents": " ".join(terms)}) for n, terms in chunk]
            )
        indexer.close(True)

    def __init__(self, folder: Path, k1: float, b: float, threads: int) -> None:
        analyzer = _java_class("org.apache.lucene.analysis.core.WhitespaceAnalyzer")()
        self._searcher = _java_class("io.anserini.search.SimpleSearcher")(str(folder), analyzer)
        self._searcher.set_bm25(k1, b)
        self._list = _java_class("java.util.Arrays").asList
        self._threads = threads

    def search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        texts, names = [" ".join(terms) for terms in queries], list(map(str, range(len(queries))))
        found = self._searcher.batch_search(
            self._list(*texts), self._list(*names), k, self._threads
        )
        return [[(int(hit.docid), hit.score) for hit in found.get(name)] for name in names]


class Bm25s:
    """Needs no Java, but holds the index in memory."""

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

        self._index = bm25s.BM25.load(folder, mmap=True, show_progress=False)

    def search(self, queries: list[list[str]], k: int) -> list[list[Hit]]:
        results = []
        for terms in queries:
            scores = self._index.get_scores(terms)
            matched = scores.nonzero()[0]
            best = matched[(-scores[matched]).argsort(kind="stable")[:k]]
            results.append(list(zip(best.tolist(), scores[best].tolist(), strict=True)))
        return results


ENGINES: dict[str, type[Engine]] = {"lucene": Lucene, "bm25s": Bm25s}

"""The examples stage: any reader's documents to the one table that every system reads."""

import hashlib
import json
import logging
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from itertools import accumulate, islice
from pathlib import Path

from ledesmith import tables
from ledesmith.config.settings import Columns, Examples
from ledesmith.corpus import pairs, wikicatsum, wikipedia
from ledesmith.corpus.caveats import SAMPLE, language_caveat, look_like_alternatives
from ledesmith.corpus.document import Document, Reject, hashed_split, lot
from ledesmith.corpus.leaks import find_leaks
from ledesmith.errors import UserError
from ledesmith.io.progress import progress
from ledesmith.rejects import SeenKeys, check_rejects
from ledesmith.tables import SPLITS, Row, TableWriter
from ledesmith.text.ranking import inverse_frequencies
from ledesmith.text.sentences import splitter
from ledesmith.text.tokens import content_words, subject_name, words

log = logging.getLogger(__name__)

_HASH = "a hash"
_ALTERNATIVES = (
    "The items of each summary's list look like alternative references, but are joined as the "
    "sentences of one. If they are alternatives, set `columns: {references: NAME}`."
)


def _ranked(title: str, paragraphs: list[str]) -> list[int]:
    """Positions, best first, by the TF-IDF of the title's words. Ties keep their order."""
    terms = set(content_words(subject_name(title)) or words(title))
    counts = [Counter(filter(terms.__contains__, words(text))) for text in paragraphs]
    weights = inverse_frequencies(counts)
    scores = [sum((1 + math.log(n)) * weights[t] for t, n in sorted(c.items())) for c in counts]
    return sorted(range(len(paragraphs)), key=lambda position: -scores[position])


def cut_to_budget(title: str, paragraphs: list[str], budget: int) -> list[str]:
    """The best whole paragraphs that fit, in their own order."""
    sizes = [text.count(" ") + 1 for text in paragraphs]
    if sum(sizes) <= budget:
        return paragraphs
    order = _ranked(title, paragraphs)
    if sizes[order[0]] > budget:
        return [" ".join(paragraphs[order[0]].split(" ")[:budget])]
    kept = []
    for position in order:
        if sizes[position] <= budget:
            budget -= sizes[position]
            kept.append(position)
    return [paragraphs[position] for position in sorted(kept)]


def example_of(document: Document, settings: Examples) -> Row:
    """Return a document as a row of `examples`."""
    sentences = splitter(settings.spacy_model)
    paragraphs = cut_to_budget(document.title, document.paragraphs, settings.source_words)
    name = subject_name(document.title)
    starts = [sentences.starts(text, name) for text in paragraphs]
    if facts := document.facts:
        paragraphs = [*paragraphs, " ".join(facts)]
        starts.append(list(accumulate((len(fact) + 1 for fact in facts[:-1]), initial=0)))
    summary, others = document.summary, document.other_summaries
    if not document.summary_is_split:
        summary = [sentence for passage in summary for sentence in sentences.split(passage, name)]
        others = others and [[s for text in own for s in sentences.split(text)] for own in others]
    return {
        "id": document.id,
        "title": document.title,
        "split": document.split,
        "paragraphs": paragraphs,
        "summary": summary,
        "sentence_starts": starts,
        "has_facts": bool(document.facts),
        "other_summaries": others,
        "pile": document.pile,
    }


def _key(document: Document) -> str:
    return document.title or " ".join(document.paragraphs)


def _fill(table: TableWriter, documents: Iterable[Document], settings: Examples) -> None:
    ids, lacking = SeenKeys(), 0
    sizes = dict.fromkeys(SPLITS, 0)
    for document in progress(documents, "examples"):
        if settings.share < 1 and lot(_key(document), "share") >= settings.share:
            continue
        if not document.paragraphs or not document.summary:
            lacking += 1
            continue
        name = ids.unique(document.id or str(table.count + 1))
        table.add(example_of(replace(document, id=name), settings))
        sizes[str(document.split)] += 1
    table.notes.update(splits=sizes, without_lead_or_body=lacking)
    if settings.share < 1 and not table.count:
        raise UserError(f"`examples.share` is {settings.share}, which keeps no example; raise it")
    log.info("examples: %s; %d documents lack a summary or a source", sizes, lacking)


@contextmanager
def _writing(examples: Path, settings: Examples) -> Iterator[TableWriter]:
    """Yield a table to fill. Its rows are then searched for leaks, and written with a digest."""
    unchecked = examples.with_name(f".unchecked-{examples.name}")
    try:
        with tables.writing(unchecked, tables.EXAMPLES) as filled:
            yield filled
        leaks, notes, digest = find_leaks(unchecked), filled.notes, hashlib.sha256()
        sample = islice(tables.read(unchecked, ["paragraphs"]), SAMPLE)
        caveats = notes.get("caveats", []) + language_caveat(r["paragraphs"][0] for r in sample)
        if leaks.copied:
            caveats.append(leaks.caveat(notes["splits"], settings.drop_leaks))
        with tables.writing(examples, tables.EXAMPLES) as table:
            for row in tables.read(unchecked):
                if settings.drop_leaks and row["id"] in leaks.to_drop:
                    notes["splits"][row["split"]] -= 1
                else:
                    digest.update(json.dumps(row).encode())
                    table.add(row)
            counts = {split: len(own) for split, own in leaks.copied.items()}
            table.notes.update(notes, caveats=caveats, leaks=counts, digest=digest.hexdigest()[:16])
    finally:
        unchecked.unlink(missing_ok=True)
    for caveat in caveats:
        log.warning("%s", caveat)


def from_articles(
    *, articles: Path, dropped: list[str], settings: Examples, examples: Path
) -> None:
    with _writing(examples, settings) as table:
        _fill(table, wikipedia.read_articles(articles, set(dropped), settings.infobox), settings)
        if not table.count:
            raise UserError(
                f"{articles}: no article has both a lead and a section; use another dump"
            )


def _hashed(document: Document) -> str:
    return hashed_split(_key(document))


def _described(origins: dict[str, Counter[str]]) -> str:
    """Where each split came from, and what to do if a name has put everything in one."""

    def one(split: str) -> str:
        (first, _), *rest = origins[split].most_common()
        more = f" and {len(rest)} more" if rest[1:] else "".join(f" and {o}" for o, _ in rest)
        return f"{origins[split].total():,} {split} by {first}{more}"

    text = "splits: " + "; ".join(one(split) for split in SPLITS if split in origins)
    is_one = len(origins) == 1 and _HASH not in next(iter(origins.values()))
    return text + is_one * "; to split it 8:1:1 instead, set `examples: {resplit: true}`"


def _split_rule(documents: Iterable[Document | Reject]) -> Callable[[Document], str]:
    """Keep the splits that a corpus states, and take any that it lacks out of its `train`."""
    stated: set[str | None] = set()
    for document in documents:
        if isinstance(document, Document):
            stated.add(document.split)
        if stated >= set(SPLITS):
            break
    lacking = set(SPLITS) - stated
    if "train" in stated and lacking:
        log.warning(
            "the corpus has no %s split; taking it from train", " or ".join(sorted(lacking))
        )

    def split_of(document: Document) -> str:
        hashed = _hashed(document)
        if document.split is None or (document.split == "train" and hashed in lacking):
            return hashed
        return document.split

    return split_of


def from_corpus(
    *,
    kind: str,
    path: str,
    columns: Columns,
    encoding: str | None,
    settings: Examples,
    max_rejects: float | str,
    rejects: Path,
    examples: Path,
    test_set: str | None = None,
) -> None:
    if kind == "wikicatsum":
        files, read = wikicatsum.corpus_files(path), wikicatsum.read_wikicatsum
    else:
        files, read = pairs.corpus_files(path, test_set), pairs.read_pairs
    split_of = _hashed if settings.resplit else _split_rule(read(files, columns, encoding))
    origins: dict[str, Counter[str]] = defaultdict(Counter)
    lists: list[list[str]] = []

    def accepted(rejected: TableWriter) -> Iterator[Document]:
        for item in read(files, columns, encoding):
            if isinstance(item, Reject):
                rejected.add(asdict(item))
                continue
            split = split_of(item)
            is_stated = split == item.split and not settings.resplit
            origins[split][item.split_origin if is_stated else _HASH] += 1
            if len(item.summary) > 1 and not item.other_summaries and len(lists) < SAMPLE:
                lists.append(item.summary)
            yield replace(item, split=split)

    with _writing(examples, settings) as table:
        with tables.writing(rejects, tables.REJECTS) as rejected:
            _fill(table, accepted(rejected), settings)
        check_rejects(rejects, table.count + rejected.count, max_rejects)
        if not table.count:
            raise UserError(f"{path}: holds no source and summary pair; check the file")
        is_joined = kind == "pairs" and not columns.references and look_like_alternatives(lists)
        caveats = pairs.caveats(files) + is_joined * [_ALTERNATIVES]
        table.notes.update(rejected=rejected.count, caveats=caveats, split_origins=origins)
        log.warning("%s", _described(origins))

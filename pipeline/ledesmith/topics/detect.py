"""The detect stage: a topic for every source paragraph."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from ledesmith import tables
from ledesmith.io.progress import progress
from ledesmith.sampling import Reservoir
from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.topics.detector import TopicDetector
from ledesmith.topics.junk import classifier
from ledesmith.topics.noise import matcher
from ledesmith.topics.screen import SAMPLE, Labeller, screened

log = logging.getLogger(__name__)


def labeller(detector: TopicDetector, examples: Path, screen_error: float) -> Labeller:
    """Screened, if the corpus is large enough to repay labelling a sample first."""
    reservoir, count = Reservoir[str](SAMPLE), 0
    for example in (
        tables.read(examples, ["split", "paragraphs", "has_facts"]) if screen_error else ()
    ):
        prose = example["paragraphs"][: len(example["paragraphs"]) - example["has_facts"]]
        count += len(prose)
        for text in prose if example["split"] == "train" else ():
            reservoir.add(text)
    if count < 4 * SAMPLE:
        return detector.predict
    return screened(detector.predict, reservoir.sample(), detector.words_read, screen_error)


def topic_rows(
    examples: list[Row],
    label: Labeller,
    is_noise: Callable[[str], bool],
    classify_junk: bool = False,
) -> Iterator[Row]:
    """Yield a row of `topics` for each paragraph of the examples."""
    rows, open_rows, texts = [], [], []
    for example in examples:
        own = example["paragraphs"]
        junk = classifier().junk_paragraphs(own, example["title"]) if classify_junk else []
        for position, text in enumerate(own):
            is_facts = example["has_facts"] and position == len(example["paragraphs"]) - 1
            topic = (
                FACTS
                if is_facts
                else NOISE
                if is_noise(text) or (junk and junk[position])
                else None
            )
            rows.append(
                {"id": example["id"], "position": position, "topic": topic, "confidence": 1.0}
            )
            if topic is None:
                open_rows.append(rows[-1])
                texts.append(text)
    for row, (topic, confidence) in zip(open_rows, label(texts), strict=True):
        row.update(topic=topic, confidence=confidence)
    yield from rows


def detect_topics(
    *,
    examples: Path,
    detector: Path,
    noise_patterns: list[str],
    topics: Path,
    screen_error: float = 0,
    classify_junk: bool = False,
    shard: int = 0,
    shards: int = 1,
) -> None:
    """Write a topic for each paragraph of the examples, or of one run of them."""
    model, is_noise = TopicDetector.load(detector), matcher(noise_patterns)
    label = labeller(model, examples, screen_error)
    every = tables.read(examples, ["id", "title", "paragraphs", "has_facts"])
    rows, size = tables.shard_of(every, tables.count_rows(examples), shard, shards)
    sizes: Counter[str] = Counter()
    with tables.writing(topics, tables.TOPICS) as table:
        for chunk in tables.chunks(progress(rows, "detect", size), 128):
            for row in topic_rows(chunk, label, is_noise, classify_junk):
                sizes[row["topic"]] += 1
                table.add(row)
        order = [FACTS, *(topic for topic in model.topics if topic != NOISE)]
        table.notes.update(order=order, sizes=sizes)
    if sizes[NOISE] > sizes.total() / 2:
        log.warning(
            "%s: %d of %d paragraphs are NOISE, which systems leave out; check the detector and "
            "`noise.patterns`",
            topics,
            sizes[NOISE],
            sizes.total(),
        )


def gather_topics(*, parts: list[Path], topics: Path) -> None:
    """Join the shards of a dataset's topics."""
    notes = list(map(tables.notes, parts))
    sizes = sum((Counter(own["sizes"]) for own in notes), Counter[str]())
    rows = (row for part in parts for row in tables.read(part))
    tables.write(topics, tables.TOPICS, rows, order=notes[0]["order"], sizes=sizes)

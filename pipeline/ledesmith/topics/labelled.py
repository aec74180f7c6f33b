"""Text under section labels: what the topic table and the detector are learnt from."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ledesmith import tables
from ledesmith.config.domain import label_key
from ledesmith.corpus.document import hashed_split, split_of_file, title_key
from ledesmith.corpus.wikicatsum import read_label_file
from ledesmith.corpus.wikipedia import Section, sections
from ledesmith.text.tokens import subject_name


class Article(NamedTuple):
    id: str
    split: str
    sections: list[Section]


def read_labelled(
    dropped: Collection[str],
    articles: Path | None,
    label_files: Sequence[Path],
    examples: Path | None,
) -> Iterator[Article]:
    """A dump's articles, or TWAG's label files.

    `examples` is given when the corpus is not the dump itself; the subjects of its valid and
    test splits are then left out.
    """
    rows = tables.read(examples, ["title", "split"]) if examples else ()
    held_out = {title_key(row["title"]) for row in rows if row["split"] != "train"}
    for article in tables.read(articles, ["id", "title", "sections"]) if articles else ():
        title = article["title"]
        if not held_out or held_out.isdisjoint(map(title_key, (title, subject_name(title)))):
            yield Article(article["id"], hashed_split(title), list(sections(article, dropped)))
    has_valid = any(split_of_file(path) == "valid" for path in label_files)
    for path in label_files:
        stated = split_of_file(path) or "train"
        for number, label, text in read_label_file(path):
            split = hashed_split(text) if stated == "train" and not has_valid else stated
            section = Section([label], text, label_key(label) in dropped)
            yield Article(f"{path.name}:{number}", split, [section])

"""A definition, then the best source sentence on each topic: what `summarize` writes."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

from ledesmith.config.domain import Abstract, Domain, built_in_domains, label_key, load_domain
from ledesmith.extract.abstract import Extractor
from ledesmith.extract.facts import fitting_rules
from ledesmith.extract.sources import prediction, sources_of
from ledesmith.extract.subject import Subject
from ledesmith.hub import locate
from ledesmith.systems.settings import TopicExtract
from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.text.paragraphs import cut
from ledesmith.topics.noise import is_banner
from ledesmith.topics.similarity import Embedder, Vectors, found_topics, nearest_topics


@cache
def _built_in_rules() -> list[Abstract]:
    return [load_domain(name).abstract for name in built_in_domains()]


def subject_of(example: Row, domain: Domain) -> Subject:
    """A domain that says nothing definite about its subjects leaves the sources to say."""
    rules = domain.abstract
    if rules.noun == Abstract().noun and not (rules.before or rules.after):
        choices = [rules, *_built_in_rules()]
        rules = fitting_rules(sources_of(example), example["title"], choices) or Abstract(
            cues=rules.cues
        )
    if example.get("title_is_doubtful"):
        # "The film" is the subject, but that may not be what the title names.
        return Subject(
            example["title"], Abstract(cues=rules.cues, story=rules.story), is_sure=False
        )
    return Subject(example["title"], rules)


def with_topics(example: Row, topics: Sequence[str], order: Sequence[str] = ()) -> Row:
    topics = list(topics)
    for position, text in enumerate(example["paragraphs"]):
        if is_banner(cut(text, example["sentence_starts"][position])):
            topics[position] = NOISE
    if example["has_facts"]:
        topics[-1] = FACTS
    rows = [{"topic": topic} for topic in topics]
    return example | {"topics": rows, "topic_order": list(order or dict.fromkeys(topics))}


def by_similarity(example: Row, domain: Domain, vectors: Vectors, embed: Embedder) -> Row:
    """The example with a topic for each paragraph. A heading that the domain knows settles it."""
    texts = example["paragraphs"]
    headings = example.get("headings") or [""] * len(texts)
    if not domain.topics:
        return with_topics(example, found_topics(vectors, texts, headings, example["title"]))
    known, nearest = domain.topic_by_label(), nearest_topics(vectors, domain, embed)
    topics = [known.get(label_key(h), topic) for h, topic in zip(headings, nearest, strict=True)]
    return with_topics(example, topics, list(domain.topics))


def extractor_for(example: Row, domain: Domain) -> Extractor:
    return Extractor(sources_of(example), subject_of(example, domain), example.get("focus"))


def predict(examples: Iterable[Row], settings: TopicExtract) -> Iterator[Row]:
    embed = cache(lambda: Embedder(locate(settings.encoder)))
    for example in examples:
        domain = example.get("domain") or Domain()
        if not example.get("topics"):
            example = by_similarity(example, domain, embed()(example["paragraphs"]), embed())
        statements = extractor_for(example, domain).abstract(settings.words, example["topic_order"])
        yield prediction(example, statements)

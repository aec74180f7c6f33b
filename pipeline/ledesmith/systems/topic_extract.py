"""The best source sentences for each detected topic, in the domain's usual order."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import zip_longest

from ledesmith.systems.extracts import cited, overlap
from ledesmith.systems.registry import TopicExtract
from ledesmith.tables import NOISE, Row
from ledesmith.text.paragraphs import Sentence, prose_sentences
from ledesmith.text.tokens import content_words, subject_name

# Openings that lean on the sentence before.
_DANGLING = re.compile(
    r"\W*(?:he|she|they|his|her|their|this|these|those|that|such|there|here|however|but|and|also"
    r"|then|thus|so|yet|later|meanwhile|instead|therefore|moreover|furthermore|nevertheless"
    r"|finally|eventually|afterwards?|another|both|for example|in addition|as a result"
    r"|(?:when|while|after|as|although) (?:he|she|they|this))\b",
    re.IGNORECASE,
)


def _is_whole(text: str) -> bool:
    quotes_pair_up = text.count('"') % 2 == 0 and text.count("(") == text.count(")")
    return quotes_pair_up and text.rstrip("\"”')").endswith((".", "!", "。"))


def _centralities(sentences: list[Sentence]) -> list[float]:
    """Each sentence's cosine with the rest of the source, over TF-IDF; the best scores 1."""
    bags = [set(content_words(sentence.text)) for sentence in sentences]
    counts = Counter(word for bag in bags for word in bag)
    idf = {word: math.log(1 + len(bags) / count) ** 2 for word, count in counts.items()}
    scores = [
        math.fsum(idf[w] * (counts[w] - 1) for w in bag)
        / (math.fsum(map(idf.__getitem__, bag)) or 1) ** 0.5
        for bag in bags
    ]
    best = max(scores, default=0) or 1
    return [score / best for score in scores]


def _ranked_by_topic(example: Row) -> dict[str, list[Sentence]]:
    detected = example["topics"]
    sentences = [s for s in prose_sentences(example) if detected[s.paragraph]["topic"] != NOISE]
    name = subject_name(example["title"]).lower()
    defines = re.compile(rf"\W*(?:the |an? )?{re.escape(name)}\W* (?:is|was|are|were) (?:an?|the) ")
    scored: dict[str, list[tuple[float, Sentence]]] = defaultdict(list)
    for sentence, centrality in zip(sentences, _centralities(sentences), strict=True):
        topic, text = detected[sentence.paragraph]["topic"], sentence.text.lower()
        score = (
            centrality
            + detected[sentence.paragraph]["confidence"]
            + 1 / (1 + len(scored[topic]))  # a topic's text opens with its gist
            + 0.5 * (sentence.number == 0)
            + 0.5 * bool(name and name in text)
            + 1.0 * bool(name and defines.match(text))
            - 2.0 * bool(_DANGLING.match(text))
            - 2.0 * (not _is_whole(sentence.text))
            - 1.0 * (not 7 <= len(text.split()) <= 45)
        )
        scored[topic].append((score, sentence))
    return {
        topic: [s for _, s in sorted(items, key=lambda item: -item[0])]
        for topic, items in sorted(scored.items(), key=lambda item: -max(item[1])[0])
    }


def _choose(ranked: dict[str, list[Sentence]], budget: int) -> list[Sentence]:
    """Topics take turns, so each has its best sentence before any has a second."""
    chosen: list[Sentence] = []
    for turn, sentences in enumerate(zip_longest(*ranked.values())):
        for sentence in filter(None, sentences):
            size = len(sentence.text.split())
            follows_on = any((s.paragraph, s.number + 1) == sentence[:2] for s in chosen)
            readable = _is_whole(sentence.text) and (
                follows_on or not _DANGLING.match(sentence.text)
            )
            is_new = all(overlap(sentence.text, s.text) <= 0.5 for s in chosen)
            if not chosen or (size <= budget and readable and is_new):
                chosen.append(sentence)
                budget -= size
        if budget < 12 or turn == 3:  # further down the ranking, a short sentence is only filler
            break
    return chosen


def predict(examples: Iterable[Row], settings: TopicExtract) -> Iterator[Row]:
    for example in examples:
        topics = [row["topic"] for row in example["topics"]]
        chosen = _choose(_ranked_by_topic(example), settings.words)
        chosen.sort(key=lambda s: (example["topic_order"].index(topics[s.paragraph]), s))
        yield cited(example, chosen) | {"topics": [topics[s.paragraph] for s in chosen]}

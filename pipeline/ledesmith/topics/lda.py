"""The LDA stage: a topic for each sentence of the training and validation summaries."""

import logging
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import Any

from ledesmith import tables
from ledesmith.config.settings import Lda
from ledesmith.errors import UserError
from ledesmith.text.sentences import load_tagger
from ledesmith.text.tokens import STOP_WORDS, content_words

log = logging.getLogger(__name__)

_TOP_WORDS = 10


def _terms(sentences: Iterable[str], tagger: str | None) -> Iterator[list[str]]:
    """The lemmas of nouns and verbs; without a tagger, the content words that are not names."""
    if tagger is None:
        for sentence in sentences:
            plain = " ".join(word for word in sentence.split() if word.islower()) or sentence
            yield [word for word in content_words(plain) if word.isalpha()]
        return
    for parsed in load_tagger(tagger).pipe(sentences, disable=["parser", "ner"]):
        lemmas = (token.lemma_.lower() for token in parsed if token.pos_ in ("NOUN", "VERB"))
        yield [lemma for lemma in lemmas if lemma.isalpha() and lemma not in STOP_WORDS]


def _fit(texts: list[list[str]], dictionary: Any, settings: Lda) -> tuple[Any, dict[int, float]]:
    """The most coherent model, and the c_v of each number of topics."""
    from gensim.models import CoherenceModel, LdaModel

    corpus = list(map(dictionary.doc2bow, texts))
    models, coherence = {}, {}
    for count in settings.topic_counts:
        models[count] = LdaModel(
            corpus,
            count,
            dictionary,
            passes=settings.passes,
            alpha=settings.alpha,
            random_state=settings.seed,
            eval_every=None,
        )
        judge = CoherenceModel(
            models[count], texts=texts, dictionary=dictionary, topn=_TOP_WORDS, processes=1
        )
        coherence[count] = float(judge.get_coherence())
        log.info("%d topics: coherence %.3f", count, coherence[count])
    return models[max(coherence, key=coherence.__getitem__)], coherence


def label_sentences(*, examples: Path, settings: Lda, tagger: str | None, lda: Path) -> None:
    from gensim.corpora import Dictionary

    if tagger is None:
        log.warning(
            "LDA reads content words; set `tagger: en_core_web_sm` for noun and verb lemmas"
        )
    rows = tables.read(examples, ["id", "split", "summary"])
    places, again = tee(
        (e, n) for e in rows if e["split"] != "test" for n in range(len(e["summary"]))
    )
    terms = _terms((example["summary"][position] for example, position in again), tagger)
    sentences = list(zip(places, terms, strict=True))
    texts = [own for (example, _), own in sentences if example["split"] == "train" and own]
    dictionary = Dictionary(texts)
    dictionary.filter_extremes(no_below=settings.min_sentences, no_above=1.0)
    if len(dictionary) < 2:
        raise UserError(
            f"{examples}: too few words are in {settings.min_sentences} training sentences to "
            "find topics; use a larger corpus, or lower `lda.min_sentences`"
        )
    model, coherence = _fit(texts, dictionary, settings)
    sizes = [0] * model.num_topics
    with tables.writing(lda, tables.LDA) as table:
        for chunk in tables.chunks(sentences, 2048):
            bags = [dictionary.doc2bow(own) for _, own in chunk]
            likeliest = model.inference(bags)[0].argmax(1).tolist()
            for ((example, position), _), bag, topic in zip(chunk, bags, likeliest, strict=True):
                sizes[topic] += bool(bag)
                text, label = example["summary"][position], topic if bag else None
                table.add({"id": example["id"], "position": position, "topic": label, "text": text})
        words = [[w for w, _ in model.show_topic(n, _TOP_WORDS)] for n in range(model.num_topics)]
        table.notes.update(tagger=tagger, coherence=coherence, words=words, sizes=sizes)

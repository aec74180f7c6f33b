"""Spares the detector the plain cases of a large corpus.

A linear model on a paragraph's words learns the detector's own labels from a sample. It then
answers alone wherever its lead is wide enough that, in cross-validation, few labels changed.
"""

import logging
from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

log = logging.getLogger(__name__)

Label = tuple[str, float]  # a topic, and the confidence in it
Labeller = Callable[[Sequence[str]], list[Label]]

SAMPLE = 5000  # paragraphs
_FOLDS = 5


def screened(detect: Labeller, sample: Sequence[str], words: int, error: float) -> Labeller:
    """`detect`, but for about a share `error` of labels. `words` is how many it reads."""
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer
    from sklearn.model_selection import cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    def heads(texts: Sequence[str]) -> list[str]:
        return [" ".join(text.split(maxsplit=words)[:words]) for text in texts]

    texts, truth = np.array(heads(sample), object), np.array([t for t, _ in detect(sample)])
    # A topic that is too rare to learn still counts among the mistakes.
    sizes = Counter(truth)
    is_common = np.array([sizes[topic] >= _FOLDS for topic in truth], bool)
    if len(set(truth[is_common])) < 2:
        return detect
    model = make_pipeline(
        HashingVectorizer(n_features=1 << 18, alternate_sign=False, norm=None),
        TfidfTransformer(sublinear_tf=True),
        LinearSVC(random_state=0),
    )
    common = texts[is_common], truth[is_common]
    scores = cross_val_predict(model, *common, cv=_FOLDS, method="decision_function")
    topics = model.fit(*common).classes_
    if not is_common.all():
        scores = np.concatenate([scores, model.decision_function(texts[~is_common])])
        truth = np.concatenate([truth[is_common], truth[~is_common]])

    def verdicts(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each text's topic, and that topic's lead over the next."""
        scores = scores if scores.ndim == 2 else np.stack([-scores, scores], 1)
        ranked = np.sort(scores, 1)
        return topics[scores.argmax(1)], ranked[:, -1] - ranked[:, -2]

    guesses, leads = verdicts(scores)
    mistakes = np.sort(leads[guesses != truth])[::-1]
    allowed = int(error * len(sample))
    least = mistakes[allowed] if allowed < len(mistakes) else 0
    if not (is_sure := leads > least).any():
        return detect
    agreement = float((guesses == truth)[is_sure].mean())
    log.info(
        "a linear model labels about %.0f%% of paragraphs, and agrees with the detector on %.1f%% "
        "of those; `detector.screen_error: 0` turns it off",
        100 * is_sure.mean(),
        100 * agreement,
    )

    def label(texts: Sequence[str]) -> list[Label]:
        if not texts:
            return []
        guesses, leads = verdicts(model.decision_function(heads(texts)))
        rest = iter(detect([t for t, lead in zip(texts, leads, strict=True) if lead <= least]))
        return [
            (str(guess), agreement) if lead > least else next(rest)
            for guess, lead in zip(guesses, leads, strict=True)
        ]

    return label

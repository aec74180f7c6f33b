"""`topics: auto`: merging section labels whose paragraphs say the same kind of thing."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from statistics import fmean

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import normalize

from ledesmith.config.domain import Topic, label_key
from ledesmith.errors import UserError
from ledesmith.nn.device import pick_device
from ledesmith.sampling import Reservoir
from ledesmith.tables import FACTS
from ledesmith.text.paragraphs import split_paragraphs
from ledesmith.topics.encoder import Encoder
from ledesmith.topics.labelled import Article

_PARAGRAPHS_A_LABEL = 100
_TOKENS = 96
_MOST_TOPICS = 8


def cluster(vectors: NDArray[np.float32], count: int | None) -> list[int]:
    """A cluster for each row; with no `count`, the number with the best silhouette."""
    if len(vectors) <= (count or 2):
        return list(range(len(vectors)))
    # What all labels share is the domain, which says nothing about topics.
    points = normalize(vectors - vectors.mean(0))
    counts = [count] if count else range(2, min(_MOST_TOPICS, len(points) - 1) + 1)
    options = [AgglomerativeClustering(n, linkage="ward").fit_predict(points) for n in counts]
    return max(options, key=lambda groups: silhouette_score(points, groups)).tolist()


def cluster_labels(
    labels: list[str], training: Iterable[Article], encoder: Path, count: int | None
) -> dict[str, Topic]:
    """Topics named after their commonest label, in the order that articles usually take them."""
    samples = {
        label_key(label): Reservoir[tuple[str, float]](_PARAGRAPHS_A_LABEL) for label in labels
    }
    for article in training:
        for position, section in enumerate(article.sections):
            key = next((k for k in map(label_key, section.labels) if k in samples), None)
            if key and not section.dropped:
                for text in split_paragraphs(section.text):
                    samples[key].add((text, position / len(article.sections)))
    found = {label: drawn for label in labels if (drawn := samples[label_key(label)].sample())}
    if not found:
        raise UserError("the training split has no text under a heading; set `topics: similarity`")
    model = Encoder(encoder, _TOKENS).to(pick_device())
    vectors = np.stack(
        [
            normalize(model.embed([text for text, _ in drawn]).cpu().numpy()).mean(0)
            for drawn in found.values()
        ]
    )
    groups = defaultdict(list)
    for label, group in zip(found, cluster(vectors, count), strict=True):
        groups[group].append(label)
    ordered = sorted(groups.values(), key=lambda group: fmean(at for _, at in found[group[0]]))
    return {
        _name(group[0]): Topic(labels=group, description=", ".join(group) + ".")
        for group in ordered
    }


def _name(label: str) -> str:
    return f"{FACTS} section" if label_key(label) == FACTS else label_key(label)

"""Ledesmith: from a corpus to trained summarisers and an honest report on them."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ledesmith.summarizer.abstract import Abstract
    from ledesmith.systems.trained import TrainedSystem
    from ledesmith.verifier.result import Verification

__all__ = ["load", "score", "summarize", "verify"]


def _listed(value: Any) -> list[Any]:
    return [value] if isinstance(value, str | Path) else list(value)


def load(
    model_dir: str | Path, *, system: str | None = None, detector: str | Path | None = None
) -> "TrainedSystem":
    """Load a system that the workflow trained, from its `model` folder. It has `predict(examples)`.

    `system` is the `FILE.py:NAME` of a plug-in that trained it, and `detector` a topic detector's
    folder, for a model that has been moved away from its run.
    """
    from ledesmith.systems.trained import TrainedSystem

    return TrainedSystem(Path(model_dir), system, Path(detector) if detector else None)


def score(
    predictions: str | Path | Iterable[Any],
    references: str | Path | Iterable[Any],
    sources: str | Path | Iterable[Any] | None = None,
    *,
    more_references: Sequence[str | Path | Iterable[Any]] = (),
    baseline: str | Path | Iterable[Any] | None = None,
    domain: str | Path | None = None,
    per_example: str | Path | None = None,
    encoding: str | None = None,
    **settings: Any,
) -> dict[str, Any]:
    """The figures that `ledesmith score --json` prints.

    Each input is a file, a table, or a list or column with a text or a list of sentences for each
    example.
    `settings` are the config's `scoring` keys, such as `engine="rouge155"` or `support_model=None`.
    """
    from ledesmith.evaluate.outside import score_files

    every = [references, *more_references]
    return score_files(
        predictions, every, sources, baseline, domain, per_example, encoding, **settings
    )


def summarize(
    *paths: str | Path | Iterable[str | Path],
    texts: str | Sequence[str] = (),
    title: str | None = None,
    domain: str | Path | None = None,
    query: str | None = None,
    topics: str | Sequence[str] = (),
    without_topics: str | Sequence[str] = (),
    words: int = 100,
    keep_all: bool = False,
    model: str | Path | None = None,
    encoder: str | Path | None = None,
    checker: str | Path | None = None,
    encoding: str | None = None,
    endpoint: str | None = None,
    llm: Mapping[str, Any] | None = None,
) -> "Abstract":
    """A cited abstract of files, folders and `texts`, as `ledesmith summarize` writes it.

    The arguments are that command's options. Warnings go to the `ledesmith` logger, and bad input
    raises `ledesmith.errors.UserError`. The models stay loaded for the next call.
    """
    from ledesmith.summarizer.engine import summarizer_for

    return summarizer_for(domain, model, encoder, checker, endpoint=endpoint, llm=llm)(
        [path for group in paths for path in _listed(group)],
        texts=_listed(texts),
        title=title,
        query=query,
        topics=_listed(topics),
        without_topics=_listed(without_topics),
        words=words,
        keep_all=keep_all,
        encoding=encoding,
    )


def verify(
    text: str | Sequence[str] | Path,
    *paths: str | Path | Iterable[str | Path],
    texts: str | Sequence[str] = (),
    title: str | None = None,
    checker: str | Path | None = None,
    encoding: str | None = None,
) -> "Verification":
    """Each sentence of a text, checked against files, folders and `texts`.

    `text` is a string, a list of sentences, or the `Path` of a file. The rest are the options of
    `ledesmith verify`. Bad input raises `ledesmith.errors.UserError`.
    """
    from ledesmith.verifier.engine import verify_text

    files = [path for group in paths for path in _listed(group)]
    return verify_text(text, files, _listed(texts), title, checker, encoding)

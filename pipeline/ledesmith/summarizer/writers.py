"""`--model`: a generator writes, and the checker holds it to the sources."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from ledesmith.config.domain import Domain, Topic, built_in_domains, load_domain
from ledesmith.config.settings import FineTuning
from ledesmith.extract.abstract import Extractor, topic_filter
from ledesmith.extract.sources import Statement
from ledesmith.metrics.support import load_checker
from ledesmith.nn.backbone import Backbone, positions_of
from ledesmith.nn.device import pick_device
from ledesmith.nn.folder import has_card, read_card
from ledesmith.systems import stages
from ledesmith.systems.bart import Bart, source_text
from ledesmith.systems.grounded import Grounded
from ledesmith.systems.settings import BartDecoding, GroundedDecoding
from ledesmith.systems.verify import Draft, verified
from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.text.sentences import whole_sentences
from ledesmith.topics.detector import TopicDetector

_WORDS_A_TOKEN = 0.65


def _hub_summariser(folder: Path, name: str) -> Bart:
    tokens = min(positions_of(folder, name) or 512, 1024)
    backbone = Backbone(folder, FineTuning(model=name, source_tokens=tokens, target_tokens=8))
    config = backbone.model.config
    task = (getattr(config, "task_specific_params", None) or {}).get("summarization", {})
    prefix = task.get("prefix", "summarize: " if "t5" in config.model_type else "")
    backbone.settings = backbone.settings.model_copy(update={"prefix": prefix})
    return Bart(backbone.to(pick_device()).eval())


def _domain_with(topics: list[str]) -> Domain:
    """A model folder may have only its topics' names, which a built-in domain describes."""
    for domain in map(load_domain, built_in_domains()):
        if set(topics) <= set(domain.topics):
            return domain.model_copy(
                update={"topics": {name: domain.topics[name] for name in topics}}
            )
    return Domain(topics={name: Topic(description=name) for name in topics})


class Model:
    """Any folder that the pipeline trained, or a pretrained summariser."""

    def __init__(self, folder: Path, name: str, checker: str) -> None:
        folder = folder / "model" if has_card(folder / "model") else folder
        card = read_card(folder) if has_card(folder) else {}
        self.detector = TopicDetector.load(folder) if "by_similarity" in card else None
        self.writer: Any = None
        if not self.detector:
            self.writer = stages.load(folder) if card else _hub_summariser(folder, name)
            self.checker = load_checker(checker)
        topics = [topic for topic in card.get("topics", []) if topic not in (FACTS, NOISE)]
        self.domain = _domain_with(topics) if topics else None
        if isinstance(self.writer, Grounded) and set(topics) <= set(self.writer.domain.topics):
            own = self.writer.domain
            self.domain = own.model_copy(
                update={"topics": {name: own.topics[name] for name in topics}}
            )

    def _rewrite(
        self, example: Row, selected: list[Statement], words: int
    ) -> list[list[Statement]]:
        backbone = self.writer.backbone
        text = source_text(example | {"paragraphs": [statement.text for statement in selected]})
        most = min(int(words / _WORDS_A_TOKEN) + 2, (backbone.positions or 512) - 2)
        search = BartDecoding(min_tokens=min(most // 3, len(text.split()) // 2), max_tokens=most)
        (beam,) = backbone.write([backbone.source(backbone.settings.prefix + text)], search)
        return [[Statement(text, "", ()) for text in whole_sentences(written)] for written in beam]

    def write(
        self,
        example: Row,
        extractor: Extractor,
        words: int,
        keep: Collection[str],
        leave_out: Collection[str],
    ) -> tuple[list[Statement], list[str]]:
        """The abstract, and the model's sentences that the sources did not support."""
        writer = self.writer
        if isinstance(writer, Grounded):
            settings = GroundedDecoding(topics=list(keep), without_topics=list(leave_out))
            (beams,) = writer.beams([writer.item(example, settings)], settings)
        elif isinstance(writer, Bart):
            room = int(writer.backbone.settings.source_tokens * _WORDS_A_TOKEN)
            selected = extractor.abstract(
                min(room, 4 * words), example["topic_order"], topic_filter(keep, leave_out)
            )
            beams = self._rewrite(example, selected, words)
        else:
            (row,) = writer.predict([example])
            beams = [[Statement(text, "", ()) for text in row["summary"]]]
        draft = Draft(extractor, example["title"], beams)
        (statements,) = verified([draft], self.checker, keep, leave_out, words // 2)
        fitting: list[Statement] = []
        for statement in statements:
            if sum(other.words for other in fitting) + statement.words <= words:
                fitting.append(statement)
        return fitting, draft.replaced

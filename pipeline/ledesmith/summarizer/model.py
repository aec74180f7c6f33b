"""What `--model` names: a topic detector, a ranker, a trained system or a pretrained summariser."""

from dataclasses import dataclass
from pathlib import Path

from ledesmith.backends.seq2seq import Backbone
from ledesmith.config.chat import Generating
from ledesmith.config.domain import Domain, Topic, built_in_domains, load_domain
from ledesmith.documents.passage import as_example
from ledesmith.grounding.draft.rewrite import Rewriting
from ledesmith.grounding.extract.ranker import Ranker
from ledesmith.grounding.revision import Writer
from ledesmith.grounding.sources import Statement
from ledesmith.grounding.write import Drafter, Request
from ledesmith.nn.folder import has_card, read_card
from ledesmith.systems.grounded.sentences import Sentences
from ledesmith.systems.trained import TrainedSystem
from ledesmith.tables import FACTS, NOISE, Row
from ledesmith.topics.detector import TopicDetector


@dataclass(frozen=True)
class _SystemDrafter:
    """For a system that has no `drafter` of its own."""

    system: TrainedSystem

    def draft(self, request: Request) -> list[list[Statement]]:
        (row,) = self.system.predict([as_example(request.title, request.passages)])
        return [[Statement(text, "", ()) for text in row["summary"]]]


def _domain_of(card: Row) -> Domain | None:
    """A model folder may have only its topics' names, which a built-in domain describes."""
    topics = [topic for topic in card.get("topics", []) if topic not in (FACTS, NOISE)]
    if not topics:
        return None
    for domain in (Domain(**card.get("domain", {})), *map(load_domain, built_in_domains())):
        if set(topics) <= set(domain.topics):
            described = {name: domain.topics[name] for name in topics}
            return domain.model_copy(update={"topics": described})
    return Domain(topics={name: Topic(description=name) for name in topics})


@dataclass(frozen=True)
class Model:
    """What a model adds to the summariser. With none of these, it writes an extract."""

    drafter: Drafter | None = None
    detector: TopicDetector | None = None
    domain: Domain | None = None
    ranker: Ranker | None = None
    writer: Writer | None = None


def load_model(folder: Path, name: str, generating: Generating | None = None) -> Model:
    """Load any folder that the pipeline trained, or a pretrained summariser."""
    folder = folder / "model" if has_card(folder / "model") else folder
    if not has_card(folder):
        return Model(Rewriting(Backbone.for_summaries(folder, name)))
    card = read_card(folder)
    if "by_similarity" in card:
        return Model(detector=TopicDetector.load(folder), domain=_domain_of(card))
    system = TrainedSystem(folder)
    if card.get("system") == "llm-tuned":
        return Model(domain=_domain_of(card), writer=system.writer(generating or Generating()))
    if isinstance(system.predictor, Sentences):
        return Model(domain=_domain_of(card), writer=system.writer())
    if isinstance(ranker := getattr(system, "ranker", None), Ranker):
        return Model(domain=_domain_of(card), ranker=ranker)
    return Model(getattr(system, "drafter", _SystemDrafter(system)), domain=_domain_of(card))

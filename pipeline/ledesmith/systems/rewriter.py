"""What Re3Sum and BiSET share: a generator that also reads a template."""

from collections.abc import Iterable, Iterator
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ledesmith.nn.batches import Arrays
from ledesmith.systems.choice import with_choices
from ledesmith.systems.settings import TemplateChoice, TemplateDecoding
from ledesmith.systems.stages import Corpus
from ledesmith.systems.words import BREAK, Extension, WordSystem
from ledesmith.tables import Row


class Rewriter(WordSystem):
    """A word-level system that chooses a template, and writes from it and the source."""

    decoding = TemplateDecoding
    unrecorded = WordSystem.unrecorded | {"scale_bilinear": True}

    def template_ids(self, text: str, extension: Extension) -> NDArray[np.int32]:
        """A rare word of the template's can be copied only if the source has it too."""
        tokens = [token for line in text.split("\n") for token in [BREAK, *self.tokens(line)]]
        return self.ids(tokens[1 : self.settings.template_tokens + 1], extension)

    def arrays(self, example: Row, source: list[str], extension: Extension) -> Arrays:
        """Return the token ids of a source and of its chosen template."""
        template = self.template_ids(next(iter(example["choices"]), ""), extension)
        return super().arrays(example, source, extension) | {"template": template}

    def examples(self, corpus: Corpus, split: str) -> Iterable[Row]:
        """Return a split's examples, each with the template to train on."""
        return with_choices(corpus.read(split), self.settings.train_template)

    def fit(self, corpus: Corpus, checkpoints: Path) -> Row:
        """Train the network, and note which template it should then be given."""
        self.learnt["template"] = "first" if self.settings.train_template == "first" else "rerank"
        return super().fit(corpus, checkpoints)

    def scored(self, examples: Iterable[Row], settings: TemplateDecoding) -> Iterable[Row]:
        """The examples, with a `salience` for each template."""
        return examples

    def predict(self, examples: Iterable[Row], settings: Any = None) -> Iterator[Row]:
        """An example may have `templates`, a {"text": …} for each; without any, none is used."""
        settings = settings or TemplateDecoding(template=None)
        learnt: TemplateChoice = self.learnt.get("template", "rerank")
        usual = learnt if settings.rewrite else "rerank"
        if (how := settings.template or usual) == "rerank":
            examples = self.scored(examples, settings)
        count = max(settings.alternatives, 1)
        chosen, again = tee(with_choices(examples, how, settings.candidates, count))
        each = (e | {"choices": [text]} for e in again for text in e["choices"] or [""])
        written = super().predict(each, settings) if settings.rewrite else map(_unchanged, each)
        for example in chosen:
            texts = example["choices"] or [""]
            rows = [
                {"template": text, "summary": row["summary"]}
                for text, row in zip(texts, islice(written, len(texts)), strict=True)
            ]
            yield {
                "id": example["id"],
                **rows[0],
                "alternatives": rows if settings.alternatives else None,
            }


def _unchanged(example: Row) -> Row:
    return {"summary": list(filter(None, example["choices"][0].split("\n")))}

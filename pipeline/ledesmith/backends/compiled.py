"""Beam search through CTranslate2, which on a CPU is far quicker than transformers' `generate`."""

from collections.abc import Sequence
from tempfile import TemporaryDirectory
from typing import Any

import torch

from ledesmith.config.settings import Search
from ledesmith.nn.batches import Ids

_TESTED = ("bart", "t5")
_UNMATCHED = ("bad_words_ids", "begin_suppress_tokens", "encoder_no_repeat_ngram_size")


def can_compile(model: Any) -> bool:
    """Return whether CTranslate2 is known to search this model as `generate` does."""
    is_plain = not any(getattr(model.generation_config, key, None) for key in _UNMATCHED)
    return is_plain and model.device.type == "cpu" and model.config.model_type in _TESTED


class Compiled:
    """A copy of a model's weights as they are now, in float32: int8 changed half its sentences."""

    def __init__(self, model: Any, tokenizer: Any) -> None:
        import ctranslate2

        class FromMemory(ctranslate2.converters.TransformersConverter):
            def load_model(self, *_: Any, **__: Any) -> Any:
                return model

            def load_tokenizer(self, *_: Any, **__: Any) -> Any:
                return tokenizer

        self._tokenizer, self._options = tokenizer, model.generation_config
        ctranslate2.set_log_level(40)
        if model.config.model_type == "bart":  # the converter reads keys that transformers dropped
            model.config.update({"normalize_before": False, "normalize_embedding": True})
        with TemporaryDirectory() as folder:
            model.config.save_pretrained(folder)
            self._translator = ctranslate2.Translator(
                FromMemory(folder).convert(f"{folder}/converted"),
                compute_type="float32",
                intra_threads=torch.get_num_threads(),
            )

    def write(self, sources: Sequence[Ids], search: Search) -> list[list[int]]:
        """Return `beam_size` rows of token ids for each source, the best first."""
        tokenizer, forced = self._tokenizer, self._options.forced_bos_token_id
        start = None if forced is None else [tokenizer.convert_ids_to_tokens([forced])]
        keeps_room_to_end = self._options.forced_eos_token_id is not None
        found = self._translator.translate_batch(
            [tokenizer.convert_ids_to_tokens(list(map(int, source))) for source in sources],
            start and start * len(sources),
            beam_size=search.beam_size,
            num_hypotheses=search.beam_size,
            length_penalty=search.length_penalty,
            repetition_penalty=self._options.repetition_penalty or 1,
            no_repeat_ngram_size=search.no_repeat_ngram,
            disable_unk=tokenizer.unk_token_id not in (None, tokenizer.eos_token_id),
            max_input_length=0,
            min_decoding_length=max(min(search.min_tokens, search.max_tokens) - 1, 0),
            max_decoding_length=max(search.max_tokens - keeps_room_to_end, 1),
        )
        # The output layer may be wider than the vocabulary.
        unknown = tokenizer.unk_token_id
        return [
            [n for n in tokenizer.convert_tokens_to_ids(tokens) if n not in (None, unknown)]
            for own in found
            for tokens in (own.hypotheses * search.beam_size)[: search.beam_size]
        ]

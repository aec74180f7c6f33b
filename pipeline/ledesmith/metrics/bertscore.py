"""BERTScore (Zhang et al. 2020), without IDF weights or rescaling."""

from collections.abc import Sequence
from pathlib import Path

import torch
from torch import Tensor

from ledesmith.errors import UserError
from ledesmith.nn.device import pick_device
from ledesmith.nn.pretrained import load_pretrained

# The layers that its authors chose, by a model's type and depth. Any other model's last is used.
_LAYERS = {("roberta", 24): 17, ("roberta", 12): 10, ("bert", 12): 9, ("distilbert", 6): 5}


class BertScore:
    def __init__(self, folder: Path) -> None:
        model, self._tokenizer = load_pretrained(folder)
        config = model.config
        if config.is_encoder_decoder:
            raise UserError(f"{folder}: is not an encoder; for BERTScore, name one like RoBERTa")
        depth = config.num_hidden_layers
        self._layer = _LAYERS.get((config.model_type, depth), depth)
        self._model = model.to(pick_device())

    @torch.no_grad()
    def _states(self, text: str) -> tuple[Tensor, Tensor]:
        """Unit vectors [tokens, width], and which of them are words, not markers."""
        options = {"truncation": True, "max_length": 512, "return_special_tokens_mask": True}
        inputs = self._tokenizer(text, return_tensors="pt", **options).to(self._model.device)
        is_word = inputs.pop("special_tokens_mask")[0] == 0
        states = self._model(**inputs, output_hidden_states=True).hidden_states[self._layer][0]
        return torch.nn.functional.normalize(states), is_word

    def __call__(self, prediction: str, references: Sequence[str]) -> float:
        """The best F1 over the references, from 0 to 100. Each token takes its nearest."""
        (own, own_words), best = self._states(prediction), 0.0
        for theirs, their_words in map(self._states, references):
            if own_words.any() and their_words.any():
                cosines = own @ theirs.T
                precision = cosines.amax(1)[own_words].mean()
                recall = cosines.amax(0)[their_words].mean()
                best = max(best, float(200 * precision * recall / (precision + recall)))
        return best

"""Loading pretrained models from a folder: never a pickle, never remote code."""

from pathlib import Path
from typing import Any

from ledesmith.errors import UserError


def load_pretrained(folder: Path, auto_class: str = "AutoModel") -> tuple[Any, Any]:
    """The model, ready for inference, and its tokenizer."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    options = {"local_files_only": True, "trust_remote_code": False}
    try:
        loader = getattr(transformers, auto_class)
        model = loader.from_pretrained(folder, use_safetensors=True, dtype="float32", **options)
        return model.eval(), transformers.AutoTokenizer.from_pretrained(folder, **options)
    except (OSError, ValueError) as error:
        raise UserError(
            f"{folder}: cannot be loaded ({str(error)[:200]}); "
            "name a Hugging Face model with safetensors weights and a tokenizer"
        ) from None

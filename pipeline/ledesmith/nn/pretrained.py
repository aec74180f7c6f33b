"""Loading pretrained models from a folder: never a pickle, never remote code."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ledesmith.errors import UserError

_OPTIONS = {"local_files_only": True, "trust_remote_code": False}


@contextmanager
def _loading(folder: Path) -> Iterator[Any]:
    # On a GPU, transformers would otherwise fetch compiled kernels from the hub, and run them.
    os.environ["USE_HUB_KERNELS"] = "NO"
    import transformers
    from safetensors import SafetensorError

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        yield transformers
    except (OSError, ValueError, SafetensorError) as error:
        raise UserError(
            f"{folder}: cannot be loaded ({str(error)[:200]}); "
            "name a Hugging Face model with safetensors weights and a tokenizer"
        ) from None


def load_config(folder: Path) -> Any:
    with _loading(folder) as transformers:
        return transformers.AutoConfig.from_pretrained(folder, **_OPTIONS)


def load_pretrained(
    folder: Path, auto_class: str = "AutoModel", dtype: str = "float32"
) -> tuple[Any, Any]:
    """The model, ready for inference, and its tokenizer."""
    with _loading(folder) as transformers:
        loader = getattr(transformers, auto_class)
        model = loader.from_pretrained(folder, use_safetensors=True, dtype=dtype, **_OPTIONS)
        return model.eval(), transformers.AutoTokenizer.from_pretrained(folder, **_OPTIONS)


def untrained(folder: Path) -> Any:
    """The model that a folder's config describes, to be given weights from elsewhere."""
    with _loading(folder) as transformers:
        return transformers.AutoModel.from_config(load_config(folder), dtype="float32")

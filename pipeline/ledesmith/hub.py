"""Fetching pretrained models, so that every later stage can work offline from a folder."""

import logging
import os
import shutil
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from ledesmith.errors import UserError
from ledesmith.files import atomic, out_of_space

log = logging.getLogger(__name__)

ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx")  # in the order preferred
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "spm.model")


def _weights(files: Collection[str]) -> list[str]:
    """Safetensors, or else ONNX: the other formats are pickles."""
    safetensors = [file for file in files if fnmatch(file, "model*.safetensors")]
    return sorted(safetensors) or [file for file in ONNX_FILES if file in files][:1]


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _wanted(files: Collection[str]) -> list[str]:
    settings = [f for f in files if "/" not in f and f.endswith((".json", ".txt", ".model"))]
    return [*settings, *_weights(files)]


def cached(name: str) -> Path | None:
    """The model's folder in the hub client's cache, if all of it is there."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json")
    files = _files_in(Path(config).parent) if isinstance(config, str) else []
    weights = _weights(files)
    is_whole = weights and all(
        f.endswith(f"-of-{len(weights):05}.safetensors") for f in weights if "-of-" in f
    )
    return Path(str(config)).parent if is_whole and set(files) & set(_TOKENIZERS) else None


@contextmanager
def _online(name: str, option: str) -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:  # the hub client raises its HTTP library's errors too
        raise UserError(
            out_of_space(error, Path("the Hugging Face cache (HF_HOME)"))
            or f"cannot fetch the model '{name}' from huggingface.co ({type(error).__name__}); "
            f"check the name and the network, or run `hf download {name} --local-dir FOLDER` on a "
            f"machine that is online and name that folder in {option}"
        ) from error


def _listing(name: str) -> tuple[list[str], int]:
    import huggingface_hub as hub

    files = _wanted(hub.list_repo_files(name))
    if not _weights(files) or "config.json" not in files:
        raise UserError(f"the model '{name}' has no safetensors weights; choose one that has")
    return files, sum(hub.get_hf_file_metadata(hub.hf_hub_url(name, f)).size or 0 for f in files)


def download_size(name: str) -> int:
    with _online(name, "the config"):
        return _listing(name)[1]


def _download(name: str) -> Path:
    import huggingface_hub as hub

    files, size = _listing(name)
    log.warning("downloading the model %s (%.0f MB) from huggingface.co, once", name, size / 1e6)
    # The weights come last, so a download that is cut short is not taken as whole.
    for file in files:
        hub.hf_hub_download(name, file)
    return Path(hub.hf_hub_download(name, "config.json", local_files_only=True)).parent


def locate(name: str | Path, option: str = "the config") -> Path:
    """The folder of a model named by its path or its hub name. The network is the last resort."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if isinstance(name, Path) or name.startswith(("/", ".", "~")) or name.count("/") > 1:
        raise UserError(f"{name}: no such model folder; correct the path in {option}")
    with _online(name, option):
        return cached(name) or _download(name)


def fetch_model(*, name: str, folder: Path) -> None:
    snapshot = locate(name)
    with atomic(folder) as draft:
        for file in _wanted(_files_in(snapshot)):
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link((snapshot / file).resolve(), draft / file)
            except OSError:  # the cache is on another disk
                shutil.copyfile(snapshot / file, draft / file)

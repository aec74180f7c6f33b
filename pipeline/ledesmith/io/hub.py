"""Fetching pretrained models, so that every later stage can work offline from a folder."""

import logging
import os
import re
import shutil
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from ledesmith.errors import UserError
from ledesmith.io.files import atomic, out_of_space, read_json, write_json

log = logging.getLogger(__name__)

ONNX_FILES = ("onnx/model_quantized.onnx", "onnx/model.onnx")  # in the order preferred
CHAT_MODEL = "HuggingFaceTB/SmolLM2-1.7B-Instruct"
_CHAT_TEMPLATE = "chat_template.jinja"
_USUAL_CONTEXT = 4096
_ORIGIN = "hub-revision.json"
_SETTINGS = (".json", ".txt", ".model", ".jinja", ".npz")
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "spiece.model", "spm.model")


def _weights(files: Collection[str]) -> list[str]:
    """Safetensors, or else ONNX: the other formats are pickles."""
    safetensors = [file for file in files if fnmatch(file, "model*.safetensors")]
    return sorted(safetensors) or [file for file in ONNX_FILES if file in files][:1]


def _files_in(folder: Path) -> list[str]:
    return [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]


def _wanted(files: Collection[str]) -> list[str]:
    settings = [f for f in files if "/" not in f and f.endswith(_SETTINGS)]
    return [*settings, *_weights(files)]


def _pinned(name: str) -> dict[str, Any]:
    """OWNER/NAME@REVISION, in the hub client's terms."""
    repository, _, revision = name.partition("@")
    return {"repo_id": repository, "revision": revision or None}


def cached(name: str) -> Path | None:
    """The model's folder in the hub client's cache, if all of it is there."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(filename="config.json", **_pinned(name))
    files = _files_in(Path(config).parent) if isinstance(config, str) else []
    weights = _weights(files)
    is_whole = weights and all(
        f.endswith(f"-of-{len(weights):05}.safetensors") for f in weights if "-of-" in f
    )
    return Path(str(config)).parent if is_whole and set(files) & set(_TOKENIZERS) else None


@contextmanager
def online(name: str, option: str, kind: str = "model") -> Iterator[None]:
    """Turns what the hub client raises into a message with a remedy."""
    from huggingface_hub import errors

    repository, revision = _pinned(name).values()
    try:
        yield
    except UserError:
        raise
    except errors.GatedRepoError:
        page = f"https://huggingface.co/{'datasets/' if kind == 'dataset' else ''}{repository}"
        raise UserError(
            f"the {kind} '{repository}' is gated; accept its terms at {page}, then log in with "
            "`hf auth login` or set HF_TOKEN"
        ) from None
    except errors.RevisionNotFoundError:
        raise UserError(
            f"the {kind} '{repository}' has no such revision; correct what follows @ in {option}"
        ) from None
    except Exception as error:  # the hub client raises its HTTP library's errors too
        flags = f" --revision {revision}" if revision else ""
        flags += " --repo-type dataset" if kind == "dataset" else ""
        raise UserError(
            out_of_space(error, Path("the Hugging Face cache (HF_HOME)"))
            or f"cannot fetch the {kind} '{name}' from huggingface.co ({type(error).__name__}); "
            "check the name and the network, and log in with `hf auth login` if it is private; or "
            f"run `hf download {repository}{flags} --local-dir FOLDER` on a machine that is online "
            f"and name that folder in {option}"
        ) from error


def _listing(name: str) -> tuple[list[str], int]:
    import huggingface_hub as hub

    patterns = [*(f"*{suffix}" for suffix in _SETTINGS), "model*.safetensors", *ONNX_FILES]
    listed = hub.snapshot_download(allow_patterns=patterns, dry_run=True, **_pinned(name))
    sizes = {file.filename: file.file_size or 0 for file in listed}
    files = _wanted(sizes)
    if not _weights(files) or "config.json" not in files:
        raise UserError(f"the model '{name}' has no safetensors weights; choose one that has")
    return files, sum(map(sizes.__getitem__, files))


def download_size(name: str) -> int:
    """Return the bytes that fetching a model would download."""
    with online(name, "the config"):
        return _listing(name)[1]


def _local(name: str | Path, option: str) -> Path | None:
    """The folder that a name is the path of, or None for a hub name."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        return folder
    if isinstance(name, Path) or re.match(r"[/.~]|[^@]*/[^@]*/", name):
        raise UserError(f"{name}: no such model folder; correct the path in {option}")
    return None


def settings_folder(name: str | Path, option: str) -> Path:
    """A folder with a model's configs and chat template, though perhaps not its weights."""
    import huggingface_hub as hub
    from huggingface_hub.utils import disable_progress_bars

    if (folder := _local(name, option)) is not None:
        return folder
    with online(name := str(name), option), disable_progress_bars():
        patterns = ["config.json", "tokenizer_config.json", "ledesmith.json", _CHAT_TEMPLATE]
        return cached(name) or Path(hub.snapshot_download(allow_patterns=patterns, **_pinned(name)))


def read_config(name: str | Path, option: str = "the config") -> dict[str, Any]:
    """A model's config.json, with none of its weights fetched."""
    path = settings_folder(name, option) / "config.json"
    try:
        return dict(read_json(path))
    except (OSError, ValueError, TypeError):
        raise UserError(f"{name}: has no readable config.json; name a Hugging Face model") from None


def is_decoder_only(config: dict[str, Any]) -> bool:
    """Return whether a config.json is of a causal language model."""
    names = config.get("architectures") or []
    is_causal = any(name.endswith(("ForCausalLM", "LMHeadModel")) for name in names)
    return is_causal and not config.get("is_encoder_decoder")


def require_chat_model(name: str, called: str, option: str = "the config") -> int:
    """Return the tokens that a chat model can hold. Any other is refused without its weights."""
    folder, remedy = settings_folder(name, option), f"name a chat model, such as {CHAT_MODEL}"
    config = read_config(str(folder))
    if not is_decoder_only(config):
        raise UserError(f"{called}: is no decoder-only language model; {remedy}")
    has_template = (folder / _CHAT_TEMPLATE).is_file()
    with suppress(OSError, ValueError):
        has_template |= bool(read_json(folder / "tokenizer_config.json").get("chat_template"))
    if not has_template:
        raise UserError(f"{called}: has no chat template; {remedy}")
    return int(config.get("max_position_embeddings") or config.get("n_positions") or _USUAL_CONTEXT)


def _download(name: str) -> Path:
    import huggingface_hub as hub

    files, size = _listing(name)
    log.warning("downloading the model %s (%.0f MB) from huggingface.co, once", name, size / 1e6)
    # The weights come last, so a download that is cut short is not taken as whole.
    weights = _weights(files)
    hub.snapshot_download(allow_patterns=[f for f in files if f not in weights], **_pinned(name))
    return Path(hub.snapshot_download(allow_patterns=weights, **_pinned(name)))


def locate(name: str | Path, option: str = "the config") -> Path:
    """The folder of a model named by its path or its hub name. The network is the last resort."""
    if (folder := _local(name, option)) is not None:
        return folder
    with online(str(name), option):
        return cached(str(name)) or _download(str(name))


def fetch_model(*, name: str, folder: Path) -> None:
    """Put a hub model's files in a folder, with a note of its revision."""
    snapshot = locate(name)
    with atomic(folder) as draft:
        for file in _wanted(_files_in(snapshot)):
            (draft / file).parent.mkdir(parents=True, exist_ok=True)
            try:
                os.link((snapshot / file).resolve(), draft / file)
            except OSError:  # the cache is on another disk
                shutil.copyfile(snapshot / file, draft / file)
        # The hub's cache names a snapshot by its commit.
        write_json(draft / _ORIGIN, {_pinned(name)["repo_id"]: snapshot.name})
    log.info("%s is at revision %s", name, snapshot.name)


def revisions(folders: Iterable[Path | str]) -> dict[str, str]:
    """The commit of each of these models that `fetch_model` fetched, by its name."""
    records = (Path(folder) / _ORIGIN for folder in folders)
    return dict(item for path in records if path.is_file() for item in read_json(path).items())

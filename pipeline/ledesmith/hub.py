"""Fetching pretrained models, so that every later stage can work offline from a folder."""

import logging
import os
import shutil
from pathlib import Path

from ledesmith.errors import UserError
from ledesmith.files import atomic

log = logging.getLogger(__name__)

# Weights come as safetensors only: the other formats are pickles.
_WANTED = ["*.json", "*.txt", "*.model", "model*.safetensors"]


def fetch_model(*, name: str, folder: Path) -> None:
    from huggingface_hub import snapshot_download

    log.info("fetching %s", name)
    try:
        snapshot = Path(snapshot_download(name, allow_patterns=_WANTED, ignore_patterns=["*/*"]))
    except Exception as error:  # the hub client raises its HTTP library's errors too
        raise UserError(
            f"cannot fetch the model '{name}' from huggingface.co ({type(error).__name__}); "
            "check the name and the network, or give the path of a local model folder"
        ) from error
    if not any(snapshot.glob("*.safetensors")):
        raise UserError(f"the model '{name}' has no safetensors weights; choose one that has")
    with atomic(folder) as draft:
        draft.mkdir()
        for file in filter(Path.is_file, snapshot.iterdir()):
            try:
                os.link(file.resolve(), draft / file.name)
            except OSError:  # the cache is on another disk
                shutil.copyfile(file, draft / file.name)

"""`ledesmith summarize`: its options, and what it prints."""

import argparse
import json
import logging
import sys
from pathlib import Path

from ledesmith.errors import UserError
from ledesmith.summarizer.abstract import Abstract
from ledesmith.summarizer.engine import Summarizer
from ledesmith.summarizer.gather import STANDARD_INPUT

log = logging.getLogger(__name__)


def _subfolders(paths: list[str]) -> list[Path]:
    folders = []
    for path in map(Path, paths):
        entries = sorted(path.iterdir()) if path.is_dir() else []
        entries = [entry for entry in entries if not entry.name.startswith((".", "__MACOSX"))]
        if not any(map(Path.is_dir, entries)):
            raise UserError(f"{path}: has no subfolders; name a folder of folders, or drop --each")
        for entry in entries:
            if entry.is_dir():
                folders.append(entry)
            else:
                log.warning("skipping %s: it is in no subfolder", entry)
    return folders


def _print(text: str) -> None:
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding), flush=True)


def _print_json(value: object) -> None:
    is_utf8 = (sys.stdout.encoding or "").lower().startswith("utf")
    _print(json.dumps(value, indent=1, ensure_ascii=not is_utf8))


def run(options: argparse.Namespace) -> int:
    if not options.paths and sys.stdin.isatty():
        raise UserError("name the files or folders to summarise, or pipe text in")
    if options.each and options.title:
        raise UserError("--each finds a title for each subfolder; drop --title")
    given = {name: value for name, value in vars(options).items() if value is not None}

    def only(*names: str) -> dict:
        return {name: given[name] for name in names if name in given}

    summarizer = Summarizer(**only("domain", "model", "encoder", "checker"))
    request = only("title", "query", "topics", "without_topics", "words", "keep_all")
    if not options.each:
        abstract = summarizer(options.paths or [STANDARD_INPUT], **request)
        _print_json(abstract.to_dict()) if options.format == "json" else _print(
            abstract.render(options.format)
        )
        return 0
    folders = _subfolders(options.paths or ["."])
    summarizer.load()
    done: dict[Path, Abstract] = {}
    for folder in folders:
        try:
            done[folder] = abstract = summarizer([folder], **request)
        except UserError as error:
            print(f"error: {folder}: {str(error).removeprefix(f'{folder}: ')}", file=sys.stderr)
            continue
        if options.format != "json":
            _print(abstract.render(options.format, heading=abstract.title or folder.name) + "\n")
    if options.format == "json":
        _print_json(
            [{"folder": str(folder), **abstract.to_dict()} for folder, abstract in done.items()]
        )
    return int(len(done) < len(folders))

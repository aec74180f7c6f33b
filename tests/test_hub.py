"""Models and corpora from a hub, which here is a server on loopback."""

import hashlib
import json
import re
import sys
from http.server import BaseHTTPRequestHandler
from urllib.parse import unquote, urlsplit

import pandas as pd
import pytest

import runs
from fixtures import running
from ledesmith import tables
from ledesmith.nn.folder import read_card

OLD, NEW = "a" * 40, "b" * 40
COMMITS = {"main": NEW, "v1": OLD, OLD: OLD, NEW: NEW}
NO_MODELS = dict.fromkeys(("entity_model", "support_model", "topic_model"))
LEDESMITH = [sys.executable, "-m", "ledesmith"]

pytestmark = pytest.mark.workflow


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """`hub.repositories` maps a name to its files, and `hub.sent` lists those downloaded."""

    class Handler(BaseHTTPRequestHandler):
        def reply(self, status, data=b"", **headers):
            self.send_response(status)
            for name, value in (headers | {"Content-Length": len(data)}).items():
                self.send_header(name.replace("_", "-"), str(value))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(data)

        def do_GET(self):
            pattern = r"(?:/api)?(?:/models|/datasets)?/([^/]+/[^/]+)(?:/(\w+)/([^/]+)/?(.*))?"
            found = re.fullmatch(pattern, unquote(urlsplit(self.path).path))
            name, action, revision, file = found.groups() if found else [None] * 4
            files, commit = server.repositories.get(name), COMMITS.get(revision or "main")
            if files is None:
                return self.reply(404, X_Error_Code="RepoNotFound")
            if commit is None:
                return self.reply(404, X_Error_Code="RevisionNotFound")
            if action == "tree":
                listed = [{"type": "file", "path": f, "size": 1, "oid": OLD} for f in files]
                return self.reply(200, json.dumps(listed).encode())
            if action != "resolve":
                return self.reply(200, json.dumps({"id": name, "sha": commit}).encode())
            if "gated" in name:
                return self.reply(401, X_Error_Code="GatedRepo")
            if file not in files:
                return self.reply(404, X_Error_Code="EntryNotFound", X_Repo_Commit=commit)
            if self.command == "GET":
                server.sent.append(file)
            tag = hashlib.sha1(files[file]).hexdigest()
            return self.reply(200, files[file], ETag=f'"{tag}"', X_Repo_Commit=commit)

        do_HEAD = do_GET

    with running(Handler) as server:
        server.repositories, server.sent = {}, []
        monkeypatch.setenv("HF_ENDPOINT", server.url)
        monkeypatch.setenv("HF_HOME", str(tmp_path / "home"))
        for name in ("HF_HUB_CACHE", "HF_HUB_OFFLINE", "HF_TOKEN"):
            monkeypatch.delenv(name, raising=False)
        yield server


def files_of(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def gem(domain, split):
    summary = {"text": [f"It is some {domain}."], "topic": [0]}
    row = {"id": split, "title": domain, "paragraphs": [f"On this {domain}."], "summary": summary}
    return json.dumps(row).encode()


def test_a_corpus_is_fetched_by_its_glob_and_only_once(hub, tmp_path):
    hub.repositories["some/sums"] = {
        f"main_splits/{split}-{domain}.jsonl": gem(domain, split)
        for split in tables.SPLITS
        for domain in ("animal", "film")
    }

    def examples(glob, succeeds=True):
        dataset = {"kind": "wikicatsum", "path": f"hf://datasets/{glob}", "systems": ["lead"]}
        runs.configure(tmp_path, {"datasets": {"a": dataset}})
        return runs.run(tmp_path, "examples", succeeds=succeeds)

    assert OLD in examples("some/sums@v1/main_splits/*-film.jsonl")
    table = pd.read_parquet(tmp_path / "results/a/examples.parquet")
    assert set(table.title) == {"film"} and set(table.split) == set(tables.SPLITS)
    assert "Nothing to be done" in examples("some/sums@v1/main_splits/*-film.jsonl")
    assert len(hub.sent) == 3
    assert "several domains (animal, film)" in examples("some/sums/main_splits", False)
    assert "matches no file" in examples("some/sums/*.csv", False)
    assert "cannot fetch the dataset 'no/such'" in examples("no/such/*", False)
    assert "OWNER/NAME/GLOB" in examples("sums", False)


def test_a_model_is_pinned_and_its_commit_recorded(hub, encoder, tmp_path):
    hub.repositories["some/encoder"] = hub.repositories["some/gated"] = files_of(encoder)

    def detector(name, succeeds=True):
        dataset = {"kind": "pairs", "path": "a.jsonl", "domain": "film", "similarity_model": name}
        runs.configure(tmp_path, {"datasets": {"a": dataset}})
        return runs.run(tmp_path, "detector", succeeds=succeeds)

    (tmp_path / "a.jsonl").write_text('{"source": "a", "summary": "b"}')
    for name, commit in (("some/encoder@v1", OLD), ("some/encoder", NEW)):
        detector(name)
        assert read_card(tmp_path / "results/a/detector")["revisions"] == {"some/encoder": commit}
    assert "has no such revision" in detector("some/encoder@v2", False)
    assert re.search("is gated.*log in with `hf auth login`", detector("some/gated", False))


def test_doctor_refuses_a_model_of_the_wrong_kind_from_its_config_alone(
    hub, encoder, backbone, tmp_path
):
    hub.repositories |= {"some/bert": files_of(encoder), "some/bart": files_of(backbone)}
    hub.repositories["some/gpt"] = files_of(encoder) | {"config.json": b'{"model_type": "gpt2"}'}

    def problems(detector, generator, succeeds, **scoring):
        config = {
            "datasets": {"a": {"path": "sample", "systems": ["twag", "bart"]}},
            "detector": {"model": detector},
            "systems": {"bart": {"model": generator}},
            "scoring": NO_MODELS | scoring,
        }
        runs.configure(tmp_path, config)
        console = runs.run(tmp_path, "doctor", succeeds=succeeds, command=LEDESMITH)
        return re.findall(r"^fix.*? ([\w.]+): some/", console, re.M)

    assert problems("some/bert", "some/bart", True) == []
    assert problems("some/gpt", "some/bert", False, support_model="some/bert") == [
        "scoring.support_model",
        "detector.model",
        "systems.bart.model",
    ]
    assert set(hub.sent) == {"config.json", "tokenizer_config.json"}

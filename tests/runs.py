"""Running the real workflow on made-up films and tiny models."""

import bz2
import os
import re
import shutil
import subprocess
import sys
import time

import yaml

import fixtures
from ledesmith.config.schema import merge

LEDESMITH = [sys.executable, "-m", "ledesmith", "run"]
SYSTEMS = ["lead", "oracle", "template-first", "topic-extract", "twag"]
DUMP = "it's my {dump} é.xml.bz2"
CONFIG = {
    "datasets": {"films": {"path": DUMP, "domain": "film", "systems": SYSTEMS}},
    "parse": {"shards": 2},
    "detector": {"model": "encoder", "epochs": 10, "learning_rate": 0.005, "max_tokens": 32},
    "scoring": {"entity_model": "tagger", "support_model": None, "topic_model": None},
    "systems": {
        "twag": {"width": 32, "embedding_width": 16, "epochs": 3, "max_tokens": 12},
        "topic-extract": {"topics": "detector", "encoder": "encoder"},
    },
}


def configure(folder, *layers):
    (folder / "config.yaml").write_text(yaml.safe_dump(merge(*layers)), encoding="utf-8")


def run(folder, *arguments, succeeds=True, command=LEDESMITH, **environment):
    done = subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=900,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    assert "Traceback" not in done.stdout, done.stdout
    return done.stdout


def jobs_in(output):
    """Each job as its rule's name, or as rule:system."""
    found = set()
    for rule, body in re.findall(r"rule (\w+):\n((?:    .*\n)+)", output):
        system = re.search(r"wildcards: .*system=([^\s,]+)", body)
        found.add(f"{rule}:{system[1]}" if system else rule)
    return found - {"all"}


def prepare(folder, encoder):
    odd = fixtures.page("Broken", "[[Category:1950 films]]" + "{{a|" * 99)
    pages = [fixtures.page(*fixtures.film(n), n) for n in range(1, 61)]
    pages = [text.replace("at night", "&amp;lt;script&amp;gt;") for text in pages]
    (folder / DUMP).write_bytes(bz2.compress(fixtures.dump([odd, *pages])))
    shutil.copytree(encoder, folder / "encoder")
    fixtures.tiny_bert(folder / "tagger", tagger=True)
    configure(folder, CONFIG)


def start(folder, *arguments, **environment):
    """In a process group of its own, which a test may kill."""
    with (folder / "console.txt").open("w") as console:
        return subprocess.Popen(
            [*LEDESMITH, *arguments],
            cwd=folder,
            env=os.environ | environment,
            start_new_session=True,
            stdout=console,
            stderr=console,
        )


def wait_for(words, log, process):
    while not (log.exists() and words in log.read_text(encoding="utf-8")):
        assert process.poll() is None
        time.sleep(0.02)

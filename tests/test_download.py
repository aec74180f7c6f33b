import hashlib
import random

import pytest

from fixtures import serve
from ledesmith.errors import UserError
from ledesmith.wiki import download

DATA = random.Random(0).randbytes(400_000)
NAME = "enwiki-latest-pages-articles.xml.bz2"


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr(download.time, "sleep", lambda seconds: None)


def fetch(server, folder, checksum=None):
    download.download(
        url=f"{server.url}/{NAME}", checksum=checksum, scratch=folder, dump=folder / "d"
    )
    return (folder / "d").read_bytes()


def test_a_broken_connection_resumes(tmp_path):
    with serve({NAME: DATA}, most_bytes=150_000) as server:
        assert fetch(server, tmp_path, f"sha256:{hashlib.sha256(DATA).hexdigest()}") == DATA
    assert server.starts == [0, 150_000, 300_000]


@pytest.mark.parametrize(("ranges", "have"), [(True, 1000), (True, len(DATA)), (False, 1000)])
def test_an_earlier_try_is_continued_or_replaced(tmp_path, ranges, have):
    (tmp_path / "dump.part").write_bytes(DATA[:have])
    with serve({NAME: DATA}, ranges=ranges) as server:
        assert fetch(server, tmp_path) == DATA
    assert server.starts == [have if ranges else 0]


def test_a_file_that_changed_meanwhile_is_fetched_whole(tmp_path):
    (tmp_path / "dump.part").write_bytes(b"old")
    (tmp_path / "dump.version").write_text('"old"')
    with serve({NAME: DATA}) as server:
        assert fetch(server, tmp_path) == DATA


def test_the_published_checksum_is_found_and_enforced(tmp_path):
    listing = f"{hashlib.sha1(DATA).hexdigest()}  enwiki-20260101-pages-articles.xml.bz2\n"
    files = {NAME: DATA[::-1], "enwiki-latest-sha1sums.txt": listing.encode()}
    with serve(files) as server:
        with pytest.raises(UserError, match="its checksum is"):
            fetch(server, tmp_path)
        assert not (tmp_path / "d").exists()
        files[NAME] = DATA
        assert fetch(server, tmp_path) == DATA


def test_a_missing_file_and_a_server_that_sends_nothing(tmp_path):
    with serve({}) as server, pytest.raises(UserError, match="404"):
        fetch(server, tmp_path)
    with serve({NAME: DATA}, most_bytes=0) as server, pytest.raises(UserError, match="to resume"):
        fetch(server, tmp_path)

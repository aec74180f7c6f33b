"""Fetching a dump from a URL, resuming where it stopped and checking its checksum."""

import hashlib
import logging
import re
import time
from pathlib import Path
from urllib.parse import unquote, urljoin, urlsplit

import requests
import urllib3

from ledesmith.errors import UserError
from ledesmith.progress import progress

log = logging.getLogger(__name__)

_ALGORITHMS = {32: "md5", 40: "sha1", 64: "sha256"}
_ATTEMPTS = 4  # in a row that bring nothing
# Wikimedia refuses a library's default user agent.
_HEADERS = {"User-Agent": "Ledesmith/0.1 (dump download)", "Accept-Encoding": "identity"}
_TIMEOUT = (15, 60)


def _get(url: str, **headers: str) -> requests.Response:
    return requests.get(url, headers=_HEADERS | headers, stream=True, timeout=_TIMEOUT)


def _listed_checksum(listing: str, name: str) -> str | None:
    with _get(listing) as response:
        lines = [line.split() for line in response.text.splitlines()] if response.ok else []
    # The lists under "latest" give each file by its dated name.
    wanted = re.compile(r"\*?" + re.escape(name).replace("latest", r"(?:latest|\d{8})"))
    return next((line[0] for line in lines if len(line) == 2 and wanted.fullmatch(line[1])), None)


def _expected_checksum(url: str, checksum: str | None) -> str | None:
    name = unquote(urlsplit(url).path.rpartition("/")[2])
    if checksum and "://" in checksum:
        if listed := _listed_checksum(checksum, name):
            return listed.lower()
        raise UserError(f"{checksum}: gives no checksum for {name}; correct `checksum`")
    if checksum:
        digest = checksum.rpartition(":")[2].lower()
        if len(digest) not in _ALGORITHMS:
            raise UserError(f"checksum: '{checksum}' is not an MD5, SHA-1 or SHA-256; correct it")
        return digest
    if release := re.match(r"\w+-(?:latest|\d{8})-", name):
        for listing in ("sha1sums.txt", "md5sums.txt"):
            if listed := _listed_checksum(urljoin(url, release[0] + listing), name):
                return listed.lower()
    log.warning("%s has no published checksum, so only its length is checked; set `checksum`", url)
    return None


def _fetch_rest(url: str, partial: Path) -> None:
    stamp = partial.with_suffix(".version")
    have = partial.stat().st_size if partial.exists() else 0
    headers = {"Range": f"bytes={have}-"} if have else {}
    if have and stamp.exists() and (version := stamp.read_text()):
        headers["If-Range"] = version  # a file that has changed is sent whole
    with _get(url, **headers) as response:
        if response.status_code == 416 and have:
            if response.headers.get("Content-Range", "").endswith(f"/{have}"):
                return
            partial.unlink()
            return _fetch_rest(url, partial)
        if 400 <= response.status_code < 500 and response.status_code != 429:
            raise UserError(f"{url}: {response.status_code} {response.reason}; correct the path")
        response.raise_for_status()
        stamp.write_text(response.headers.get("ETag") or response.headers.get("Last-Modified", ""))
        size = 1 << 16
        total = int(response.headers.get("Content-Length", 0)) // size or None
        with partial.open("ab" if response.status_code == 206 else "wb") as file:
            for data in progress(response.raw.stream(size, decode_content=False), "fetch", total):
                file.write(data)


def download(*, url: str, checksum: str | None, scratch: Path, dump: Path) -> None:
    partial = scratch / "dump.part"
    failures, furthest, expected, looked_up = 0, 0, None, False
    while True:
        try:
            if not looked_up:
                expected, looked_up = _expected_checksum(url, checksum), True
            _fetch_rest(url, partial)
            break
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            have = partial.stat().st_size if partial.exists() else 0
            failures, furthest = 1 if have > furthest else failures + 1, max(have, furthest)
            log.info("stopped at byte %d: %s", have, error)
            if failures == _ATTEMPTS:
                raise UserError(
                    f"{url}: the download stopped at byte {have:,} ({type(error).__name__}); "
                    "check the address and the network, then run the same command to resume"
                ) from None
            time.sleep(0.25 * 2**failures)
    if expected:
        with partial.open("rb") as file:
            found = hashlib.file_digest(file, _ALGORITHMS[len(expected)]).hexdigest()
        if found != expected:
            partial.unlink()
            raise UserError(
                f"{url}: its checksum is {found}, not {expected}; check `checksum`, then run again"
            )
    dump.parent.mkdir(parents=True, exist_ok=True)
    partial.replace(dump)

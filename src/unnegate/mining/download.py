"""Downloading a source over HTTP, going on from where an earlier attempt stopped."""

import hashlib
import logging
import os
import re
import time
from collections.abc import Callable
from http.client import HTTPException, HTTPResponse, InvalidURL
from importlib.metadata import version
from pathlib import Path
from urllib.error import HTTPError
from urllib.parse import quote, unquote, urljoin, urlsplit
from urllib.request import Request, urlopen

from unnegate.errors import InputError
from unnegate.formats.targets import file_digest
from unnegate.models.retrying import MAX_WAIT, PASSING_FAULTS, PAUSES, retry_after

#: Called with what is being done, the bytes done and the bytes in all, if known.
Progress = Callable[[str, int, int | None], None]
#: The list of parts that Wikimedia publishes once an export is complete.
CHECKSUMS = "SHA256SUMS"
#: The domains whose policy wants contact details in the User-Agent.
WIKIMEDIA = (
    "wikimedia.org", "wikipedia.org", "wikibooks.org", "wikinews.org", "wikiquote.org",
    "wikisource.org", "wikiversity.org", "wikivoyage.org", "wiktionary.org", "wikidata.org",
    "mediawiki.org",
)  # fmt: skip
_TIMEOUT = 60
log = logging.getLogger(__name__)


def is_url(source: str | Path) -> bool:
    """Tell whether a source is to be downloaded."""
    return str(source).lower().startswith(("http://", "https://"))


def user_agent(url: str, contact: str | None = None) -> str:
    """Name this program and its user's contact details, which Wikimedia requires."""
    contact = (contact or os.environ.get("UNNEGATE_CONTACT", "")).strip()
    if not (contact.isascii() and contact.isprintable()):
        raise InputError("the contact details must be one line of ASCII, such as an email address")
    host = re.split(r"[/:?#]", _shown(url).partition("//")[2])[0].lower()
    if not contact and any(f".{host}".endswith(f".{domain}") for domain in WIKIMEDIA):
        raise InputError(
            "Wikimedia requires contact details with each download: "
            "give your email address or web page with --contact, or in UNNEGATE_CONTACT"
        )
    return f"unnegate/{version('unnegate')} ({contact or 'negation mining'})"


def fetch(url: str, folder: Path, progress: Progress, contact: str | None = None) -> list[Path]:
    """Download a file, or all that a ``SHA256SUMS`` lists, and return where they are."""
    agent = user_agent(url, contact)
    path = _download(url, folder, progress, agent)
    if path.name != CHECKSUMS:
        return [path]
    listing = re.findall(r"(?m)^([0-9a-f]{64}) [ *]?(\S.*)$", path.read_text("utf-8", "replace"))
    if not listing:
        raise InputError(f"{_shown(url)} lists no files")
    parts = []
    for digest, name in listing:
        address = urljoin(url, quote(name))
        if not address.startswith(urljoin(url, ".")):
            raise InputError(f"{_shown(url)} lists {name}, which lies outside its folder")
        parts.append(_download(address, folder, progress, agent))
        if file_digest(parts[-1]) != digest:
            parts[-1].unlink()
            raise InputError(f"{name} does not match its checksum: run again to download it anew")
    return parts


def _shown(url: str) -> str:
    """Leave out a URL's password and query, where access tokens travel."""
    return re.sub(r"(?<=//)[^/]*@|[?#].*", "", url)


def _download(url: str, folder: Path, progress: Progress, agent: str) -> Path:
    name = re.sub(r"[^\w.-]", "_", unquote(_shown(url)).rpartition("/")[2])[-150:].lstrip(".")
    home = folder / hashlib.sha256(url.encode(errors="replace")).hexdigest()[:16]
    transfer = _Transfer(url, home / (name or "download"), progress, agent)
    pauses, furthest = iter(PAUSES), transfer.received()
    while True:
        try:
            transfer.attempt()
            return transfer.path
        except InputError:
            raise
        except (ValueError, InvalidURL):
            raise InputError(
                f"cannot download {_shown(url)}: not a valid address, or one with a password"
            ) from None
        except (OSError, HTTPException) as error:
            if transfer.received() > furthest:
                pauses, furthest = iter(PAUSES), transfer.received()
            final = isinstance(error, HTTPError) and error.code not in PASSING_FAULTS
            wish = error.headers.get("Retry-After", "") if isinstance(error, HTTPError) else ""
            asked = 0 if final else retry_after(wish)
            if not final and asked <= MAX_WAIT and (pause := next(pauses, None)) is not None:
                if asked > pause:
                    log.info("Waiting %.0f s, as the server of %s asks", asked, _shown(url))
                time.sleep(max(pause, asked))
                continue
            cause = error if isinstance(error, HTTPError) else getattr(error, "reason", error)
            if transfer.path.exists():
                log.info("Cannot check %s (%s): using the earlier download", _shown(url), cause)
                return transfer.path
            advice = "; run again to resume" if transfer.received() else ""
            if asked:
                advice = f"; the server asks for a pause of {asked:,.0f} s before the next run"
            raise InputError(f"cannot download {_shown(url)}: {cause}{advice}") from None


class _Transfer:
    """A file, its unfinished copy, and the validator that tells which version either holds."""

    def __init__(self, url: str, path: Path, progress: Progress, agent: str) -> None:
        self.path, self._url, self._progress, self._agent = path, url, progress, agent
        self._partial = path.with_name(".partial")
        self._stamp = path.with_name(".validator")

    def received(self) -> int:
        return self._partial.stat().st_size if self._partial.exists() else 0

    def attempt(self) -> None:
        validator = self._stamp.read_text("utf-8") if self._stamp.exists() else ""
        headers = {"User-Agent": self._agent}
        if self.received() and validator:
            headers |= {"Range": f"bytes={self.received()}-", "If-Range": validator}
        elif self.path.exists() and validator:
            headers["If-None-Match" if '"' in validator else "If-Modified-Since"] = validator
        elif self.received() and self.path.suffix.lower() in (".bz2", ".gz"):
            # Nothing tells whether the file has changed, but a compressed one checks itself.
            headers["Range"] = f"bytes={self.received()}-"
        address = quote(self._url, safe="%/:?#[]@!$&'()*+,;=")
        if urlsplit(address).username:
            raise ValueError
        try:
            with urlopen(Request(address, headers=headers), timeout=_TIMEOUT) as response:
                self._receive(response, validator)
        except HTTPError as error:
            error.close()
            if error.code == 416 and self.received():
                self._partial.unlink()
                self.attempt()
            elif error.code != 304 or not self.path.exists():
                raise

    def _check_is_file(self, response: HTTPResponse) -> None:
        """Refuse the web page that a server sends for a folder, or in place of a file."""
        start = response.peek(1).lstrip().lower()
        is_page = start.startswith((b"<!doctype html", b"<html")) or (
            response.headers.get_content_type() == "text/html"
            and start.startswith(b"<")
            and b"<mediawiki" not in start
        )
        if is_page and self.path.suffix.lower() not in (".html", ".htm"):
            raise InputError(
                f"{_shown(self._url)} is a folder's listing or another web page: "
                f"give the address of a file, or of a {CHECKSUMS}"
            )

    def _receive(self, response: HTTPResponse, expected: str) -> None:
        etag = response.headers.get("ETag", "")
        validator = etag if etag.startswith('"') else response.headers.get("Last-Modified", "")
        total = response.length
        if response.status == 206:
            span = re.match(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
            if not span or int(span[1]) != self.received() or validator not in ("", expected):
                self._partial.unlink(missing_ok=True)
                raise ConnectionError("the server sent a part that does not fit")
            total = int(span[2])
        else:
            self._check_is_file(response)
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.unlink(missing_ok=True)
            self._partial.write_bytes(b"")
            self._stamp.write_text(validator, "utf-8")
        with self._partial.open("ab") as file:
            while block := response.read1(2**20):
                file.write(block)
                self._progress(f"Downloading {self.path.name}", file.tell(), total)
        if total is not None and self.received() != total:
            raise ConnectionError(f"the connection closed at byte {self.received():,} of {total:,}")
        self._partial.replace(self.path)

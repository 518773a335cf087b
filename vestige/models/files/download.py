"""Downloading one pinned file from the hub: resumable, verified and atomic."""

import os
from collections.abc import Callable
from http import HTTPStatus
from pathlib import Path
from urllib.parse import urlsplit

import requests
from requests.exceptions import InvalidSchema, InvalidURL, MissingSchema, SSLError

from vestige.core.errors import ModelTrouble
from vestige.models.files.catalogue import PinnedFile
from vestige.models.files.layout import ModelPaths, matches_pin

HUB = "https://huggingface.co"
CONNECT_SECONDS = 4
SILENCE_SECONDS = 60
CHUNK_BYTES = 1 << 17


def download(
    paths: ModelPaths,
    file: PinnedFile,
    advance: Callable[[int], None],
    checking: Callable[[int], None],
) -> None:
    """Download one of a model's files, resuming if it can, and keep it only if its hash matches.

    `advance` is told how many bytes are in hand, and `checking` how many of them are verified.
    Either may raise to stop the download.
    """
    model, part = paths.model, paths.part(file)
    endpoint = (os.environ.get("HF_ENDPOINT") or HUB).rstrip("/")
    url = f"{endpoint}/{model.repo}/resolve/{model.revision}/{file.name}"

    def trouble(key: str, **slots: object) -> ModelTrouble:
        host = urlsplit(endpoint).hostname
        slots |= {"host": host, "name": model.name, "profile": model.profile}
        return ModelTrouble(f"models.download.{key}", **slots)

    part.touch()
    # Bytes kept from an earlier run may be the bad ones, so they earn one try from the start.
    for _ in range(2 if part.stat().st_size else 1):
        try:
            _download_with_retries(url, part, file.size, advance)
        except (InvalidSchema, InvalidURL, MissingSchema) as error:
            raise ModelTrouble("models.download.bad_endpoint", endpoint=endpoint) from error
        except requests.HTTPError as error:
            raise trouble("refused", status=error.response.status_code) from error
        except SSLError as error:
            raise trouble("untrusted") from error
        except requests.RequestException as error:
            raise trouble("broken" if part.stat().st_size else "offline") from error
        if matches_pin(part, file, checking):
            part.replace(paths.source(file))
            return
        part.write_bytes(b"")
    raise trouble("mismatch")


def _download_with_retries(url: str, part: Path, size: int, advance: Callable[[int], None]) -> None:
    """Download the rest of a file, retrying after a break as long as each try adds bytes."""
    while (before := part.stat().st_size) < size:
        try:
            _request_rest(url, part, size, advance)
        except requests.RequestException:
            if part.stat().st_size <= before:
                raise
        if part.stat().st_size <= before:
            return


def _request_rest(url: str, part: Path, size: int, advance: Callable[[int], None]) -> None:
    """Make one HTTP request for the missing bytes, and write them to the partial file."""
    headers = {"Accept-Encoding": "identity"}  # a range counts the bytes as they are sent
    if start := part.stat().st_size:
        headers["Range"] = f"bytes={start}-"
    timeout = (CONNECT_SECONDS, SILENCE_SECONDS)
    with requests.get(url, headers=headers, stream=True, timeout=timeout) as response:
        response.raise_for_status()
        resumed = response.status_code == HTTPStatus.PARTIAL_CONTENT
        with part.open("ab" if resumed else "wb") as stream:
            for chunk in response.iter_content(CHUNK_BYTES):
                stream.write(chunk)
                if stream.tell() > size:
                    return
                advance(stream.tell())

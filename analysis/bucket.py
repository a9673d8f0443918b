"""An S3 bucket. Only `storage` uses it."""

import io
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from botocore.exceptions import BotoCoreError, ClientError

from analysis.outages import Breaker

BLOCK = 4 << 20
_BLOCKS_KEPT = 4  # a decoder goes back and forth between a file's index and its streams


class BucketError(Exception):
    """Not an OSError, which readers of media would take for damage to the file."""


@dataclass(frozen=True)
class BucketAddress:
    endpoint: str
    name: str
    folder: str
    region: str
    key: str = field(repr=False)
    secret: str = field(repr=False)

    def __str__(self) -> str:
        return f"{self.endpoint}/{self.name}/{self.folder}".rstrip("/")


class Bucket:
    def __init__(self, address: BucketAddress) -> None:
        self.address = address
        self._breaker = Breaker()
        self._connecting = threading.Lock()

    def check(self) -> None:
        with self._asking():
            self._quick.bucket.meta.client.head_bucket(Bucket=self.address.name)

    def size_of(self, name: str) -> int | None:
        try:
            with self._asking():
                return self._quick.size(name)
        except FileNotFoundError:
            return None

    def read(self, name: str, start: int, stop: int) -> bytes:
        key = f"{self.address.folder}/{name}".lstrip("/")
        with self._failures():  # django-storages would download the whole file to open it
            answer = self._patient.bucket.Object(key).get(Range=f"bytes={start}-{stop - 1}")
            block = answer["Body"].read(stop - start + 1)
        if len(block) != stop - start:
            raise BucketError(f"{self.address} did not send the part of {name} that we asked for.")
        return block

    def open(self, name: str, size: int) -> io.BufferedReader:
        return io.BufferedReader(_Reader(lambda *part: self.read(name, *part), size))

    def save(self, name: str, path: Path) -> None:
        self.check()
        with self._failures(), path.open("rb") as file:
            self._patient.save(name, file)
            if self._patient.size(name) != file.seek(0, io.SEEK_END):
                raise BucketError(f"{self.address} did not keep all of {name}.")

    def delete(self, name: str) -> None:
        with self._asking():
            self._quick.delete(name)

    def names_in(self, folder: str) -> set[str]:
        with self._failures():
            return {f"{folder}/{name}" for name in self._patient.listdir(folder)[1]}

    @cached_property
    def _quick(self) -> Any:
        """For questions that a page waits for."""
        return self._connect(seconds=3, tries=1)

    @cached_property
    def _patient(self) -> Any:
        return self._connect(seconds=60, tries=3)

    def _connect(self, seconds: int, tries: int) -> Any:
        with self._connecting:
            return _storage(self.address, seconds, tries)

    @contextmanager
    def _asking(self) -> Iterator[None]:
        if self._breaker.is_tripped:
            raise BucketError(f"{self.address} did not answer a moment ago.")
        with self._failures():
            yield

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except ClientError as error:
            raise BucketError(f"{self.address} refused: {error}") from error
        except BotoCoreError as error:
            self._breaker.trip()
            raise BucketError(f"{self.address} does not answer: {error}") from error


bucket_at = cache(Bucket)


@cache
def _storage(address: BucketAddress, seconds: int, tries: int) -> Any:
    from botocore.config import Config  # boto takes a while to load
    from storages.backends.s3 import S3Storage

    storage = S3Storage(
        endpoint_url=address.endpoint,
        bucket_name=address.name,
        location=address.folder,
        region_name=address.region,
        access_key=address.key,
        secret_key=address.secret,
        # Nothing that the user has set up for other programs is sent to this store.
        security_token=None,
        session_profile=None,
        client_config=Config(
            connect_timeout=seconds,
            read_timeout=seconds,
            retries={"mode": "standard", "total_max_attempts": tries},
            max_pool_connections=100,
            # Many stores other than Amazon's refuse its newer checksums.
            request_checksum_calculation="when_required",
            response_checksum_validation="when_required",
        ),
    )
    _ = storage.bucket  # made once, for all threads
    return storage


class _Reader(io.RawIOBase):
    def __init__(self, fetch: Callable[[int, int], bytes], size: int) -> None:
        self._size, self._position = size, 0
        self._failure: BucketError | None = None
        self._block_at = lru_cache(_BLOCKS_KEPT)(lambda at: fetch(at, min(size, at + BLOCK)))

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError(22, "Invalid argument")
        self._position = position
        return position

    def readinto(self, buffer: Any) -> int:
        if self._failure or self._position >= self._size:
            return 0
        skipped = self._position % BLOCK
        try:
            part = self._block_at(self._position - skipped)[skipped : skipped + len(buffer)]
        except BucketError as error:
            self._failure = error
            return 0
        buffer[: len(part)] = part
        self._position += len(part)
        return len(part)

    def close(self) -> None:
        """A failure is raised here, since a decoder may swallow one and measure half a film."""
        super().close()
        self._block_at.cache_clear()
        if failure := self._failure:
            self._failure = None
            raise failure

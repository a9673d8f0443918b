"""Throwaway PostgreSQL, Redis and S3 servers on loopback.

`python -m tests.support.services COMMAND...` runs a command with the first two.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import boto3
import psutil
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from tests.support.running_site import free_port, wait_for


class Postgres:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._port = free_port()
        self._user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
        self.url = f"postgres://postgres@127.0.0.1:{self._port}/postgres"
        if self._user:
            shutil.chown(folder, self._user)
        self._run(
            "initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"
        )

    def start(self) -> None:
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder} -F"
        self._run("pg_ctl", "-l", "log", "-w", "-o", options, "start")

    def stop(self) -> None:
        self._run("pg_ctl", "-m", "immediate", "stop")

    @property
    def pid(self) -> int:
        return int((self._folder / "postgres" / "postmaster.pid").read_text().split()[0])

    def _run(self, program: str, *arguments: str) -> None:
        newest = max(Path("/usr/lib/postgresql").iterdir(), key=lambda path: float(path.name))
        command = [str(newest / "bin" / program), "-D", "postgres", *arguments]
        subprocess.run(
            command, cwd=self._folder, user=self._user, stdout=subprocess.DEVNULL, check=True
        )


class Redis:
    def __init__(self) -> None:
        self._port = free_port()
        self.url = f"redis://127.0.0.1:{self._port}/0"

    def start(self) -> None:
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self._port), "--save", ""]
        self._process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        self.pid = self._process.pid

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()


class Store:
    """SeaweedFS, with one bucket."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._port = folder, free_port()
        self.url = f"http://key:se%2Fcret@127.0.0.1:{self._port}/films"
        self.client = boto3.client(
            "s3",
            endpoint_url=f"http://127.0.0.1:{self._port}",
            aws_access_key_id="key",
            aws_secret_access_key="se/cret",
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}),
        )

    def start(self) -> None:
        keys = [{"accessKey": "key", "secretKey": "se/cret"}]
        identity = {"name": "site", "credentials": keys, "actions": ["Admin"]}
        (self._folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        ports = [
            f"-{part}.port{kind}={self._port if (part, kind) == ('s3', '') else free_port()}"
            for part in ("master", "volume", "filer", "s3")
            for kind in ("", ".grpc")
        ]
        command = [
            *("weed", "server", "-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", *ports),
            *("-s3", "-s3.config=s3.json", "-s3.port.iceberg=0", "-master.telemetry=false"),
            *("-master.electionTimeout=300ms", "-master.volumeSizeLimitMB=1000", "-volume.max=50"),
        ]
        with (self._folder / "log").open("w") as log:
            self._process = subprocess.Popen(command, cwd=self._folder, stdout=log, stderr=log)
        self.pid = self._process.pid
        wait_for(self._make_bucket, 120, every=0.3)

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def _make_bucket(self) -> bool:
        if self._process.poll() is not None:
            raise RuntimeError((self._folder / "log").read_text())
        try:
            if not self.client.list_buckets()["Buckets"]:
                self.client.create_bucket(Bucket="films")
            self.client.put_object(Bucket="films", Key="ready", Body=b"yes")
        except BotoCoreError, ClientError:
            return False
        return True


@contextmanager
def object_store() -> Iterator[Store]:
    with tempfile.TemporaryDirectory(prefix="mediagender-store-") as folder:
        store = Store(Path(folder))
        try:
            store.start()
            yield store
        finally:
            store.stop()


@contextmanager
def frozen(pid: int) -> Iterator[None]:
    """A process and its children keep their sockets open, and answer nothing."""

    def send(number: int) -> None:
        parent = psutil.Process(pid)
        parent.send_signal(number)
        for child in parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.send_signal(number)

    send(signal.SIGSTOP)
    try:
        yield
    finally:
        send(signal.SIGCONT)


@contextmanager
def services() -> Iterator[tuple[Postgres, Redis]]:
    with tempfile.TemporaryDirectory(prefix="mediagender-services-") as folder:
        postgres, redis = Postgres(Path(folder)), Redis()
        postgres.start()
        try:
            redis.start()
            try:
                yield postgres, redis
            finally:
                redis.stop()
        finally:
            postgres.stop()


if __name__ == "__main__":
    with services() as (database, queue):
        urls = {"DATABASE_URL": database.url, "CELERY_BROKER_URL": queue.url}
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | urls))

"""Granian, which keeps idle connections outside Python, and streams bodies both ways."""

import socket
from dataclasses import dataclass
from typing import Self
from urllib.parse import urlsplit

from django.conf import settings

from mediagender.processes import Child

# A slow upload or download holds a thread. They are started on demand, and cost little.
THREADS = 512
CONNECTIONS = 8192
_EVERYWHERE = ("0.0.0.0", "::", "")


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    @classmethod
    def published(cls, text: str) -> Self:
        """From `HOST:PORT` or `PORT`, as Docker writes it."""
        parts = urlsplit(f"//{text}" if ":" in text else f"//:{text}")
        if parts.port is None:
            raise ValueError(text)
        return cls(parts.hostname or "", parts.port)

    @property
    def public_name(self) -> str:
        """What people type to reach it."""
        if settings.HTTPS or self.host in _EVERYWHERE:
            return next((name.lstrip(".") for name in settings.HOSTS if name != "*"), "127.0.0.1")
        return f"[{self.host}]" if ":" in self.host else self.host

    @property
    def url(self) -> str:
        name = self.public_name
        return f"https://{name}" if settings.HTTPS else f"http://{name}:{self.port}"


class WebServer(Child):
    def __init__(self, address: Address, public: Address, processes: int) -> None:
        """Raises OSError if it cannot listen there."""
        found = socket.getaddrinfo(address.host, address.port, type=socket.SOCK_STREAM)
        family, _, _, _, listen_at = min(found)  # IPv4, if the name has both
        self._family, self._address = family, listen_at
        # Granian would quietly share a port with another site.
        socket.create_server(self._address, family=self._family).close()
        super().__init__(
            *("granian.cli:entrypoint", "--interface=wsgi", "--http=1", "--log-level=error"),
            *(f"--host={self._address[0]}", f"--port={address.port}", f"--workers={processes}"),
            *(f"--blocking-threads={THREADS}", f"--backpressure={CONNECTIONS}"),
            "mediagender.wsgi:application",
            environment={"MEDIAGENDER_HOSTS": ",".join([*settings.HOSTS, public.public_name])},
        )

    def is_listening(self) -> bool:
        with socket.socket(self._family) as probe:
            return probe.connect_ex(self._address) == 0

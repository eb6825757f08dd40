"""An HTTP caller that costs almost nothing, since it shares the cores with the server that it measures."""

import asyncio
import json
import re
import time
import uuid
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)
# The server closes a connection that has been idle for five.
_IDLE_SECONDS = 3


@dataclass(frozen=True)
class Reply:
    status: int
    body: bytes
    seconds: float


class Wire:
    """Opens a connection whenever all are in use, so a slow reply never holds the next call back."""

    def __init__(self, url: str, key: str) -> None:
        self._address = urlsplit(url)
        self._headers = f"Host: {self._address.netloc}\r\nAuthorization: Bearer {key}\r\nContent-Type: application/json"
        self._idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter, float]] = []

    async def compose(self, **fields: Any) -> Reply:
        """With the options that `sketsa.Client` sends."""
        options = {"image_format": "raw", "idempotency_key": uuid.uuid4().hex}
        return await self.call("POST /v1/compose", json.dumps(options | fields))

    async def call(self, route: str, body: str = "") -> Reply:
        started = time.perf_counter()
        if self._idle and started - self._idle[-1][2] > _IDLE_SECONDS:
            self.close()
        if self._idle:
            reader, writer, _ = self._idle.pop()
        else:
            reader, writer = await asyncio.open_connection(self._address.hostname, self._address.port, limit=2**20)
        writer.write(f"{route} HTTP/1.1\r\n{self._headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        content = await reader.readexactly(int(_LENGTH.findall(head)[0]))
        self._idle.append((reader, writer, ended := time.perf_counter()))
        return Reply(int(head.split()[1]), content, ended - started)

    def close(self) -> None:
        while self._idle:
            self._idle.pop()[1].close()

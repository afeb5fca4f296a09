"""`hatelens serve` beside toxic-bert's pipeline behind the same framework.

    python -m benchmarks.service [--requests 100000]

Thirty-two clients each send one of Davidson's tweets at a time. They share the machine's cores.
"""

import asyncio
import json
import sys
import time
from collections.abc import Iterator
from itertools import cycle, islice
from typing import Any
from urllib.parse import urlsplit

import psutil
import typer
from fastapi import FastAPI

import core
from core.service.server import Posts

from .browser import Server, serving
from .timing import private_megabytes, show

CLIENTS = 32
OURS = (sys.executable, "-m", "core", "serve", "--port")
PEER = (
    sys.executable,
    "-m",
    "uvicorn",
    "--factory",
    "benchmarks.service:peer",
    "--no-access-log",
    "--port",
)


def peer() -> FastAPI:
    """As a user would write it: one call of the pipeline for each request."""
    from transformers import pipeline

    app, classify = FastAPI(), pipeline("text-classification", "unitary/toxic-bert")

    @app.post("/classify")
    async def score(posts: Posts) -> Any:  # not in threads, where torch's own would fight
        return classify(posts.texts, top_k=None)

    return app


async def client(server: Server, texts: Iterator[str]) -> None:
    """On a bare socket, since an HTTP library would take more of the machine than the service."""
    address = urlsplit(server.url)
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    start = f"POST /classify HTTP/1.1\r\nHost: {address.netloc}\r\nContent-Type: application/json"
    for text in texts:
        body = json.dumps({"texts": [text]})
        writer.write(f"{start}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode())
        head = await reader.readuntil(b"\r\n\r\n")
        if not head.startswith(b"HTTP/1.1 200"):
            raise RuntimeError(head.decode())
        await reader.readexactly(int(head.split(b"content-length: ")[1].split()[0]))
    writer.close()


def rate(server: Server, texts: Iterator[str], count: int) -> float:
    async def load() -> None:
        some = islice(texts, count)
        await asyncio.gather(*(client(server, some) for _ in range(CLIENTS)))

    start = time.perf_counter()
    asyncio.run(load())
    return count / (time.perf_counter() - start)


def main(requests: int = 100_000) -> None:
    tweets = core.load_dataset("davidson").posts["text"].sample(frac=1, random_state=0).tolist()
    texts = (f"{text} {number}" for number, text in enumerate(cycle(tweets)))  # none comes twice
    with serving(command=PEER) as server:
        rate(server, texts, CLIENTS)
        theirs = rate(server, texts, 400)
    rows: list[list[object]] = []
    with serving(command=OURS) as server:
        for part in range(1, 6):
            ours = rate(server, texts, requests // 5)
            memory = private_megabytes(psutil.Process(server.process.pid))
            rows.append([part * requests // 5, ours, theirs, ours / theirs, memory])
    show(rows, "After requests", "hatelens, a second", "toxic-bert", "Ratio", "Memory, MB")


if __name__ == "__main__":
    typer.run(main)

"""Time the labelling page's server on one long simulated recording: python benchmarks/labelling.py"""

import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen

import click

ANSWERS = 36  # Three minutes.


class Page:
    """Makes the requests that the page makes."""

    def __init__(self, address: str) -> None:
        self.address = address
        self.known = {key: self.state()[key] for key in ("identity", "machine")}

    def state(self) -> dict[str, Any]:
        return json.load(urlopen(f"{self.address}state"))

    def send(self, action: str, **values: Any) -> None:
        body = json.dumps(self.known | values).encode()
        urlopen(Request(self.address + action, body, {"Content-Type": "application/json"})).read()

    def wait(self) -> None:
        while (state := self.state())["status"]:
            time.sleep(0.1)
        if state["problem"]:
            sys.exit(state["problem"])

    def answer(self, span: dict[str, Any], label: str) -> dict[str, Any]:
        """Returns the next span, once its audio and picture have come."""
        self.send("answer", **span, label=label)
        span = self.state()["next"]
        shown = urlencode(span | {"start": max(0, span["start"] - 3), "end": span["end"] + 3})
        for kind in ("audio", "spectrogram"):
            urlopen(f"{self.address}{kind}?{shown}").read()
        return span


@contextmanager
def timed(name: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    print(f"| {name} | {time.perf_counter() - started:.2f} s |", flush=True)


@contextmanager
def served(week: Path, name: str) -> Iterator[Page]:
    command = [sys.executable, "-m", "sitesound", "label", week / "card", "-o", week / "out", "--no-browser"]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        try:
            with timed(f"{name}, until the first suggestion"):
                assert process.stdout
                page = Page(re.findall(r"http://\S+", process.stdout.readline())[0])
                while not page.state()["next"]:
                    time.sleep(0.1)
            page.wait()
            yield page
        finally:
            process.kill()


@click.command()
@click.option("--hours", default=10)
def main(hours: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--days=1", f"--hours={hours}", f"--file-s={3600 * hours}"]
        subprocess.run([sys.executable, "-m", "sitesound.generate.week", scratch, *options], check=True)
        with served(Path(scratch), "First start") as page:
            page.send("add", activities=["a", "b"])
            span = page.state()["next"]
            times = []
            for number in range(ANSWERS):
                started = time.perf_counter()
                span = page.answer(span, "ab"[number % 2])  # Only the time matters here.
                times.append(time.perf_counter() - started)
            print(f"| From an answer to the next span, at worst | {max(times):.2f} s |")
            with timed("Training, with new predictions and suggestions"):
                page.send("train")
                page.wait()
        with served(Path(scratch), "A later start"):
            pass


if __name__ == "__main__":
    main()

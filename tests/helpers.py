"""Generated inputs, and ways to call the product as a user does."""

import csv
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile as sf
from click.testing import CliRunner

from sitesound.cli import main
from sitesound.methods import METHODS

ROOT = Path(__file__).resolve().parents[1]
RATE = 16000
OWN_METHODS = [name for name in METHODS if name != "embedding"]  # That one needs a network's file.
PITCH_HZ = {"dig": 500, "swing": 1700, "load": 3300}


def tone(hz, seconds, rate=RATE, level=0.3):
    return (level * np.sin(2 * np.pi * hz * np.arange(round(seconds * rate)) / rate)).astype(np.float32)


def alternating(names=("dig", "swing"), count=6, length_s=8):
    return [(i * length_s, (i + 1) * length_s, names[i % len(names)]) for i in range(count)]


def beeping(intervals, seed=0, rate=RATE):
    """Noise, with beeps of each activity's pitch in about 40% of its intervals."""
    rng = np.random.default_rng(seed)
    samples = rng.normal(0, 0.01, round(intervals[-1][1] * rate)).astype(np.float32)
    for start, end, name in intervals:
        for at in np.arange(start, end - 0.4, 0.5) if name in PITCH_HZ else []:
            beep = tone(PITCH_HZ[name] * rng.uniform(0.97, 1.03), 0.2, rate, rng.uniform(0.1, 0.2))
            first = round((at + rng.uniform(0, 0.2)) * rate)
            samples[first : first + len(beep)] += beep * np.hanning(len(beep))
    return samples


def write_rows(path, header, rows):
    with path.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def read_rows(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def write_recording(folder, stem, intervals=None, seed=0):
    intervals = intervals or alternating()
    sf.write(folder / f"{stem}.wav", beeping(intervals, seed), RATE)
    write_rows(folder / f"{stem}.csv", ["start", "end", "label"], intervals)
    return f"{stem}.wav", f"{stem}.csv"


def write_site(folder, machines=("digger",)):
    folder.mkdir(parents=True, exist_ok=True)
    rows = [(name, *write_recording(folder, f"take{seed}", seed=seed)) for seed, name in enumerate(machines)]
    return write_rows(folder / "recordings.csv", ["machine", "audio", "labels"], rows)


def command(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def workflow(folder, *arguments, root=ROOT, check=True):
    """Run the workflow of the checkout `root` in `folder`. Its console output is in `stdout`."""
    done = subprocess.run(
        [sys.executable, "-m", "sitesound", "run", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(root / "src")},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert not check or done.returncode == 0, done.stdout[-5000:]
    return done


def planned(folder, *arguments, root=ROOT):
    """The number of jobs of each rule that a run would start."""
    output = workflow(folder, "--dry-run", *arguments, root=root).stdout
    jobs = {rule: int(count) for rule, count in re.findall(r"^(\w+) +(\d+)$", output, re.MULTILINE)}
    return {rule: count for rule, count in jobs.items() if rule not in ("all", "total")}


def labels_at(rows, times):
    """The label that a timeline's rows give each time."""
    ends = [float(row["end"]) for row in rows]
    return np.array([row["label"] for row in rows])[np.searchsorted(ends, times, side="right")]


def compiled_pages(source, folder, engine="pdflatex"):
    """Compile LaTeX source as a bare article, in which everything must fit and every reference be known."""
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    document = rf"\documentclass{{article}}\begin{{document}}{source}\end{{document}}"
    (folder / "t.tex").write_text(document, encoding="utf-8")
    for _ in range(2):  # The first pass collects the labels.
        done = subprocess.run([engine, "-halt-on-error", "t.tex"], cwd=folder, input=b"", capture_output=True)
        assert done.returncode == 0, done.stdout[-2000:]
    log = (folder / "t.log").read_text(errors="replace")
    faults = re.findall(r"Overfull.*|Float too large.*|Missing character.*|undefined references", log)
    assert not faults, faults[:5]
    return int(re.search(r"\((\d+) pages?", log)[1])

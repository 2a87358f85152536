"""Time `predict` on a simulated week, in one-minute files and in a file a day. It needs 4 GB of disk.

python benchmarks/week.py [--days N]
"""

import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import click

from sitesound.activity.roles import ROLES

SITESOUND = [sys.executable, "-m", "sitesound"]


def measured(*arguments: str | Path) -> tuple[float, float]:
    """A command's CPU seconds and its peak memory in MB."""
    process = subprocess.Popen([*SITESOUND, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"sitesound {arguments[0]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def worst_error(truth: Path, days: Path) -> float:
    """The largest error in any role's share of any day, in points."""
    with truth.open() as true_rows, days.open() as found_rows:
        return max(
            100 * abs(float(true[f"{role}_s"]) - float(found[f"{role}_s"])) / float(true["recorded_s"])
            for true, found in zip(csv.DictReader(true_rows), csv.DictReader(found_rows), strict=True)
            for role in ROLES
        )


@click.command()
@click.option("--days", default=7)
def main(days: int) -> None:
    print("| Files | CPU time | Peak memory | Report | Worst error, in points |")
    print("| --- | --- | --- | --- | --- |")
    for file_s in (60, 36_000):
        with tempfile.TemporaryDirectory() as scratch:
            week = Path(scratch)
            options = [f"--days={days}", f"--file-s={file_s}"]
            subprocess.run([sys.executable, "-m", "sitesound.generate.week", week, *options], check=True)
            measured("train", week / "recordings.csv", "-o", week / "model")
            cpu_s, peak_mb = measured(
                "predict", week / "model", week / "card", "-o", week / "out", "--jobs=1"
            )
            report_mb = (week / "out/report.html").stat().st_size / 1e6
            error = worst_error(week / "truth.csv", week / "out/days.csv")
            n_files = len(list(week.glob("card/*/*.wav")))
            print(
                f"| {n_files:,} | {cpu_s:.0f} s | {peak_mb:.0f} MB | {report_mb:.1f} MB | {error:.1f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()

"""Time sitesound and its peers side by side on simulated audio, each as a whole process. Needs Linux."""

import argparse
import csv
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SITESOUND = [sys.executable, "-m", "sitesound"]
PEER = [sys.executable, str(HERE / "peers.py")]
PEERS = ("pyaudioanalysis", "plain_script", "librosa_mfcc")
OURS = ("cluster_histogram", "foreground", "knn")
TRAIN_MINUTES = 5
LONGER = 10
REPEATS = 3
REPEAT_BELOW_S = 15


class Cost(NamedTuple):
    seconds: float
    peak_mb: float


def measure(command: list[str], *, cores: int = 1) -> Cost:
    """The best of a few runs, or a single one if it is long. The memory is that of the largest process."""
    allowed = sorted(os.sched_getaffinity(0))[:cores]
    costs = list[Cost]()
    while len(costs) < REPEATS and sum(cost.seconds for cost in costs) < REPEAT_BELOW_S:
        shutil.rmtree("out", ignore_errors=True)  # `predict` would not label the same file again.
        started = time.perf_counter()
        process = subprocess.Popen(
            command, stdout=subprocess.DEVNULL, preexec_fn=lambda: os.sched_setaffinity(0, allowed)
        )
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"This failed: {' '.join(command)}")
        costs.append(Cost(time.perf_counter() - started, usage.ru_maxrss / 1024))
    print(f"{min(costs).seconds:8.2f} s  {' '.join(command[2:])}", file=sys.stderr)
    return min(costs)


def time_everything(
    minutes: float, methods: list[str], peers: list[str], network: Path | None
) -> dict[str, Cost]:
    # A child counts its parent's peak memory as its own, so this process never touches the audio.
    subprocess.run(
        [sys.executable, HERE / "inputs.py", *map(str, (minutes, TRAIN_MINUTES, LONGER))], check=True
    )
    floor_s = min(float(subprocess.check_output([*PEER, "floor", str(60 * minutes)])) for _ in range(REPEATS))
    costs = {"floor (FFTs alone, no start-up)": Cost(floor_s, 0), "--help": measure([*SITESOUND, "--help"])}
    for peer in peers:
        subprocess.run([*PEER, "train", peer, "train.wav", "train.csv", peer], check=True)
        costs[peer] = measure([*PEER, "predict", peer, "folder/0.wav", peer, "labels.txt"])
    if network:
        Path("network.yaml").write_text(json.dumps({"embedding": {"model": str(network)}}))
        options = ["--method", "embedding", "--config", "network.yaml", "-o", "embedding"]
        costs["train embedding"] = measure([*SITESOUND, "train", "sheet.csv", *options])
        costs["embedding"] = measure(
            [*SITESOUND, "predict", "-o", "out", "embedding", "folder/0.wav", "--no-report"]
        )
    for method in methods:
        train = [*SITESOUND, "train", "--method", method]
        predict = [*SITESOUND, "predict", "-o", "out", method]
        costs[f"train {method}, long"] = measure([*train, "long_sheet.csv", "-o", method])
        costs[f"train {method}"] = measure([*train, "sheet.csv", "-o", method])
        costs[method] = measure([*predict, "folder/0.wav", "--no-report"])
        costs[f"{method}, report"] = measure([*predict, "folder/0.wav"])
        costs[f"{method}, report, long"] = measure([*predict, "long.wav"])
        costs[f"{method}, onsets"] = measure([*predict, "folder/0.wav", "--no-report", "--onsets"])
        subprocess.run([*train, "site.csv", "-o", "site"], check=True, stdout=subprocess.DEVNULL)
        costs[f"{method}, four machines"] = measure([*predict[:-1], "site", "folder/0.wav", "--no-report"])
        for cores in (1, 2):
            costs[f"{method}, folder, {cores} core(s)"] = measure(
                [*predict, "folder", "--no-report"], cores=cores
            )
    return costs


def ratios(costs: dict[str, Cost]) -> list[tuple[str, str]]:
    """Pairs of a slower and a faster case."""
    pairs = [("cluster_histogram", next(iter(costs)))]
    for method in OURS:
        pairs += [(peer, method) for peer in (*PEERS, "embedding")]
        pairs += [
            (f"{method}, report, long", f"{method}, report"),
            (f"{method}, folder, 1 core(s)", f"{method}, folder, 2 core(s)"),
            (f"{method}, four machines", method),
            (f"train {method}, long", f"train {method}"),
        ]
    return [pair for pair in pairs if set(pair) <= set(costs)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--minutes", type=float, default=60, help="of audio; the long case has ten times this"
    )
    parser.add_argument("--output", type=Path, default=Path("results/benchmark"))
    parser.add_argument("--methods", nargs="+", choices=OURS, default=list(OURS))
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=list(PEERS))
    parser.add_argument(
        "--network", type=lambda text: Path(text).resolve(), help="a TFLite file, to time embedding"
    )
    arguments = parser.parse_args()
    output = arguments.output.resolve()
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as folder:
        os.chdir(folder)
        costs = time_everything(arguments.minutes, arguments.methods, arguments.peers, arguments.network)
    tables: dict[str, list[tuple[str, ...]]] = {
        "costs": [("case", "seconds", "peak_mb")],
        "ratios": [("time of", "over time of", "ratio")],
    }
    tables["costs"] += [
        (case, f"{seconds:.2f}", f"{mb:.0f}" if mb else "") for case, (seconds, mb) in costs.items()
    ]
    tables["ratios"] += [(a, b, f"{costs[a].seconds / costs[b].seconds:.2f}") for a, b in ratios(costs)]
    for name, rows in tables.items():
        with (output / f"{name}.csv").open("w", newline="") as stream:
            csv.writer(stream).writerows(rows)
        print("", *(f"{a:40}{b:>40}{c:>10}" for a, b, c in rows), sep="\n")


if __name__ == "__main__":
    main()

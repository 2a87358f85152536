"""Put tables with the same columns under one another."""

from pathlib import Path

from sitesound.files import write_text
from sitesound.pipeline import job


def main(parts: list[Path], output: Path) -> None:
    tables = [part.read_text(encoding="utf-8").partition("\n") for part in parts]
    write_text(output, "".join([*tables[0][:2], *(rows for _, _, rows in tables)]))


if __name__ == "__main__":
    job.run(main)

"""List one machine's recordings for the denoiser, if they pass the check."""

from pathlib import Path

from sitesound.corpus.window_tables import common_rate_hz, machine_windows
from sitesound.inputs.check import checked_machine
from sitesound.inputs.sheet import read_sheet
from sitesound.pipeline import job
from sitesound.settings import Settings
from sitesound.tables.csv_io import write_frame


def main(settings: Settings, sheet: Path, machine: str, output: Path) -> None:
    windows = machine_windows(checked_machine(read_sheet(sheet).machines()[machine], settings))
    files = windows.drop_duplicates("recording")[["recording", "audio", "channel"]]
    write_frame(output, files.assign(common_rate_hz=common_rate_hz(windows)))


if __name__ == "__main__":
    job.run(main)

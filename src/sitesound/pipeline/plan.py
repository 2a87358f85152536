"""The machines of a run, and the files that each is read from."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sitesound.errors import InputError
from sitesound.fingerprint import content_stamp, digest, file_stamp
from sitesound.generate.presets import simulated_name
from sitesound.inputs.sheet import Recording, read_sheet, survey_sheet
from sitesound.names import slug
from sitesound.pipeline.fetch import plain_folder
from sitesound.settings import Settings

SYNTHETIC = "synthetic"
ESC10 = "ESC-10"


class Source(NamedTuple):
    """`origin` is synthetic, simulated, recorded, or the name of a public data set.

    The digests stand for the machine's rows, so that editing a sheet reruns only the machines that changed.
    """

    name: str
    origin: str
    sheet: str
    audio: list[str]
    labels: list[str]
    audio_digest: str = ""
    rows_digest: str = ""


def plan_machines(settings: Settings) -> dict[str, Source]:
    """The sources by slug, in the order of the results table."""
    data = Path(settings["results"]) / "data"
    if settings["recordings"]:
        machines = read_sheet(Path(settings["recordings"])).machines()
        sources = [_listed(settings["recordings"], name, rows) for name, rows in machines.items()]
    elif settings["dataset"]:
        listed: dict[str, Iterable[str]] = {
            "utah": settings["utah"]["machines"],
            "mixtures": settings["mixtures"]["tasks"],
            "site_days": settings["site_days"]["tasks"],
            "esc10": [ESC10],
        }
        names = listed[settings["dataset"]]
        sheet = f"{data}/{settings['dataset']}/recordings.csv"
        sources = [Source(name, settings["dataset"], sheet, [sheet], []) for name in names]
    else:
        sources = [Source(SYNTHETIC, SYNTHETIC, "", [f"{data}/synthetic/spectrogram.npy"], [])]
        for name in map(simulated_name, settings["simulation"]["machines"]):
            sheet, audio, labels = (
                f"{data}/{slug(name)}/{file}" for file in ("recordings.csv", "audio.wav", "labels.csv")
            )
            sources.append(Source(name, "simulated", sheet, [audio], [labels]))
    return {slug(source.name): source for source in sources}


def declared(paths: Iterable[Path | None]) -> tuple[list[str], str]:
    """The existing files that can be a rule's inputs, and a digest of all of them for its params.

    Snakemake would take braces in a name for a wildcard, and angle brackets for a path variable. It would
    also overlook a file that is replaced by an older one.
    """
    files = [path for path in paths if path and path.is_file()]
    plain = [str(path) for path in files if not set(str(path)) & set("{}<>")]
    return plain, digest(list(map(file_stamp, files)))


def _listed(sheet: str, name: str, rows: list[Recording]) -> Source:
    # A missing file is left to the machine's own check, which names it and lets the other machines run.
    audio, audio_stamps = declared(row.audio for row in rows)
    labels, label_stamps = declared(row.labels for row in rows)
    # Rows that each bring one class's times are one recording if all else about them is the same.
    recordings = [
        replace(row, labels=None, label="", offset_s=0)
        if row.labels and row.label
        else (row.audio, row.channel)
        for row in rows
    ]
    audio_digest = digest([recordings, audio_stamps])
    return Source(
        name, "recorded", sheet, audio, labels, audio_digest, digest([rows, audio_stamps, label_stamps])
    )


def data_digests(sheet: str | None) -> dict[str, str]:
    """For each machine of a user's sheet, a digest that is the same for a copy of its rows and files."""

    def contents(row: Recording) -> list[object]:
        files = [content_stamp(path) for path in (row.audio, row.labels) if path and path.is_file()]
        return [*files, row.label, row.split, row.fold, row.offset_s, row.channel, row.take, row.start]

    machines = survey_sheet(Path(sheet)).machines() if sheet else {}
    return {name: digest(list(map(contents, rows))) for name, rows in machines.items()}


def folder_digest(source: str | None) -> str:
    """Of a data set that comes from a plain folder. A repository's commit already stands for its files."""
    folder = plain_folder(source) if source else None
    return (
        digest([(path, file_stamp(path)) for path in sorted(folder.rglob("*")) if path.is_file()])
        if folder
        else ""
    )


def listed_files(sheet: str) -> list[Path]:
    """The files that a sheet lists. What is wrong with the sheet is left to the job that reads it."""
    try:
        rows = survey_sheet(Path(sheet)).recordings
        return [path for row in rows for path in (row.audio, row.labels) if path and path.is_file()]
    except (InputError, OSError):
        return []

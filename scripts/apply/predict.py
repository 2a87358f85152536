"""Apply a trained model to one day's files, or to one file that has no clock."""

import json
import sys
from pathlib import Path

from sitesound.activity.batch import Batch
from sitesound.activity.labelling import Labeller
from sitesound.activity.results import write_results
from sitesound.activity.site_settings import SiteSettings
from sitesound.activity.store import clip_key
from sitesound.files import write_text
from sitesound.methods.plugins import load_plugins
from sitesound.models.site import SiteModel
from sitesound.pipeline import job
from sitesound.pipeline.applications import SOURCES, plan_jobs
from sitesound.settings import Settings
from sitesound.settings.site import Application


def main(entry: Application, settings: Settings, code: str, output: Path) -> None:
    load_plugins(settings["plugins"])
    site_settings = SiteSettings.of(settings)
    zones = site_settings.zones
    planned = plan_jobs(entry, zones)[output.parent.name]
    labeller = Labeller(SiteModel.load(planned.model), code=code)
    batch = Batch(labeller, planned.audio, output.parent, zones, jobs=1)
    batch.run()
    # The job still succeeds, so that a bad file does not cost the whole report.
    for problem in batch.problems:
        print(job.ERROR + problem, file=sys.stderr)
    if batch.labelled:
        write_results(
            output.parent,
            labeller.site,
            batch.labelled,
            site_settings,
            batch.problems,
            batch.notes,
            sources=SOURCES,
        )
    files = [[clip_key(file.clip), file.stems] for file in batch.labelled]
    write_text(output, json.dumps({"files": files, "problems": batch.problems, "notes": batch.notes}))


if __name__ == "__main__":
    job.run(main)

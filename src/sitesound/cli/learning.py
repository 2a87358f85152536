"""The commands that learn from labels, or are scored against them."""

import logging
from pathlib import Path

import click

from sitesound.cli.options import CONFIG, FOLDER, MACHINE, METHOD, PATH, PLUGIN
from sitesound.errors import InputError, explain

log = logging.getLogger(__name__)


@click.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@CONFIG
@PLUGIN
def train(sheet: Path, machine: str | None, method: str, output: Path, config: Path | None) -> None:
    """Learn activities from a sheet or a folder of class folders.

    A sheet with several machines gives one site model. Rows marked test are scored, and not trained on.
    """
    from sitesound.config import load_settings
    from sitesound.files import check_writable
    from sitesound.inputs.sheet import read_sheet
    from sitesound.models.archive import refuse_other_file
    from sitesound.models.site import SiteModel
    from sitesound.models.training import train_site, training_rows
    from sitesound.scoring.results import summary
    from sitesound.scoring.timelines import compare
    from sitesound.tables.console import validation_lines

    refuse_other_file(output)
    check_writable(output.parent)
    settings = load_settings(config, model=method)
    listed = read_sheet(sheet)
    site = train_site(training_rows(listed, machine), method, settings)
    site.save(output)
    for model in site.models:
        click.echo(f"Cross-validated accuracy of {method} on {model.machine}:")
        click.echo(validation_lines(model.validation, model.untested, model.one_take))
    click.echo(f"Wrote {output}")
    rows_by_machine = listed.machines()
    for model in site.models:
        if tests := [row for row in rows_by_machine[model.machine] if row.split == "test"]:
            try:
                (comparison,) = compare(SiteModel([model]), {model.machine: tests}, settings)
            except (InputError, OSError) as error:  # The model is written, and does not depend on these rows.
                log.warning(f"the rows marked test are not scored: {explain(error)}")
            else:
                click.echo(
                    f"Accuracy by time on the rows of {model.machine} marked test:\n{summary(comparison)}"
                )


@click.command()
@click.argument("model", type=PATH)
@click.argument("sheet", type=PATH)
@MACHINE
@FOLDER
@CONFIG
@PLUGIN
def evaluate(model: Path, sheet: Path, machine: str | None, output: Path, config: Path | None) -> None:
    """Score a stored model against labelled recordings, by time.

    If the sheet has rows marked test, only those are scored.
    """
    from sitesound.config import load_settings
    from sitesound.files import check_writable
    from sitesound.inputs.sheet import read_sheet
    from sitesound.models.site import SiteModel
    from sitesound.scoring.results import summary, write_results
    from sitesound.scoring.timelines import compare, rows_to_score

    settings = load_settings(config)  # It may name the plugin that the model needs.
    site = SiteModel.load(model)
    check_writable(output)
    comparisons = compare(site, rows_to_score(site, read_sheet(sheet), machine), settings)
    written = write_results(output, comparisons)
    for comparison in comparisons:
        click.echo(f"Accuracy by time on {comparison.model.machine}:\n{summary(comparison)}")
    click.echo(f"Wrote {', '.join(path.name for path in written)} in {output}")


@click.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("--folds", type=click.IntRange(2), help="How many, where the sheet gives none.  [default: 5]")
@FOLDER
@CONFIG
@PLUGIN
def crossval(
    sheet: Path, machine: str | None, method: str, folds: int | None, output: Path, config: Path | None
) -> None:
    """Cross-validate a method on clips, with one prediction for each."""
    from sitesound.config import load_settings
    from sitesound.evaluation.clips import classify_clips
    from sitesound.evaluation.scores import recalls
    from sitesound.files import check_writable, refuse_overwrite
    from sitesound.inputs.sheet import read_sheet
    from sitesound.settings import merged
    from sitesound.tables.clips import CLIP_FILES, write_clip_results
    from sitesound.tables.console import accuracy_lines

    refuse_overwrite([output / name for name in CLIP_FILES], [sheet])
    settings = merged(load_settings(config), {"folds": folds} if folds else {})
    check_writable(output)
    predictions = classify_clips(read_sheet(sheet).one_machine(machine), method, settings)
    written = write_clip_results(output, method, predictions)
    right = predictions["label"] == predictions["predicted"]
    click.echo(f"Accuracy of {method}: {right.mean():.1%} ({right.sum()} of {len(right)} clips)")
    click.echo(accuracy_lines(recalls(predictions).to_dict("records"), "clips"))
    click.echo(f"Wrote {', '.join(path.name for path in written)} in {output}")

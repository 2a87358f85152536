"""The commands that learn from labels."""

from pathlib import Path

import click

from sitesound.cli.options import CONFIG, FOLDER, MACHINE, METHOD, PATH


@click.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("-o", "--output", type=PATH, required=True, help="The model file to write.")
@CONFIG
def train(sheet: Path, machine: str | None, method: str, output: Path, config: Path | None) -> None:
    """Learn a machine's activities from a sheet or a folder of class folders."""
    from sitesound import api
    from sitesound.files import check_writable
    from sitesound.models.archive import refuse_other_file
    from sitesound.tables.console import accuracy_lines

    refuse_other_file(output)
    check_writable(output.parent)
    model = api.train(sheet, machine=machine, method=method, config=config)
    model.save(output)
    click.echo(f"Blocked cross-validated accuracy of {method} on {model.machine}:")
    click.echo(accuracy_lines(model.validation, "windows", model.untested))
    click.echo(f"Wrote {output}")


@click.command()
@click.argument("sheet", type=PATH)
@MACHINE
@METHOD
@click.option("--folds", type=click.IntRange(2), help="How many, where the sheet gives none.  [default: 5]")
@FOLDER
@CONFIG
def crossval(
    sheet: Path, machine: str | None, method: str, folds: int | None, output: Path, config: Path | None
) -> None:
    """Cross-validate a method on clips, with one prediction for each."""
    from sitesound import api
    from sitesound.config import load_settings
    from sitesound.evaluation.scores import recalls
    from sitesound.files import check_writable, refuse_overwrite
    from sitesound.tables.clips import CLIP_FILES, write_clip_results
    from sitesound.tables.console import accuracy_lines

    refuse_overwrite([output / name for name in CLIP_FILES], [sheet])
    settings = load_settings(config) | ({"folds": folds} if folds else {})
    check_writable(output)
    predictions = api.crossval(sheet, machine=machine, method=method, config=settings)
    write_clip_results(output, method, predictions)
    right = predictions["label"] == predictions["predicted"]
    click.echo(f"Accuracy of {method}: {right.mean():.1%} ({right.sum()} of {len(right)} clips)")
    click.echo(accuracy_lines(recalls(predictions).to_dict("records"), "clips"))
    click.echo(f"Wrote {', '.join(CLIP_FILES)} in {output}")

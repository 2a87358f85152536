"""The commands that run the Snakemake workflow, and compare its runs."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from sitesound.cli.options import PATH
from sitesound.errors import InputError


def _refuse_bare_settings(arguments: tuple[str, ...]) -> None:
    """Snakemake would answer with a traceback."""
    option = ""
    for argument in arguments:
        if argument.startswith("-"):
            option = argument
        elif option in ("--config", "-C") and "=" not in argument:
            raise InputError(
                f"--config takes KEY=VALUE, and not '{argument}'; "
                "give a file with --configfile, and put a target before --config"
            )


@click.command(
    context_settings={"ignore_unknown_options": True, "help_option_names": ["--help"]},
    short_help="Run the workflow.",
)
@click.option("--slurm", is_flag=True, help="Submit the jobs to a Slurm cluster.")
@click.option(
    "--snakemake-output", is_flag=True, help="Show all that Snakemake prints, and not the progress."
)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(slurm: bool, snakemake_output: bool, arguments: tuple[str, ...]) -> None:
    """Run the workflow on all cores. The arguments go to Snakemake, and -h lists them all.

    \b
    sitesound run [tables|ablations|lecture] [--configfile FILE] [--config KEY=VALUE...]
    """
    from sitesound.files import check_writable
    from sitesound.paths import workflow_root

    _refuse_bare_settings(arguments)
    if not any(argument.startswith(("-d", "--directory")) for argument in arguments):
        check_writable(Path.cwd())  # Snakemake keeps its state there.
    root = workflow_root()
    profiles = root / "workflow" / "profiles"
    os.environ.setdefault("SNAKEMAKE_PROFILE", str(profiles / "default"))
    if slurm:
        if not find_spec("snakemake_executor_plugin_slurm"):
            raise InputError("--slurm needs Snakemake's plugin: pip install snakemake-executor-plugin-slurm")
        arguments = ("--profile", str(profiles / "slurm"), *arguments)
    console = [] if snakemake_output else ["--logger", "sitesound"]
    snakemake = [sys.executable, "-m", "snakemake", *console, "--snakefile", str(root / "Snakefile")]
    os.execv(sys.executable, [*snakemake, *arguments])


@click.command()
@click.argument("folders", type=PATH, nargs=-1, required=True)
@click.option("-o", "--output", type=PATH, help="A CSV file for the comparisons.")
def compare(folders: tuple[Path, ...], output: Path | None) -> None:
    """Test the differences in accuracy between results folders, and list the settings that differ."""
    from sitesound.evaluation.runs import compare_runs
    from sitesound.ownership import owned_file
    from sitesound.tables.console import difference_text
    from sitesound.tables.csv_io import write_frame
    from sitesound.tables.origins import ORIGINS

    methods, settings = compare_runs(folders)
    click.echo("No setting differs." if settings.empty else "Settings that differ:")
    for key, values in settings.iterrows():
        click.echo(f"  {key}: " + ", ".join(f"{value} in {run}" for run, value in values.items()))
    for origin, rows in methods.groupby("origin", sort=False):
        click.echo(f"\n{ORIGINS.get(origin, origin)}")
        for row in rows.to_dict("records"):
            first, second = (
                f"{row[f'method_{side}']} in {row[f'run_{side}']} ({row[f'accuracy_{side}']:.1%})"
                for side in "ab"
            )
            click.echo(f"  {first} against {second}: {difference_text(row)}")
    if output:
        with owned_file(output, ["sitesound compare"]) as partial:
            write_frame(partial, methods, decimals=None)
        click.echo(f"\nWrote {output}")

"""The command that runs the Snakemake workflow."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

import click

from sitesound.errors import InputError


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.option("--slurm", is_flag=True)
@click.option("--snakemake-output", is_flag=True)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def run(slurm: bool, snakemake_output: bool, arguments: tuple[str, ...]) -> None:
    """Run the workflow on all cores, or with --slurm on a cluster. Other arguments go to Snakemake.

    --snakemake-output shows all that Snakemake prints, in place of the progress.
    """
    from sitesound.files import check_writable
    from sitesound.paths import workflow_root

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

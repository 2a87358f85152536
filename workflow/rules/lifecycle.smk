import time

from tqdm import tqdm

from sitesound.pipeline.job import messages
from sitesound.pipeline.launcher import start_launcher
from sitesound.pipeline.lock import clear_stale_locks
from sitesound.pipeline.record import write_record
from sitesound.pipeline.summary import run_summary

STARTED = time.time()

if workflow.is_main_process:
    clear_stale_locks(Path(".snakemake"))


# These take a second or less, or need the network, which a cluster's nodes may lack.
localrules:
    fetch,
    list_utah,
    list_esc10,
    split_synthetic,
    majority_vote,
    svd,
    score,
    sweep_default,
    accuracy,
    compare,
    claims,
    join_summaries,
    reference,


def run_inputs():
    sheets = {source.sheet for source in MACHINES.values()} | {LECTURE["clips"], LECTURE["hits"]}
    files = [path for sheet in sheets if sheet for path in (sheet, *map(str, listed_files(sheet)))]
    for day in (day for days in APPLICATIONS.values() for day in days.values()):
        files += [day.model, *map(str, day.audio.files.values())]
    files += [path for source in MACHINES.values() for path in source.audio]
    return [*files, *filter(None, [LECTURE["track"]])]


def withdraw_outdated_summaries():
    """Snakemake removes an old output only when its job starts. If a machine fails, that never comes."""
    for job in workflow.dag.needrun_jobs():
        for path in map(Path, job.output):
            if job.name == "join_summaries" or {Path(RESULTS, "tables"), Path(RESULTS, "figures")} & set(
                path.parents
            ):
                path.unlink(missing_ok=True)


def record(status):
    try:
        write_record(Path(RESULTS, "run.json"), status, SETTINGS, run_inputs())
    except OSError as error:
        sys.exit(f"error: {explain(error)}")


def summary():
    has_tables = {"accuracy", "compare"} <= {job.name for job in workflow.dag.jobs}
    return run_summary(Path(RESULTS), has_tables=has_tables)


def tell(text):
    logger.info(text, extra={"for_user": True})


def finish(status):
    for line in messages(Path(LOGS), STARTED):
        tqdm.write(line, file=sys.stderr)  # It steps around the progress bar.
    record(status)


# Where there is nothing to be done no handler below runs, so `sitesound run` calls this itself.
if workflow.is_main_process:
    logger.info(f"Results folder: {RESULTS}", extra={"summary": summary})


onstart:
    record("started")
    withdraw_outdated_summaries()
    if not USES_CONDA:
        define_script(start_launcher())


onsuccess:
    finish("finished")
    tell(f"{summary()}\nSnakemake's log: {', '.join(log)}")


onerror:
    finish("failed")
    tell(f"The run did not finish, and the same command resumes it.\nSnakemake's log: {', '.join(log)}")

import time

from sitesound.pipeline.job import messages
from sitesound.pipeline.lock import clear_stale_locks
from sitesound.pipeline.record import write_record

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
    tables,
    join_summaries,
    reference,


def run_inputs():
    sheets = {source.sheet for source in MACHINES.values()} | {LECTURE["clips"], LECTURE["hits"]}
    files = [path for sheet in sheets if sheet for path in (sheet, *map(str, listed_files(sheet)))]
    files += applied_files(APPLICATIONS)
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


def finish(status):
    for line in messages(Path(LOGS), STARTED):
        print(line, file=sys.stderr)
    record(status)


onstart:
    record("started")
    withdraw_outdated_summaries()


onsuccess:
    finish("finished")
    print(f"The results are in {RESULTS}.", file=sys.stderr)


onerror:
    finish("failed")

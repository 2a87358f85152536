import json
import shlex
import sys
from pathlib import Path

from sitesound.config import as_typed, load_settings
from sitesound.errors import InputError, explain
from sitesound.files import check_writable
from sitesound.fingerprint import fingerprint
from sitesound.inputs.yaml_file import read_yaml
from sitesound.methods import METHODS, PAPERS_METHODS
from sitesound.methods.plugins import method_fingerprint, plugins_of
from sitesound.names import slug
from sitesound.pipeline.plan import (
    ESC10,
    SYNTHETIC,
    data_digests,
    declared,
    folder_digest,
    listed_files,
    plan_machines,
)
from sitesound.pipeline.resources import needs
from sitesound.settings import LABEL_KEYS, SITE_KEYS, pick
from sitesound.tables.origins import origin_note

try:
    for path in workflow.configfiles:
        read_yaml(Path(path))  # Snakemake lets a repeated key pass.
    GIVEN = workflow.config_settings
    SETTINGS = load_settings(as_typed(config, map(Path, GIVEN.configfiles), GIVEN.config_args or []))
    check_writable(Path(SETTINGS["results"]))
    MACHINES = plan_machines(SETTINGS)
    APPLICATIONS = {}
    if SETTINGS["apply"]:  # Planning these imports the models' code, which would slow every other run.
        from sitesound.pipeline.applications import plan_applications

        APPLICATIONS = plan_applications(SETTINGS)
except (InputError, OSError) as error:
    sys.exit("\n".join(f"error: {line}" for line in explain(error).splitlines()))

ROOT = Path(workflow.current_basedir.get_path_or_uri(secret_free=True)).resolve().parents[1]
RESULTS = Path(SETTINGS["results"]).as_posix()
STAGE = f"{RESULTS}/stages/{{machine}}"
WINDOWS = f"{STAGE}/windows.csv"
LOGS = f"{RESULTS}/logs"
# With --sdm conda, jobs use the environment that the user built from environment.yml, by its name.
USES_CONDA = bool(workflow.deployment_settings.deployment_method)
ENVIRONMENT = "sitesound" if USES_CONDA else str(ROOT / "environment.yml")
HAS_SYNTHETIC = SYNTHETIC in MACHINES and MACHINES[SYNTHETIC].origin == SYNTHETIC
AUDIO_MACHINES = [machine for machine, source in MACHINES.items() if source.origin != SYNTHETIC]
SWEPT = [(name, float(value)) for name, values in SETTINGS["sweep"].items() for value in values]
SWEPT = list(dict.fromkeys(SWEPT)) if HAS_SYNTHETIC else []
LECTURE = SETTINGS["lecture"] | {"clips": SETTINGS["lecture"]["clips"] or SETTINGS["recordings"]}
WINDOW_KEYS = (*LABEL_KEYS, "window_s")


def define_script(python):
    """`script NAME ARGS` runs scripts/NAME.py. As a shell function it keeps this checkout's path out of the
    rules, where a change of it would rerun them."""
    command = f'{shlex.join(python)} {shlex.quote(str(ROOT / "scripts"))}/"$1".py "${{@:2}}"'
    # Snakemake fills in braces here too.
    shell.prefix(f"set -euo pipefail; script() ( exec {command} ); ".replace("{", "{{").replace("}", "}}"))


define_script(["python" if USES_CONDA else sys.executable, "-P"])


wildcard_constraints:
    machine=r"[a-z0-9_-]+",
    model=r"[a-z0-9_-]+",
    recording=r"[a-z0-9_-]+",


def code(script, *methods):
    """A hash of all that a script imports, and of the methods that it loads by name or by wildcard."""

    def hashed(wildcards):
        loaded = [*methods, wildcards.method] if hasattr(wildcards, "method") else methods
        own = fingerprint((ROOT / "scripts" / f"{script}.py",))
        return "-".join([own, *map(method_fingerprint, loaded)])

    return hashed


def unwatched(value):
    """A param whose change reruns nothing. Snakemake does not record those that may depend on `threads`."""
    return lambda wildcards, threads: value(wildcards)


def settings(*keys, **changes):
    """A function, because Snakemake would take the braces of plain JSON for wildcards."""
    return lambda wildcards: json.dumps(pick(SETTINGS, *keys) | changes)


def method_settings(*keys, for_model=False):
    """Also the method's own sections and plugin. `for_model` gives it the window of `sitesound train`."""

    def chosen(wildcards):
        entry = METHODS[wildcards.method]
        changes = {"plugins": plugins_of(wildcards.method)}
        if for_model:
            changes["window_s"] = entry.model_window_s or SETTINGS["window_s"]
        return settings(*keys, *entry.sections, **changes)(wildcards)

    return chosen


def method_files(wildcards):
    """A digest of the pretrained network, if the method has one."""
    network = "embedding" in METHODS[wildcards.method].sections and SETTINGS["embedding"]["model"]
    return declared([Path(network)])[1] if network else ""


def audio_digest(wildcards):
    return source(wildcards).audio_digest


def score_files(kind):
    """Every machine's `scores` or `stretches`."""
    if SETTINGS["dataset"] == "site_days":
        return expand(rules.score_days.output[kind], machine=MACHINES, method=SETTINGS["methods"])
    return expand(rules.score.output[kind], machine=scored_machines())


def scored_settings(wildcards):
    """All that the scores depend on, for `sitesound compare`. Each of these reruns the tables anyway."""
    keys = ["recordings", "dataset", "crossval", "methods", "seeds", *WINDOW_KEYS]
    is_split = not SETTINGS["crossval"] and SETTINGS["dataset"] != "site_days"
    keys += ["train_s" if is_split else "folds"]
    if SETTINGS["dataset"]:
        keys += [key for key in ("fetch", SETTINGS["dataset"]) if key in SETTINGS]
    elif not SETTINGS["recordings"]:
        keys += ["synthetic", "simulation"]
    keys += [key for name in SETTINGS["methods"] for key in METHODS[name].sections]
    digests = {f"code of {name}": method_fingerprint(name) for name in SETTINGS["methods"]}
    digests |= {f"data of {name}": own for name, own in data_digests(SETTINGS["recordings"]).items()}
    return settings(*keys, **digests)(wildcards)


def one_of(names):
    return "|".join(names) or "(?!)"


def source(wildcards):
    return MACHINES[wildcards.machine]


def machine_sheet(wildcards):
    """A user's sheet is ancient, because digests of each machine's rows stand for it.

    A rule's output must never be: when it is remade, Snakemake overlooks every other change to its readers.
    """
    own = source(wildcards)
    return ancient(own.sheet) if own.origin == "recorded" else own.sheet


def is_synthetic(machine):
    return MACHINES[machine].origin == SYNTHETIC


def frame_source_of(machine):
    """What the spectrogram comes from. The synthetic one needs no denoising."""
    return MACHINES[machine].audio if is_synthetic(machine) else expand(rules.denoise.output, machine=machine)


def frame_source(wildcards):
    return frame_source_of(wildcards.machine)


def machine_methods(machine):
    """Only the paper's methods can take the synthetic spectrogram, which has no audio."""
    return [name for name in SETTINGS["methods"] if not is_synthetic(machine) or name in PAPERS_METHODS]


def scored_machines():
    return [machine for machine in MACHINES if machine_methods(machine)]


def machine_predictions(wildcards):
    folder = "clips" if SETTINGS["crossval"] else "predictions"
    return [f"{STAGE}/{folder}/{method}.csv" for method in machine_methods(wildcards.machine)]


def sweep_point(setting, value):
    if value == SETTINGS["synthetic"][setting]:
        return rules.sweep_default.output[0]
    return expand(rules.sweep.output, setting=setting, value=value)[0]


def origin_caption(machines):
    return origin_note(MACHINES[machine].origin for machine in machines)


def reported(path, caption, category, **labels):
    return report(path, caption=f"../report/{caption}.rst", category=category, labels=labels)


def figure(name, caption, category, **labels):
    """The PNG, which goes into the report, and the PDF."""
    stem = f"{RESULTS}/figures/{name}"
    return [reported(f"{stem}.png", caption, category, **labels), f"{stem}.pdf"]


def table(name, suffixes=("csv", "md", "tex")):
    stem = f"{RESULTS}/tables/{name}"
    return [reported(f"{stem}.{suffix}", name, "Tables", table=name, format=suffix) for suffix in suffixes]


def default_targets():
    if APPLICATIONS:
        return expand(rules.join_summaries.output, model=APPLICATIONS)
    targets = [*rules.tables.input, *rules.plot_accuracy.output]
    if SETTINGS["dataset"] == "site_days":
        return [*map(str, targets), *rules.days_table.output]
    if SETTINGS["crossval"]:
        return [*map(str, targets), *expand(list(map(str, rules.plot_confusion.output)), machine=MACHINES)]
    per_machine = list(rules.plot_predictions.output)
    if AUDIO_MACHINES:
        targets += rules.plot_denoising.output
    if "cluster_histogram" in SETTINGS["methods"]:
        targets += rules.plot_clusters.output
        per_machine += rules.plot_singular_values.output
    if SWEPT:
        targets += rules.plot_sweep.output
    return [*map(str, targets), *expand(list(map(str, per_machine)), machine=scored_machines())]


def lecture_sheet(kind):
    return LECTURE[kind] or f"{RESULTS}/data/generated_{kind}"


def lecture_name(kind):
    return lambda wildcards: Path(LECTURE[kind]).resolve().name if LECTURE[kind] else f"generated {kind}"


def lecture_audio(kind):
    """A folder's own time does not change when a clip inside one of its classes does."""
    return lambda wildcards: declared(listed_files(LECTURE[kind]))[0] if LECTURE[kind] else []


def lecture_digest(kind):
    files = listed_files(LECTURE[kind]) if LECTURE[kind] else []
    sheets = [Path(path) for path in (LECTURE[kind], kind == "hits" and LECTURE["track"]) if path]
    return lambda wildcards: declared([*sheets, *files])[1]


def application(wildcards):
    return APPLICATIONS[wildcards.model][wildcards.recording]

import os
import subprocess
import sys
import zipfile

from helpers import ROOT, read_rows, write_site

QUICK = ["--config", "seeds=[0]", "methods=[cluster_histogram,foreground]"]


def test_help_imports_no_scientific_library():
    imported = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sitesound", "--help"], capture_output=True, text=True
    )
    assert "crossval" in imported.stdout and "click" in imported.stderr
    assert not any(name in imported.stderr for name in ("numpy", "scipy", "pandas", "sklearn", "snakemake"))


def test_a_wheel_trains_predicts_and_runs_the_workflow_from_paths_with_spaces(tmp_path):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True
    )
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed := tmp_path / "site packages")
    sheet = write_site(work := tmp_path / "my work")

    def python(*arguments):
        environment = os.environ | {"PYTHONPATH": str(installed)}
        return subprocess.check_output([sys.executable, *arguments], cwd=tmp_path, env=environment, text=True)

    root = python("-c", "from sitesound.config import workflow_root; print(workflow_root())").strip()
    assert root == str(installed / "sitesound/bundled")
    python("-m", "sitesound", "train", sheet, "-o", "model")
    python("-m", "sitesound", "predict", "model", work, "-o", "out")
    assert "swing" in (tmp_path / "out/report.html").read_text()
    python("-m", "sitesound", "run", "-d", work, *QUICK, "recordings=recordings.csv")
    assert len(read_rows(work / "results/tables/accuracy.csv")) == 4
    again = python(
        "-m", "snakemake", "-s", f"{root}/Snakefile", "-d", work, "-n", *QUICK, "recordings=recordings.csv"
    )
    assert "Nothing to be done" in again


def test_a_users_requirements_hold_no_linter_or_test_tool():
    users, testers = (
        {line.partition("==")[0] for line in (ROOT / name).read_text().splitlines()}
        for name in ("requirements.txt", "requirements-dev.txt")
    )
    assert {"ruff", "mypy", "pytest", "hypothesis", "selenium", "snakefmt", "librosa"} <= testers - users

"""A user's own method, as docs/python.md shows it. Each call is a process, as the registry lasts for one."""

import os
import re
import subprocess
import sys

import pytest
from helpers import ROOT, planned, read_rows, workflow, write_site

EXAMPLE = re.search(r"```python\n(# centroid.py.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)[1]
CONFIG = ["tables", "--config", "recordings=site/recordings.csv", "seeds=[0]", "methods=[knn,centroid]"]


def sitesound(folder, *arguments, start=("-P", "-m", "sitesound")):
    return subprocess.run([sys.executable, *start, *arguments], cwd=folder, capture_output=True, text=True)


@pytest.fixture
def folder(tmp_path):
    write_site(tmp_path / "site")
    (tmp_path / "my code").mkdir()
    (tmp_path / "my code/centroid.py").write_text(EXAMPLE + "\nimport helper\n")
    (tmp_path / "my code/helper.py").write_text("")
    return tmp_path


def test_it_runs_in_the_workflow_and_an_edit_reruns_only_its_jobs(folder):
    config = [*CONFIG, "plugins=my code/centroid.py"]
    workflow(folder, *config)
    (row,) = read_rows(folder / "results/tables/comparison.csv")
    assert row["method_a"] == "centroid" and float(row["accuracy_a"]) > 0.9
    assert planned(folder, *config) == {}
    assert planned(folder, *config, "centroid={power: 1}")["evaluate"] == 1
    (folder / "my code/helper.py").write_text("EDITED = True\n")
    jobs = planned(folder, *config)
    assert jobs["evaluate"] == 1 and "check" not in jobs
    assert "did you mean 'power'" in workflow(folder, *config, "centroid={powr: 1}", check=False).stdout


def test_a_package_is_followed_through_its_relative_imports(folder):
    (package := folder / "mine").mkdir()
    (package / "__init__.py").write_text("from . import centroid\n")
    (package / "centroid.py").write_text(EXAMPLE + "\nfrom .parts import VALUE\n")
    code = "import sitesound.methods.plugins as p; p.load_plugins(['mine'])\n"
    code += "print(p.method_fingerprint('centroid'))"
    prints = []
    for value in (1, 22, 1):
        (package / "parts.py").write_text(f"VALUE = {value}\n")
        prints.append(sitesound(folder, start=("-BP", "-c", code)).stdout)
    assert prints[0] == prints[2] != prints[1]


def test_its_model_needs_the_plugin_named_again_and_never_imports_it(folder, monkeypatch):
    plugin = ["--plugin", "my code/centroid.py"]
    (folder / "my code/helper.py").write_text("open('imported', 'w')\n")
    trained = sitesound(
        folder, "train", "site/recordings.csv", "--method", "centroid", *plugin, "-o", "model"
    )
    assert trained.returncode == 0, trained.stderr
    (folder / "imported").unlink()
    monkeypatch.setenv("PYTHONPATH", str(folder / "my code"), prepend=os.pathsep)
    refused = sitesound(folder, "predict", "model", "site/take0.wav", "-o", "out")
    assert refused.returncode == 1 and "--plugin" in refused.stderr and not (folder / "imported").exists()

    def labels(*options):
        done = sitesound(folder, "predict", "model", "site/take0.wav", "-o", "out", "--no-report", *options)
        assert done.returncode == 0, done.stderr
        assert ("has been edited" in done.stderr) == ("--plugin" in options)
        return [row["label"] for row in read_rows(folder / "out/take0.timeline.csv")]

    (folder / "config.yaml").write_text("plugins: [centroid]\n")
    assert labels("--config", "config.yaml") == ["dig", "swing"] * 3
    (folder / "my code/centroid.py").write_text(EXAMPLE.replace("argmin", "argmax"))
    assert labels(*plugin) == ["swing", "dig"] * 3
    assert (
        "has been edited"
        in sitesound(folder, "evaluate", "model", "site/recordings.csv", "-oe", *plugin).stderr
    )


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("import numpy", "import numpi", "No module named 'numpi' (centroid.py, line 2)"),
        ('"centroid"', '"knn"', "'knn' is the name of a built-in"),
        ("def predict", "def guess", "Centroid lacks predict"),
        ("arrays_", "state", "keep all that it learns in self.arrays_"),
        ("argmin(axis=1)", "argmin(axis=1) + 1", "integer classes from 0 to 1"),
        ("1 - distances", "100 - distances", "confidences from 0 to 1"),
        ("return sitesound.Prediction(", "return (", "must return Prediction"),
        ("hop_samples=256", "hop_samples=256)._replace(frame_rate=125", "check frame_rate"),
    ],
)
def test_a_faulty_plugin_is_named(folder, old, new, message):
    (folder / "centroid.py").write_text(EXAMPLE.replace(old, new))
    done = sitesound(
        folder, "train", "site/recordings.csv", "--method=centroid", "--plugin=centroid.py", "-om"
    )
    assert done.returncode == 1 and message in done.stderr and "Traceback" not in done.stderr


def test_a_subclass_keeps_its_parents_options_and_untyped_ones_are_parsed(folder):
    child = "import sitesound\nfrom centroid import Centroid\n"
    child += "@sitesound.register('child', defaults={'depth': None, 'c': 1, 'inner': {'on': True}})\n"
    (folder / "my code/child.py").write_text(child + "class Child(Centroid): pass\n")
    (folder / "my code/__init__.py").write_text("")
    config = {
        "plugins": ["my code/centroid.py", "my code/child.py"],
        "child": {"depth": "5", "c": "0.5", "inner": {"on": "false"}},
    }
    code = "import sitesound.config as c, sitesound.methods.plugins as p\n"
    code += f"print(c.load_settings({config})['child'], p.plugins_of('centroid'))\n"
    code += "print('helper.py' in [file.name for file in p.used_files(p.METHODS['child'].files)])"
    assert sitesound(folder, start=("-c", code)).stdout.splitlines() == [
        "{'power': 0.5, 'depth': 5, 'c': 0.5, 'inner': {'on': False}} ['my code/centroid.py']",
        "True",
    ]


def test_two_plugins_may_not_have_different_helpers_of_one_name(folder):
    (folder / "other.py").write_text("import helper\n")
    (folder / "helper.py").write_text("")
    done = sitesound(folder, "crossval", "site", "--plugin=my code/centroid.py", "--plugin=other.py", "-oo")
    assert "already has another module 'helper'" in done.stderr

"""The whole default run, held against results/reference."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, workflow

from sitesound.config import load_settings

# Other processors round differently, which can move a window across a boundary or tip a search.
# A majority vote magnifies that.
CELL_TOLERANCE, VOTE_TOLERANCE, MEAN_TOLERANCE = 0.06, 0.2, 0.03


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    workflow(folder)
    return folder / "results"


@pytest.mark.parametrize("name", ["accuracy", "sweep"])
def test_a_fresh_run_matches_the_reference(results, name):
    fresh, reference = (
        pd.read_csv(folder / f"{name}.csv") for folder in (results / "tables", ROOT / "results/reference")
    )
    keys = list(reference.columns[:3])
    pd.testing.assert_frame_equal(fresh[keys], reference[keys])
    difference = fresh["accuracy"] - reference["accuracy"]
    assert all(
        difference.abs() <= np.where(fresh["method"] == "svm_filtered", VOTE_TOLERANCE, CELL_TOLERANCE)
    )
    assert difference.groupby(fresh["method"]).mean().abs().max() <= MEAN_TOLERANCE


def test_the_papers_result_appears_on_synthetic_data(results):
    synthetic = pd.read_csv(results / "tables/accuracy.csv").query("machine == 'synthetic'")
    means = synthetic.groupby("method")["accuracy"].mean()
    assert means["cluster_histogram"] >= 0.98
    assert means[["svm_only", "svm_filtered"]].max() < 0.8


def test_every_figure_comes_as_pdf_and_png_and_enters_the_report(results):
    pictures = list((results / "figures").rglob("*.png"))
    assert len(pictures) == 5 + 9 * 3
    assert all(picture.with_suffix(".pdf").read_bytes().startswith(b"%PDF") for picture in pictures)
    workflow(results.parent, "--report", "report.html")
    report = (results.parent / "report.html").read_text()
    assert report.count("data:image/png") >= len(pictures)
    assert "nothing here was measured on a real machine" in report


def test_the_sweep_agrees_with_table_1_at_the_default_settings(results):
    table = pd.read_csv(results / "tables/accuracy.csv").query("machine == 'synthetic'")
    sweep = pd.read_csv(results / "tables/sweep.csv")
    at_default = sweep[sweep["value"] == sweep["setting"].map(load_settings()["synthetic"])]
    assert len(at_default) == 4 * 3
    expected = at_default["method"].map(table.groupby("method")["accuracy"].mean())
    np.testing.assert_allclose(at_default["accuracy"], expected, atol=2e-4)
    assert sweep.eval("ci_low <= accuracy <= ci_high").all()

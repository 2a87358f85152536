"""The whole default run, held against results/reference."""

import numpy as np
import pandas as pd
import pytest
from helpers import ROOT, compiled_pages, workflow

from sitesound.config import load_settings

# Other processors round differently, which can move a window across a boundary or tip a search.
# A majority vote magnifies that.
CELL_TOLERANCE, VOTE_TOLERANCE, MEAN_TOLERANCE = 0.06, 0.2, 0.03


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("default")
    (folder / "console.txt").write_text(workflow(folder).stdout)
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


def test_the_run_shows_progress_and_ends_with_its_means(results):
    lines = (results.parent / "console.txt").read_text().splitlines()
    assert len(lines) < 100 and sum("jobs done" in line for line in lines) == 10
    for row in pd.read_csv(results / "tables/mean_accuracy.csv").itertuples():
        assert row.ci_low < row.accuracy < row.ci_high
        assert any(line.split()[:2] == [row.method, f"{100 * row.accuracy:.1f}%"] for line in lines)


def test_the_seeds_and_the_comparisons_add_up_to_the_table(results):
    keys = ["machine", "method", "activity"]
    table = pd.read_csv(results / "tables/accuracy.csv").set_index(keys)["accuracy"]
    by_seed = pd.read_csv(results / "tables/accuracy_by_seed.csv").groupby(keys)["accuracy"]
    assert set(by_seed.size()) == {5} and (by_seed.mean() - table).abs().max(skipna=False) < 2e-4
    means = pd.read_csv(results / "tables/mean_accuracy.csv").set_index(["origin", "method"])["accuracy"]
    comparison = pd.read_csv(results / "tables/comparison.csv")
    assert len(comparison) == 3 + 10
    for row in comparison.itertuples():
        expected = means[row.origin, row.method_a] - means[row.origin, row.method_b]
        assert row.difference == pytest.approx(expected, abs=3e-4)


def test_the_reversed_claim_is_named_and_its_cause_measured(results):
    claim = pd.read_csv(results / "tables/claims.csv").iloc[-1]
    assert claim["Verdict"] == "reversed" and "sounds more like a pause" in claim["This run"]
    pauses = pd.read_csv(results / "tables/pauses.csv").groupby("machine")
    assert (pauses["share_of_pauses"].idxmax() == pauses["distance_from_pauses"].idxmin()).sum() >= 6


def test_the_tables_compile_and_fit_an_article(results, tmp_path):
    tables = sorted((results / "tables").glob("*.tex"))
    assert len(tables) == 5
    source = "".join(table.read_text() + rf"\ref{{tab:{table.stem}}}\clearpage" for table in tables)
    assert compiled_pages(source, tmp_path) >= 5

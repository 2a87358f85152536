import numpy as np
import pandas as pd
import pytest
from helpers import compiled_pages, read_rows

from sitesound.figures.accuracy import sweep_chart
from sitesound.figures.style import new_figure, save
from sitesound.figures.timeline import labels_over_spectrogram
from sitesound.methods import METHODS
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.formats import markdown
from sitesound.tables.latex import latex
from sitesound.tables.layout import mean_accuracies, table1
from sitesound.tables.published import beside_published


def accuracy(machine, activities=("major", "minor"), value=0.5, method="svm_only", origin="recorded"):
    columns = {"machine": machine, "method": method, "activity": activities, "accuracy": value}
    return pd.DataFrame(columns | {"origin": origin})


def test_major_and_minor_make_columns_and_other_activities_rows():
    assert table1(accuracy("m")).cells.to_dict("records")[0] == {
        "Machine": "m",
        "SVM only, major": "50.0",
        "SVM only, minor": "50.0",
    }
    assert table1(accuracy("m", ["a", "b"], [0.5, 1])).cells.to_numpy().tolist() == [
        ["m", "a", "50.0"],
        ["m", "b", "100.0"],
        ["Mean", "", "75.0"],
    ]


def test_the_best_is_bold_and_the_mean_leaves_out_the_synthetic_row():
    parts = [
        accuracy("synthetic", value=0.1, origin="synthetic"),
        accuracy("a", value=[0.5, 0.9]),
        accuracy("b", value=[0.7, 0.7]),
        accuracy("a", value=[0.6, 0.8], method="my_forest"),
        accuracy("b", value=[0.7001, 0.6], method="my_forest"),
    ]
    assert markdown(table1(pd.concat(parts)), "").splitlines()[2:] == [
        "| Machine | SVM only, major | SVM only, minor | My forest, major | My forest, minor |",
        "| --- | ---: | ---: | ---: | ---: |",
        "| synthetic | 10.0 | 10.0 |  |  |",
        "| a | 50.0 | **90.0** | **60.0** | 80.0 |",
        "| b | **70.0** | **70.0** | **70.0** | 60.0 |",
        "| Mean of 2 machines | 60.0 | **80.0** | **65.0** | 70.0 |",
    ]


@pytest.mark.parametrize("activities", [("major", "minor"), ("digging a trench", "slewing_to_the_truck")])
def test_many_methods_and_long_names_still_fit_the_page(tmp_path, activities):
    methods = [*METHODS, "random_forest", "gradient_boosting"]
    machines = [f"Komatsu PC200 excavator on the north site {number}" for number in range(30)]
    table = table1(
        pd.concat(accuracy(name, activities, 1.0, method) for name in machines for method in methods)
    )
    source = latex(table, "Caption", "tab:t")
    assert source.count(r"\textbf{100.0}") == table.bold.sum() > 400
    assert compiled_pages(source + r"\clearpage", tmp_path) > 1


def test_the_mean_is_over_activities_and_then_machines():
    assert (
        mean_accuracies(pd.concat([accuracy("a", list("wxyz"), 1.0), accuracy("b", value=0.0)]))["svm_only"]
        == 0.5
    )


def test_quoted_figures_stand_only_beside_the_papers_machines():
    both = beside_published(pd.concat([accuracy("cat 320e"), accuracy("simulated dozer")]))
    assert table1(both, is_ours=False).cells.to_numpy().tolist() == [
        ["cat 320e (this run)", "50.0", "50.0"],
        ["CAT320E (quoted from the paper)", "64.7", "36.9"],
    ]


def test_names_stay_text_in_latex_and_markdown():
    table = table1(accuracy(r"\input{x} 5% a_b <b>|"))
    source = latex(table, "", "t")
    assert (
        r"\textbackslash{}input\{x\} 5\% a\_\allowbreak{}b \textless{}b\textgreater{}\textbar{} &" in source
    )
    assert r"| \\input{x} 5% a_b \<b\>\| |" in markdown(table, "")


def test_names_stay_text_in_spreadsheets_and_come_back_whole(tmp_path):
    names = ["=1+1", "@x", "-a", "-1", "NA", "007", "'=x", "it's"]
    write_frame(tmp_path / "t.csv", pd.DataFrame({"label": names, "value": -0.5}))
    assert [row["label"] for row in read_rows(tmp_path / "t.csv")][:5] == ["'=1+1", "'@x", "'-a", "-1", "NA"]
    assert read_frame(tmp_path / "t.csv").to_dict("list") == {"label": names, "value": [-0.5] * 8}


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_compiles_with_any_name(tmp_path, engine):
    codes = [*range(32, 0x250), *range(0x370, 0x460), *range(0x1E00, 0x1F00), *range(0x2010, 0x2030)]
    letters = "".join(map(chr, codes)) + "掘削🚜→™€"
    names = [letters[first : first + 12] for first in range(0, len(letters), 12)]
    source = latex(table1(pd.concat(map(accuracy, names))), "Koparka ładująca", "t")
    assert compiled_pages(source.replace(r"\end{table*}", r"\end{table*}\clearpage"), tmp_path, engine)


def test_latex_spells_out_what_it_can_and_names_the_rest(caplog):
    source = latex(table1(accuracy("éΩλ")), "", "t")
    assert r"\'{e}$\Omega$$\lambda$ &" in source and not caplog.text
    assert r"\sitesoundchar{6398} &" in latex(table1(accuracy("掘")), "", "t")
    assert "LaTeX tables show 掘 as codes" in caplog.text


def titled(title):
    figure = new_figure(title, 2, 1)
    figure.subplots().set_axis_off()
    return figure


def test_a_figure_names_the_characters_that_its_font_lacks(tmp_path, caplog):
    save(titled("ładująca Ω"), [tmp_path / "a.png"])
    assert not caplog.text
    save(titled("掘削 1"), [tmp_path / "b.png", tmp_path / "b.pdf"])
    assert caplog.text.count("figures show boxes for 削 掘,") == 1


def test_only_the_png_has_a_title(tmp_path):
    def made(title, suffix):
        save(titled(title), [tmp_path / f"f.{suffix}"])
        return (tmp_path / f"f.{suffix}").read_bytes()

    assert made("One", "png") != made("Two", "png")
    assert b"/FontFile" not in made("One", "pdf")


@pytest.mark.parametrize(("values", "scale"), [([0.02, 0.7, 0.05], "log"), ([0, 0.1, 1], "linear")])
def test_a_sweeps_values_lie_to_scale(values, scale):
    sweep = pd.DataFrame({"setting": "noise", "value": values, "method": "knn", "accuracy": 0.5})
    (axes,) = sweep_chart("", sweep, {"noise": "Noise"}).axes
    assert axes.get_xscale() == scale and list(axes.lines[0].get_xdata()) == sorted(values)


def test_a_timeline_has_a_colour_bar_and_no_sliver_amid_training():
    windows = pd.DataFrame({"start": range(4), "end": range(1, 5), "label": ["a", "", "b", "b"]})
    predictions = {"knn": pd.DataFrame({"window": [1, 3], "predicted": "b"})}
    strips, _, bar = labels_over_spectrogram("m", windows, predictions, np.eye(3), (8, "kHz")).axes
    is_blank = (strips.images[0].get_array()[1] == 1).all(axis=1).reshape(4, -1)
    assert is_blank.mean(axis=1).tolist() == [1, 1, 1, 0] and "dB" in bar.get_ylabel()

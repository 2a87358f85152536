import shutil
import subprocess

import pandas as pd
import pytest
from helpers import read_rows

from sitesound.figures.style import new_figure, save
from sitesound.tables.csv_io import read_frame, write_frame
from sitesound.tables.formats import latex, markdown
from sitesound.tables.layout import mean_accuracies, table1
from sitesound.tables.published import beside_published


def accuracy(machine, activities=("major", "minor"), value=0.5):
    return pd.DataFrame({"machine": machine, "method": "svm_only", "activity": activities, "accuracy": value})


def test_major_and_minor_make_columns_and_other_activities_rows():
    assert table1(accuracy("m")).to_dict("records") == [
        {"Machine": "m", "SVM only, major": "50.0", "SVM only, minor": "50.0"}
    ]
    assert table1(accuracy("m", ["a", "b"])).to_numpy().tolist() == [["m", "a", "50.0"], ["m", "b", "50.0"]]


def test_the_mean_is_over_activities_and_then_machines():
    assert (
        mean_accuracies(pd.concat([accuracy("a", list("wxyz"), 1.0), accuracy("b", value=0.0)]))["svm_only"]
        == 0.5
    )


def test_quoted_figures_stand_only_beside_the_papers_machines():
    table = table1(beside_published(pd.concat([accuracy("cat 320e"), accuracy("simulated dozer")])))
    assert table.to_numpy().tolist() == [
        ["cat 320e (this run)", "50.0", "50.0"],
        ["CAT320E (quoted from the paper)", "64.7", "36.9"],
    ]


def test_names_stay_text_in_latex_and_markdown():
    table = table1(accuracy(r"\input{x} 5% a_b <b>|"))
    assert r"\textbackslash{}input\{x\} 5\% a\_b \textless{}b\textgreater{}\textbar{} &" in latex(table, "")
    assert r"| \\input{x} 5% a_b \<b\>\| |" in markdown(table, "")


def test_names_stay_text_in_spreadsheets_and_come_back_whole(tmp_path):
    names = ["=1+1", "@x", "-a", "-1", "NA", "007", "'=x", "it's"]
    write_frame(tmp_path / "t.csv", pd.DataFrame({"label": names, "value": -0.5}))
    assert [row["label"] for row in read_rows(tmp_path / "t.csv")][:5] == ["'=1+1", "'@x", "'-a", "-1", "NA"]
    assert read_frame(tmp_path / "t.csv").to_dict("list") == {"label": names, "value": [-0.5] * 8}


@pytest.mark.parametrize("engine", ["pdflatex", "xelatex"])
def test_latex_compiles_with_any_name(tmp_path, engine):
    if not shutil.which(engine):
        pytest.skip(f"{engine} is not installed")
    codes = [*range(32, 0x250), *range(0x370, 0x460), *range(0x1E00, 0x1F00), *range(0x2010, 0x2030)]
    letters = "".join(map(chr, codes)) + "掘削🚜→™€"
    names = [letters[first : first + 40] for first in range(0, len(letters), 40)]
    source = latex(table1(pd.concat(map(accuracy, names))), "Koparka ładująca")
    document = rf"\documentclass{{article}}\begin{{document}}{source}\end{{document}}"
    (tmp_path / "t.tex").write_text(document, encoding="utf-8")
    done = subprocess.run([engine, "-halt-on-error", "t.tex"], cwd=tmp_path, input=b"", capture_output=True)
    assert done.returncode == 0, done.stdout[-2000:]
    assert b"Missing character" not in (tmp_path / "t.log").read_bytes()


def test_latex_spells_out_what_it_can_and_names_the_rest(caplog):
    source = latex(table1(accuracy("éΩλ")), "")
    assert r"\'{e}$\Omega$$\lambda$ &" in source and not caplog.text
    assert r"\sitesoundchar{6398} &" in latex(table1(accuracy("掘")), "")
    assert "LaTeX tables show 掘 as codes" in caplog.text


def test_a_figure_names_the_characters_that_its_font_lacks(tmp_path, caplog):
    save(new_figure("ładująca Ω", 2, 1), [tmp_path / "a.png"])
    assert not caplog.text
    save(new_figure("掘削 1", 2, 1), [tmp_path / "b.png", tmp_path / "b.pdf"])
    assert caplog.text.count("figures show boxes for 削 掘,") == 1

import subprocess
import sys

import pytest
import yaml
from snakemake.cli import parse_config

from sitesound.config import as_typed, default_settings, load_settings
from sitesound.errors import InputError
from sitesound.settings import Settings, merged


def test_the_defaults_have_their_types_and_cover_every_setting():
    assert load_settings(default_settings()) == default_settings()
    assert list(default_settings()) == list(Settings.__annotations__)


def test_the_config_imports_neither_the_simulator_nor_numpy():
    code = "import sys, sitesound.config; print(*sys.modules)"
    imported = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "sitesound.settings" in imported
    assert not {"sitesound.generate", "sitesound.activity", "numpy"} & set(imported)


def test_every_fault_is_named_at_once():
    with pytest.raises(InputError) as raised:
        load_settings(
            {"folds": True, "seeds": [1, 1], "roles": {"idling": ["a"]}, "apply": {"a": {"audio": "x"}}}
        )
    assert str(raised.value).splitlines() == [
        "config: apply.a.model: is missing",
        "config: seeds: [1, 1] repeats a value",
        "config: folds: 'True' is not a number",
        "config: roles.idling: 'idling' is not one of working, idle, stopped",
    ]


def test_off_and_no_are_names_or_switches_as_the_setting_needs(tmp_path):
    (file := tmp_path / "c.yaml").write_text("denoise: off\nactivities: {off: [no], 007: [x]}\nkmeans:\n")
    parsed = merged(load_settings(), yaml.safe_load(file.read_text()))
    for settings in (load_settings(file), load_settings(as_typed(parsed, [file], []))):
        assert settings["denoise"] is False and settings["kmeans"]["clusters"] == 8
        assert settings["activities"] == {"off": ["no"], "007": ["x"]}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kmeans": {"cluster": 6}}, "unknown key 'kmeans.cluster'; did you mean 'clusters'?"),
        ({"recording": "a.csv"}, "unknown key 'recording'; did you mean 'recordings'?"),
        ({"kmeans": {"clusters": 1}}, "kmeans.clusters: 1 is less than the minimum of 2"),
        ({"methods": ["svm"]}, "'svm' is not one of"),
        ({"window_s": "1,5"}, "window_s: '1,5' is not a number"),
        ({"window_s": float("nan")}, "window_s: 'nan'"),
        ({"svd": {"rank": 600}}, "svd.rank: 600"),
        ({"stft": {"hop_samples": 2048}}, "hop_samples <= window_samples"),
        ({"svm": {"log2_range": [3, 1]}}, "svm.log2_range"),
        ({"simulation": {"machines": ["crane"]}}, "'crane' is not one of"),
        ({"activities": {"major": ["Dig"], "minor": ["dig"]}}, "under both 'major' and 'minor'"),
    ],
)
def test_a_bad_setting_is_named(changes, message):
    with pytest.raises(InputError) as raised:
        load_settings(changes)
    assert message in str(raised.value)


def test_values_from_the_command_line_get_their_types():
    settings = load_settings({"seeds": ["3"], "svd": {"rank": "4"}, "results": 2027, "methods": "svm_only"})
    assert [settings[key] for key in ("seeds", "svd", "results", "methods")] == [
        [3],
        {"rank": 4},
        "2027",
        ["svm_only"],
    ]


def test_a_repeated_key_is_named(tmp_path):
    (tmp_path / "c.yaml").write_text("kmeans: {clusters: 6}\nkmeans: {restarts: 2}\n")
    with pytest.raises(InputError, match="line 2: the key 'kmeans' is given twice"):
        load_settings(tmp_path / "c.yaml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "seeds: [1]\nresults: 2020-13-45",
            "c.yaml, line 2: '2020-13-45' is not a valid timestamp; put quotes",
        ),
        ("activities: {a: [2020-01-01 25:00:00]}", "line 1: '2020-01-01 25:00:00' is not a valid timestamp"),
        ("folds: 0x_", "line 1: '0x_' is not a valid int"),
        ("denoise: !!bool maybe", "line 1: 'maybe' is not a valid bool"),
        ("seeds: " + "[" * 2000 + "]" * 2000, "nested too deeply"),
    ],
    ids=["date", "time", "number", "tag", "nesting"],
)
def test_a_value_that_yaml_cannot_build_is_named(tmp_path, text, message):
    (tmp_path / "c.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        load_settings(tmp_path / "c.yaml")


@pytest.mark.parametrize("name", ["2024_06_01", "2024-06-01", "007", "1.50", "1e3", "0x10", "12:30"])
def test_a_name_that_looks_like_a_number_stays_as_it_was_typed(tmp_path, name):
    (file := tmp_path / "c.yaml").write_text(f"results: {name}\nactivities: {{a: [{name}]}}\nwindow_s: 0.50")
    settings = load_settings(file)
    assert [settings["results"], settings["activities"], settings["window_s"]] == [name, {"a": [name]}, 0.5]
    arguments = [f"results={name}", "train_s=010", "kmeans={clusters: 6}"]
    typed = load_settings(as_typed(merged(load_settings(), parse_config(arguments)), [], arguments))
    assert [typed["results"], typed["train_s"], typed["kmeans"]] == [name, 10, {"clusters": 6, "restarts": 4}]


def test_an_empty_heading_clears_an_earlier_files_mapping(tmp_path):
    files = [tmp_path / "first.yaml", tmp_path / "second.yaml"]
    files[0].write_text("activities: {major: [dig]}")
    files[1].write_text("activities:\nidle_rates: {machines: {digger: }}")
    settings = load_settings(as_typed(load_settings(), files, []))
    assert settings["activities"] == {} and settings["idle_rates"] == {"machines": {"digger": {}}}

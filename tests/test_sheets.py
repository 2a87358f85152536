import re
import shutil
import unicodedata

import numpy as np
import openpyxl
import pytest
import soundfile as sf
from helpers import RATE, command, tone, write_recording, write_rows, write_site

from sitesound.config import load_settings
from sitesound.errors import InputError
from sitesound.inputs.check import checked_machine, open_machine
from sitesound.inputs.sheet import Recording, read_sheet


def sheet(folder, text):
    (folder / "sheet.csv").write_text(text)
    return folder / "sheet.csv"


def test_a_typed_sheet_gives_the_clean_rows(tmp_path):
    (tmp_path / "Día 1").mkdir()
    (tmp_path / "Día 1" / "A.WAV").touch()
    typed = unicodedata.normalize("NFD", "día 1\\a.wav")
    text = (
        "Recordings of March\n\nMachine;Audio;Labels;Label;Split;Offset (s);Channel;Fold;Notes\n"
        f"Digger;{typed};a.csv;;TRAIN;-1,5;2;1.0;windy\n;;;\n digger ;b.wav;;NA;Test\nTotal;2\n"
    )
    assert read_sheet(sheet(tmp_path, text)).recordings == [
        Recording("Digger", tmp_path / "Día 1" / "A.WAV", tmp_path / "a.csv", "", "train", "1", -1.5, 2),
        Recording("Digger", tmp_path / "b.wav", None, "NA", "test"),
    ]


def test_rows_of_one_sitting_share_a_take(tmp_path):
    text = "audio,label,Take\na.wav,x,Monday\nb.wav,y,monday \nc.wav,x,2.0\nd.wav,y,\n"
    assert [row.take for row in read_sheet(sheet(tmp_path, text)).recordings] == ["monday", "monday", "2", ""]
    assert read_sheet(sheet(tmp_path, "audio,label,make\na.wav,x,CAT\n")).recordings[0].take == ""


def test_a_workbook_with_no_machine_column_is_one_machine(tmp_path):
    book = openpyxl.Workbook()
    for row in (["audio", "label", "fold"], ["a.wav", 7, 1]):
        book.active.append(row)
    book.save(tmp_path / "crane.xlsx")
    assert read_sheet(tmp_path / "crane.xlsx").recordings == [
        Recording("crane", tmp_path / "a.wav", label="7", fold="1")
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("audio,label,spilt\na.wav,x,test\n", "row 1: rename 'spilt'; is it 'split'?"),
        ("audio,label,split\na.wav,x,dev\n", "row 2: the split is 'dev'"),
        ("audio,label\na.wav,a.csv\n", "row 2: 'a.csv' is a file"),
        ("audio,label\na.wav,x\nb.wav,\n", "row 3: give either"),
        ("machine,audio,label\nm,a.wav,x\n,b.wav,y\n", "row 3: the machine is missing"),
        ("audio,label,channel\na.wav,x,0\n", "row 2: the channel is '0'; channels count from 1"),
        ("sound,what\na.wav,x\n", "found no header among the columns 'sound', 'what'"),
        ("audio,label\na.wav,#N/A\n", "row 2: '#N/A' is not a row's label"),
        (f"audio,label\n{'a' * 300}.wav,x\n", "row 2: the path 'aaa"),
        (f"audio,labels\na.wav,{'a/' * 3000}b.csv\n", "row 2: the path 'a/a/"),
        (f"audio,label,offset\na.wav,x,{'9' * 400}:00\n", "is not a time"),
    ],
    ids=lambda value: value[-40:],
)
def test_an_ambiguous_sheet_gets_its_row_and_cause(tmp_path, text, message):
    with pytest.raises(InputError) as raised:
        read_sheet(sheet(tmp_path, text))
    assert message in str(raised.value)


def test_a_row_that_names_no_audio_is_noted(tmp_path, caplog):
    assert len(read_sheet(sheet(tmp_path, "audio,label\na.wav,x\nZOOM0002\n")).recordings) == 1
    assert "row 3: left out (no audio file" in caplog.text


def test_merged_cells_and_formulas_in_a_sheet(tmp_path):
    book = openpyxl.Workbook()
    for row in (["audio", "label", "split", "offset"], ["a.wav", "x", "test", 5], ["b.wav", "y"]):
        book.active.append(row)
    book.active.merge_cells("C2:C3")
    book.active.merge_cells("D2:D3")
    book.save(tmp_path / "s.xlsx")
    assert [(row.split, row.offset_s) for row in read_sheet(tmp_path / "s.xlsx").recordings] == [
        ("test", 5)
    ] * 2
    book.active.append(["c.wav", "x", None, "=2+3"])
    book.save(tmp_path / "s.xlsx")
    with pytest.raises(InputError, match="row 4: the row's offset is a formula with no stored value"):
        read_sheet(tmp_path / "s.xlsx")


def test_labels_are_offset_and_cut_to_the_audio(tmp_path):
    write_recording(tmp_path, "a")
    write_rows(
        tmp_path / "a.csv", ["start", "end", "label"], [(0, 10, "dig"), (40, 60, "swing"), (70, 80, "dig")]
    )
    machine = open_machine(
        read_sheet(sheet(tmp_path, "audio,labels,offset\na.wav,a.csv,-2\n")).recordings, load_settings()
    )
    assert machine.takes[0].intervals == [(0, 8, "dig"), (38, 48, "swing")]
    assert "the labels end at 78 s and the audio at 48 s" in machine.notes[0]


def test_check_gives_the_seconds_of_each_activity(tmp_path):
    path = write_site(tmp_path)
    write_rows(tmp_path / "take0.csv", ["start", "end", "label"], [(0, 20, "dig"), (17, 40.5, "swing")])
    result = command("check", path)
    assert result.exit_code == 0
    assert [line.split(maxsplit=2)[::2] for line in result.stdout.splitlines()[1:5]] == [
        ["17.0", "dig (17 whole windows)"],
        ["20.5", "swing (20 whole windows)"],
        ["7.5", "unlabelled, left out"],
        ["3.0", "under two different labels, left out"],
    ]


def test_check_gives_every_problem_at_once(tmp_path):
    write_site(tmp_path)
    shutil.copy(tmp_path / "take0.wav", tmp_path / "copy.wav")
    write_rows(tmp_path / "ms.csv", ["start", "end", "label"], [(0, 8000, "dig"), (8000, 48000, "swing")])
    rows = [
        "a,gone.wav,gone.csv,",
        "b,take0.wav,take0.csv,train",
        "b,copy.wav,take0.csv,test",
        "c,take0.wav,ms.csv,",
    ]
    rows += [
        "d,take0.wav,take0.csv,maybe",
        "e,take0.wav,take0.csv,train",
        "f,take0.wav,take0.csv,",
        "f,take0.wav,take0.csv,",
    ]
    result = command("check", sheet(tmp_path, "\n".join(["machine,audio,labels,split", *rows])))
    assert result.exit_code == 1
    for message in (
        "gone.wav: no such file",
        "gone.csv: no such file",
        "copy.wav: the same audio is listed under both train and test",
        "check the times' unit",
        "row 6: the split is 'maybe'",
    ):
        assert message in result.stderr
    assert "machine 'e': has no labelled window in rows marked test" in result.stdout
    assert "take0.wav: the same audio is listed twice" in result.stdout


@pytest.mark.parametrize(
    ("rows", "fault"),
    [
        ("a.wav,a.csv,train,", "has no labelled window in rows marked test"),
        ("a.wav,a.csv,train,\nb.wav,b.csv,,", "only some rows have a split"),
        ("a.wav,a.csv,,1\na.wav,a.csv,,2", "listed twice (on different channels)"),
        ("a.wav,a.csv,train,1\na.wav,a.csv,test,2", "both train and test (on different channels)"),
    ],
)
def test_check_accepts_what_train_accepts_and_notes_what_the_workflow_refuses(tmp_path, rows, fault):
    write_recording(tmp_path, "a")
    write_recording(tmp_path, "b", seed=1)
    samples, _ = sf.read(tmp_path / "a.wav")
    sf.write(tmp_path / "a.wav", np.column_stack([samples, samples / 2]), RATE)
    path = sheet(tmp_path, "audio,labels,split,channel\n" + rows)
    result = command("check", path)
    assert result.exit_code == 0
    assert "note: the workflow would refuse this" in result.stdout and fault in result.stdout
    recordings = read_sheet(path).recordings
    assert checked_machine(recordings, load_settings(), "train").takes
    with pytest.raises(InputError, match=re.escape(fault)):
        checked_machine(recordings, load_settings(), "workflow")


def test_a_folder_of_classes_serves_as_a_sheet_even_with_very_short_clips(tmp_path):
    for name, hz in [("Knock/a.WAV", 100), ("Knock/b.wav", 200), ("ring/a.flac", 900), ("ring/b.flac", 0)]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        sf.write(tmp_path / name, tone(hz, 0.05), RATE)
    (tmp_path / "Knock/._a.WAV").write_bytes(b"resource fork")
    assert "Knock (2 whole windows)" in command("check", tmp_path).stdout
    (tmp_path / "empty").mkdir()
    assert "empty: this class folder is empty" in command("check", tmp_path).stderr

"""Other programs' label tables, and tables that cover several recordings."""

import pytest
from helpers import command, write_recording

from sitesound.config import load_settings
from sitesound.errors import InputError
from sitesound.inputs import labels as label_files
from sitesound.inputs.check import open_machine
from sitesound.inputs.labels import read_labels
from sitesound.inputs.sheet import read_sheet

TWO = [(1, 8.25, "digging"), (8.25, 12.5, "swinging")]
RAVEN = "Selection|View|Channel|Begin Time (s)|End Time (s)"
AUDITION = "Name|Start|Duration|Time Format|Type|Description"
BORIS = "Observation id|Description|Time offset (s)|Subject|Behavior|Behavioral category|Start (s)|Stop (s)"
# A header, and a template for each row. A bar stands for a tab.
EXPORTS = {
    "elan": ("", "work||{start_clock}|{start}|{end_clock}|{end}|{length_clock}|{length}|{label}"),
    "elan, clocks only": ("", "work|Ann|{start_clock}|{end_clock}|{label}"),
    "elan, seconds only": ("", "work||{start}|{end}|{length}|{label}"),
    "elan, no participant": ("", "work|{start_clock}|{start_ms}|{end_clock}|{end_ms}|{label}"),
    "elan, with its file": ("", "work||{start_clock}|{end_clock}|{length_clock}|{label}|a.eaf|C:/a.eaf"),
    "elan, a column a tier": (
        "Begin Time - hh:mm:ss.ms|Begin Time - ss.msec|End Time - hh:mm:ss.ms|End Time - ss.msec|work|File",
        "{start_clock}|{start}|{end_clock}|{end}|{label}|a.eaf",
    ),
    "elan, seconds": ("Begin Time - ss.msec|End Time - ss.msec|default", "{start}|{end}|{label}"),
    "elan, milliseconds": ("Begin Time - msec|Duration - msec|default", "{start_ms}|{length_ms}|{label}"),
    "boris": (BORIS + "|Media file name", "day1|pit|0.000|cat|{label}|work|{start}|{end}|a.mp4"),
    "audition": (AUDITION, "{label}|{start_clock}|{length_clock}|decimal|Cue|wet"),
    "raven": (RAVEN + "|type|Species", "1|Spectrogram 1|1|{start}|{end}|far|{label}"),
    "raven, a later file": (
        RAVEN + "|Begin File|End File|File Offset (s)|Annotation",
        "1|Spectrogram 1|1|{start_later}|{end_later}|b.wav|b.wav|{start}|{label}",
    ),
    "birdnet": ("Start (s)|End (s)|Scientific name|Common name|File", "{start}|{end}|x|{label}|a.wav"),
    "dcase": ("filename|scene_label|onset|offset|event_label", "a.wav|site|{start}|{end}|{label}"),
    "dcase, four columns": ("", "a.wav|{start}|{end}|{label}"),
    "dcase, seven columns": ("", "audio/a.wav|site|{start}|{end}|{label}|mixture|a001"),
    "praat": ("tmin|tier|text|tmax", "{start}|work|{label}|{end}"),
}


def table(folder, *lines, name="labels.txt"):
    (folder / name).write_text("\n".join(lines).replace("|", "\t"), encoding="utf-8")
    return folder / name


def fields(start, end, label):
    spellings = {"label": label}
    for name, seconds in {"start": start, "end": end, "length": end - start}.items():
        spellings[name] = float(seconds)
        spellings[f"{name}_clock"] = f"00:00:{seconds:06.3f}"
        spellings[f"{name}_ms"] = round(seconds * 1000)
        spellings[f"{name}_later"] = seconds + 600
    return spellings


@pytest.mark.parametrize("export", EXPORTS)
def test_each_export_gives_its_intervals(tmp_path, export):
    header, template = EXPORTS[export]
    labels = read_labels(table(tmp_path, header, *(template.format(**fields(*row)) for row in TWO)))
    assert labels.intervals == TWO and not labels.notes


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([AUDITION, "dig|44100|88200|44100 Hz|Cue"], "row 2: the time format is '44100 Hz'"),
        ([BORIS, "d||0|cat|dig||0|5", "d||0|truck|drive||5|9"], "row 3: mixes the tiers or subjects"),
        ([BORIS, "d||30.0|cat|dig||30|35"], "row 2: the observation has a time offset of 30.0 s"),
        ([BORIS, "mon||0|cat|dig||0|5", "tue||0|cat|dig||5|9"], "names several recordings (mon, tue)"),
        ([BORIS + "|Media file name", "d||0|c|x||0|5|a.mp4", "d||0|c|x||65|69|b.mp4"], "times run on"),
        (["work||0.0|5.0|5.0|dig", "weather||5.0|9.0|4.0|rain"], "'work' and 'weather'"),
        (["Begin Time - msec|End Time - msec|work|weather", "0|5|dig|rain"], "both give the label"),
        ([RAVEN + "|Begin File|Class", "1|S|1|0|5|a.wav|x", "2|S|1|65|69|b.wav|x"], "add File Offset"),
        ([RAVEN + "|File Offset (s)|Class", "1|S|1|0|5|0|x", "2|S|1|65|69|5|x"], "add Begin File"),
        ([RAVEN + "|Notes", "1|S|1|0|5|loud"], "no column is known to hold the labels"),
    ],
)
def test_an_export_that_does_not_decide_is_refused(tmp_path, lines, message):
    with pytest.raises(InputError) as raised:
        read_labels(table(tmp_path, *lines))
    assert message in str(raised.value)


def test_audacity_text_may_be_blank_and_is_never_quoted(tmp_path):
    texts = ["", '"big"', '"swing', 'a 12" bit']
    labels = read_labels(table(tmp_path, *(f"{at:f}|{at + 1:f}|{text}" for at, text in enumerate(texts))))
    assert [interval.label for interval in labels.intervals] == texts[1:]
    assert "row 1: left out (no label)" in labels.notes[0]


def test_quotation_marks_in_other_exports_swallow_no_rows(tmp_path):
    path = table(tmp_path, RAVEN + "|Class", '1|S|1|0|1|"dig', "2|S|1|1|2|x", '3|S|1|2|3|bit 12"')
    assert [interval.label for interval in read_labels(path).intervals] == ['"dig', "x", 'bit 12"']


def test_a_label_between_spaces_may_have_several_words(tmp_path):
    path = table(tmp_path, "0 1.5 moving load", "2 3 Act 1")
    assert read_labels(path).intervals == [(0, 1.5, "moving load"), (2, 3, "Act 1")]


def opened(folder, *rows):
    for row in rows:
        audio = folder / row.partition("|")[0]
        audio.parent.mkdir(exist_ok=True)
        write_recording(audio.parent, audio.stem, [(0, 6, "dig")])
    sheet = table(folder, "audio|labels|label", *rows, name="sheet.tsv")
    return open_machine(read_sheet(sheet).recordings, load_settings())


@pytest.mark.parametrize(
    ("first", "second"),
    [("mon/a.wav", "tue/a.wav"), ("D:\\site\\Mon\\A.WAV", "D:\\site\\Tue\\A.WAV"), ("mon/a", "./tue/a.flac")],
)
def test_each_row_of_a_sheet_gets_its_own_intervals_from_one_reading(tmp_path, monkeypatch, first, second):
    path = table(tmp_path, "file|start|end|label", f"{first}|0|2|dig", f"{second}|1|3|swing", "quiet.wav")
    readings = []
    read_table = label_files.read_table

    def counted(path, *recognisers, **options):
        readings.append(path)
        return read_table(path, *recognisers, **options)

    monkeypatch.setattr(label_files, "read_table", counted)
    machine = opened(tmp_path, "mon/a.wav|labels.txt", "tue/a.wav|labels.txt", "quiet.wav|labels.txt")
    assert [take.intervals for take in machine.takes] == [[(0, 2, "dig")], [(1, 3, "swing")], []]
    assert not machine.problems and readings == [path]
    assert command("labels", path, "--recording", "tue/a.wav").stdout.split()[1:] == ["1,3,swing"]


@pytest.mark.parametrize(
    ("names", "audio", "message"),
    [
        (["a.wav", "b.wav"], ["c.wav"], "c.wav, only for a.wav, b.wav"),
        (["a.wav"], ["c.wav"], "c.wav, only for a.wav"),
        (["x/a.wav", "y/a.wav"], ["a.wav"], "could be any of x/a.wav, y/a.wav"),
        (["a.wav", "b.wav"], ["mon/a.wav", "tue/a.wav"], "its rows for 'a.wav' would go to each of"),
        (["a"], ["a.wav", "b.wav"], "its rows for 'a' would go to each of"),
    ],
)
def test_no_recording_gets_the_rows_of_another(tmp_path, names, audio, message):
    table(tmp_path, "file|start|end|label", *(f"{name}|0|2|dig" for name in names))
    assert message in opened(tmp_path, *(f"{name}|labels.txt" for name in audio)).problems[0]


def test_labels_made_on_one_video_serve_any_audio(tmp_path):
    table(tmp_path, "video|start|end|label", "00034.MTS|0|2|dig")
    machine = opened(tmp_path, "near.wav|labels.txt", "far.wav|labels.txt")
    assert [take.intervals for take in machine.takes] == [[(0, 2, "dig")]] * 2 and not machine.problems


def test_times_take_their_class_from_the_sheet(tmp_path):
    table(tmp_path, "start|end", "0|3", name="dig.txt")
    table(tmp_path, "2.000000|5.000000|", name="swing.txt")
    machine = opened(tmp_path, "a.wav|dig.txt|dig", "a.wav|swing.txt|swing")
    assert [take.intervals for take in machine.takes] == [[(0, 2, "dig"), (3, 5, "swing")]]
    assert command("labels", tmp_path / "dig.txt", "--label", "dig").stdout.split()[1:] == ["0,3,dig"]
    table(tmp_path, "0|3|load")
    (problem,) = opened(tmp_path, "a.wav|labels.txt|dig").problems
    assert "row 1: has the label 'load', but the sheet's label is 'dig'" in problem


def test_an_empty_table_leaves_the_other_rows_to_train(tmp_path, caplog):
    write_recording(tmp_path, "a")
    write_recording(tmp_path, "b", seed=1)
    table(tmp_path, RAVEN)
    sheet = table(tmp_path, "audio|labels", "b.wav|labels.txt", "a.wav|a.csv", name="sheet.tsv")
    assert command("train", sheet, "--method", "knn", "-o", tmp_path / "m.model").exit_code == 0
    assert "labels.txt: has no intervals" in caplog.text


@pytest.mark.parametrize(
    "name",
    [
        *("elan_ss_msec.txt", "elan_default.txt", "boris_aggregated.tsv", "audition_markers.csv"),
        *("raven_species.txt", "raven_species_type.txt", "raven_file_offset.txt"),
        *("spaces.txt", "dcase_five_columns.txt"),
    ],
)
def test_the_collected_exports(shared_data, name):
    assert read_labels(shared_data / "cases" / name).intervals == TWO


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("kaleido.csv", "label_columns"),
        ("praat.TextGrid", "Down to Table"),
        ("no_label_column.csv", "no column is known to hold the labels"),
        ("rows_below_total.csv", "row 5"),
        ("err.xlsx", "row 3: '#N/A'"),
        ("fmt_en_us.xlsx", "hours and minutes"),
        ("damaged_xml.xlsx", "is damaged"),
    ],
)
def test_the_collected_refusals(shared_data, name, message):
    with pytest.raises(InputError, match=message):
        read_labels(shared_data / "cases" / name)

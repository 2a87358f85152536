import datetime
import unicodedata
import zipfile

import numpy as np
import openpyxl
import pytest
from helpers import command
from hypothesis import given
from hypothesis import strategies as st

from sitesound.errors import InputError
from sitesound.inputs.intervals import Interval, resolve_overlaps
from sitesound.inputs.labels import read_labels
from sitesound.inputs.times import TimeParser

CLEAN = "start,end,label\n0,12.5,dig\n12.5,83.5,swing\n"
BODY = CLEAN.partition("\n")[2]
RAVEN = "Selection\tView\tChannel\tBegin Time (s)\tEnd Time (s)\tLow Freq (Hz)\tDelta Time (s)\tAnnotation\n"
RAVEN += "1\tWaveform 1\t1\t0\t12.5\t100.0\t12.5\tdig\n1\tSpectrogram 1\t1\t0\t12.5\t100.0\t12.5\tdig\n"
RAVEN += "2\tSpectrogram 1\t1\t12.5\t83.5\t100.0\t71\tswing\n"
FORMS = {
    "clean": CLEAN,
    "no header": BODY,
    "no header, label first": "dig,0,12.5\nswing,12.5,83.5",
    "title and totals": f"Site A, day 2, crane\n\n{CLEAN}\n,,\nTotal,83.5,\nChecked on Monday\n",
    "subtotal": "Activity,Start Sec,End\ndig,0,12.5\nSubtotal,,12.5\nswing,12.5,83.5\nEnd,83.5\nRate,48\n",
    "units in the header": "Start (sec),End (sec),Activity\n" + BODY,
    "onset and offset": "onset,offset,event_label\n" + BODY,
    "milliseconds": "start_ms,end_ms,class\n0,12500,dig\n12500,83500,swing\n",
    "duration": "Activity,Start,Duration (s),Notes\ndig,0,12.5,wet\nswing,12.5,71,\n",
    "semicolons and decimal commas": "start;end;label\r\n0;12,5;dig\r\n12,500;83,5;swing\r\n",
    "decimal commas, no header": "0;12,5;dig\n12,5;83,5;swing\n",
    "quoted decimal commas": 'start,end,label\n0,"12,5",dig\n"12,5","83,5",swing\n',
    "bom": "\ufeff" + CLEAN,
    "clock times": "start,end,label\n0:00,0:12.5,dig\n0:00:12.5,1:23.5,swing\n",
    "units in cells": "start,end,label\n0 s,12.5s,dig\n12.5 sec,83500 ms,swing\n",
    "spaces": "start , end , label\n0, 12.5, dig \n12.5, 83.5, swing\n",
    "unsorted": "start,end,label\n12.5,83.5,swing\n0,12.5,dig\n",
    "zero length": CLEAN + "90,90,whistle\n",
    "overlap in a class": CLEAN + "3,5,DIG.\n20,83.5, Swing\n",
    "audacity": "0.000000\t12.500000\tdig\n\\\t100.0\t2000.0\n12.500000\t83.500000\tswing\n90.0\t90.0\t\n",
    "audacity with commas": "0,000000\t12,500000\tdig\n\\\t100,0\t2000,0\n12,500000\t83,500000\tswing\n",
    "raven": RAVEN,
    "minutes": "Start (min),End (min),label\n0,0:12.5,dig\n0:12.5,1:23.5,swing\n",
    "clock units in the header": "Start (min:sec),End (mm:ss.ms),label\n0,0:12.5,dig\n12.5,83.5,swing",
    "only spaces between cells": "0  12.5 dig\n12.5 83.5   swing\n",
    "only spaces, with a header": CLEAN.replace(",", " "),
    "a vague heading with no rival": "start,end,Description\n" + BODY,
    "full-width digits": CLEAN.replace("12.5", "\uff11\uff12\uff0e\uff15"),
    "a rule under the header": "start,end,label\n---,---,-\n" + BODY,
    "plural heading": "start,end,Activities\n" + BODY,
    "one recording": "file,start,end,label\nA.wav,0,12.5,dig\na.WAV,12.5,83.5,swing\n",
    "sums under the total": "label,start,end\ndig,0,12.5\nswing,12.5,83.5\nTotal,83.5\ndig,12.5\nswing,71\n",
    "tabs with quoted cells": '"start"\t"end"\t"label"\tnote\n0\t12.5\t"dig"\t"a\nb"\n12.5\t83.5\t"swing"\n',
}


def understood(path, *options):
    result = command("labels", path, *options)
    assert result.exit_code == 0, result.output
    return result.stdout


def text_file(folder, text, encoding="utf-8"):
    (folder / "labels.csv").write_bytes(text.encode(encoding))
    return folder / "labels.csv"


def workbook(folder, rows, number_format=None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell in (cell for row in book.active for cell in row if number_format and cell.is_date):
        cell.number_format = number_format
    book.save(folder / "labels.XLSX")
    return folder / "labels.XLSX"


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_clean_result(tmp_path, form):
    assert understood(text_file(tmp_path, FORMS[form])) == CLEAN


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["grúa", "Bagger schwenkt über", "é", "x"])
def test_accents_survive_the_encodings_that_excel_saves(tmp_path, encoding, name):
    for text in (CLEAN.replace("dig", name), CLEAN.replace("dig", name + "s")):
        assert understood(text_file(tmp_path, text, encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "name", ["Bobcat™", "dig→load", "掘", "굴착", "σκάψιμο", "Ã©", "🚜", "coding: cp1252"]
)
def test_unicode_is_never_taken_for_windows_1252(tmp_path, encoding, name):
    assert read_labels(text_file(tmp_path, f"0,1,{name}", encoding)).intervals == [(0, 1, name)]


@given(st.text(st.characters(categories=["L", "S", "M", "N"], min_codepoint=128), min_size=1, max_size=4))
def test_any_valid_utf_8_reads_as_utf_8(tmp_path_factory, name):
    path = text_file(tmp_path_factory.mktemp("t"), f"{name}x,0,1\n")
    assert read_labels(path).intervals == [(0, 1, unicodedata.normalize("NFC", name + "x"))]


def test_every_row_that_gives_no_interval_is_named(tmp_path):
    text = "Site A\nstart,end,label,note\n0,5,dig\n,,,rain\n5,5,horn\n# lunch\n6,9,dig\n"
    text += "Total,8\nChecked by,Ann\n"
    labels = read_labels(text_file(tmp_path, text))
    assert labels.intervals == [(0, 5, "dig"), (6, 9, "dig")]
    assert [note.partition("labels.csv, ")[2] for note in labels.notes] == [
        "row 1: left out (above the table)",
        "rows 4, 6, 9: left out (no start and end, so taken for a remark)",
        "row 5: left out (no length)",
        "row 8: left out (taken for totals)",
    ]


def test_the_config_names_the_columns(tmp_path):
    (tmp_path / "c.yaml").write_text(
        "label_columns: {start: offset, duration: Span, label: Work, recording: Day}"
    )
    text = "Day,OFFSET,Span,label,Work\nmon,0,12.5,x,dig\nmon,12.5,71,x,swing\ntue,0,5,x,load\n"
    assert (
        understood(text_file(tmp_path, text), "--config", tmp_path / "c.yaml", "--recording", "mon.wav")
        == CLEAN
    )


def test_a_named_column_that_a_table_lacks_is_noted(tmp_path):
    labels = read_labels(text_file(tmp_path, CLEAN), label_columns={"label": "Work"})
    assert len(labels.intervals) == 2
    assert "has no column 'Work', which label_columns names as the label" in labels.notes[0]


def test_a_workbook_with_time_cells(tmp_path):
    rows = [
        ["Excavator", 320],
        [],
        [None, "Activity", "Begin Time (s)", "End"],
        [None, "dig", datetime.time(0, 0, 0), datetime.time(0, 0, 12, 500_000)],
        [None, "swing", 12.5, datetime.timedelta(seconds=83.5)],
        [None, "TOTAL", None, 83.5],
    ]
    assert understood(workbook(tmp_path, rows, "mm:ss.0")) == CLEAN


@pytest.mark.parametrize("number_format", ["h:mm", "[$-en-US]h:mm;@", '[h]:mm" hrs"', r"h:mm\ \h\s"])
def test_minutes_and_seconds_that_excel_took_for_hours_and_minutes(tmp_path, number_format):
    path = workbook(tmp_path, [["start", "end", "label"], [0, datetime.time(1, 23), "dig"]], number_format)
    with pytest.raises(InputError, match="row 2: Excel stored '1:23' as hours and minutes"):
        read_labels(path)


def test_a_duration_of_more_than_a_day(tmp_path):
    rows = [["start", "end", "label"], [0, datetime.timedelta(hours=25, seconds=1), "dig"]]
    assert read_labels(workbook(tmp_path, rows, "[h]:mm:ss")).intervals == [(0, 90_001, "dig")]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ([5, 9, "#REF!"], "row 3: '#REF!' is not a label"),
        ([5, 9, "=C2"], "row 3: the label is a formula with no stored value"),
        (["=B2", "=A3+4", "=C2"], "row 3: the label is a formula with no stored value"),
        (["=B2"], "row 3: the time is a formula with no stored value"),
    ],
)
def test_a_failed_formula_is_an_error_only_where_it_is_used(tmp_path, row, message):
    rows = [["start", "end", "label", "rate", "sum"], [0, 5, "dig", "#DIV/0!", "=A2+B2"]]
    assert read_labels(workbook(tmp_path, rows)).intervals == [(0, 5, "dig")]
    with pytest.raises(InputError, match=message):
        read_labels(workbook(tmp_path, [*rows, row]))


def test_merged_cells_hold_for_all_their_rows_and_further_tabs_are_named(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Site A"], ["start", "end", "label"], [0, 1, "dig"], [2, 3], [4, 5, "swing"]):
        book.active.append(row)
    book.active.merge_cells("A1:C1")
    book.active.merge_cells("C3:C4")
    book.create_sheet("Tuesday").append(["start", "end", "label"])
    book.save(tmp_path / "a.xlsx")
    labels = read_labels(tmp_path / "a.xlsx")
    assert labels.intervals == [(0, 1, "dig"), (2, 3, "dig"), (4, 5, "swing")]
    assert "not that on the tab 'Tuesday'" in labels.notes[-1]


@pytest.mark.parametrize(
    "damage", [(b"baseColWidth", b"baseXolWidth"), (b'r="B1"', b'r="1"'), (b"</row>", b"")]
)
def test_a_damaged_worksheet_gets_a_message(tmp_path, damage):
    with (
        zipfile.ZipFile(workbook(tmp_path, [[0, 1, "a"]])) as whole,
        zipfile.ZipFile(tmp_path / "damaged.xlsx", "w") as damaged,
    ):
        for name in whole.namelist():
            damaged.writestr(name, whole.read(name).replace(*damage))
    with pytest.raises(InputError, match="is damaged"):
        read_labels(tmp_path / "damaged.xlsx")


def test_numeric_labels_and_words_for_nothing_are_labels(tmp_path):
    rows = [["start", "end", "label"], [0, 1, 1], [1, 2, 2.0], [2, 3, "NA"], [3, 4, "None"], [4, 5, 0]]
    expected = "start,end,label\n0,1,1\n1,2,2\n2,3,NA\n3,4,None\n4,5,0\n"
    assert understood(workbook(tmp_path, rows)) == expected
    assert understood(text_file(tmp_path, expected.partition("\n")[2])) == expected


def test_time_under_two_classes_is_left_out_and_counted(tmp_path, caplog):
    assert (
        understood(text_file(tmp_path, "0,10,a\n4,6,b\n9,12,b\n"))
        == "start,end,label\n0,4,a\n6,9,a\n10,12,b\n"
    )
    assert "3 s carry two different labels" in caplog.text


def test_the_config_maps_activities_onto_classes(tmp_path):
    (tmp_path / "c.yaml").write_text("activities: {major: [Dig, 1]}")
    path = text_file(tmp_path, "0,1,dig\n1,2,1\n2,3,MAJOR\n3,4,idle\n")
    assert understood(path, "--config", tmp_path / "c.yaml").split()[1:] == [
        "0,1,major",
        "1,2,major",
        "2,3,major",
        "3,4,idle",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "90,85,dig\n", "row 4: runs from 90 s to 85 s"),
        (CLEAN + "9o,95,dig\n", "row 4: '9o' is not a time"),
        (CLEAN + "#DIV/0!,95,dig\n", "row 4: '#DIV/0!' is not a time"),
        (CLEAN + "90,,dig\n", "row 4: the end is missing"),
        (CLEAN + "90,95,\n", "row 4: the label is missing"),
        (CLEAN + "90,5,95,5,dig\n", "row 4: more cells than columns"),
        (CLEAN + '90,"1,234",dig\n', "row 4: '1,234' may mean 1234 or 1.234"),
        ("start;end;label\n0,5;1.234;dig\n", "row 2: '1.234' may mean"),
        (CLEAN + '90,95,"dig\n95,99,swing\n', "row 4: a quotation mark is never closed"),
        (CLEAN + "1:75,200,dig\n", "row 4: '1:75' is not a time"),
        ("O,5,dig\n5,9,swing\n", "row 1: neither an interval nor known headings"),
        ("1,0.5,3.5\n", "row 1: the columns are unclear"),
        ("start,begin,end,label\n0,1,2,a\n", "'start' and 'begin' both give the start"),
        ("start (samples),end (samples),label\n0,44100,a\n", "row 1"),
        ("file,onset,offset,label\na.wav,0,1,x\nb.wav,0,1,y\n", "names several recordings"),
        (CLEAN + "Subtotal,,\n83.5,,dig\n90,95,swing\n", "row 5: the end is missing"),
        (CLEAN + "Total,,\n90,,dig\n", "row 5: the end is missing"),
        (CLEAN + "Total,,\n90,9S5,load\n", "row 5: '9S5' is not a time"),
        (CLEAN + "90,95,#N/A\n", "row 4: '#N/A' is not a label"),
        (CLEAN + "90,95,#BEZUG!\n", "row 4: '#BEZUG!' is not a label"),
        (CLEAN + f"90,{'9' * 400},dig\n", "is not a time"),
        (CLEAN + f"90,{'9' * 400}:00,dig\n", "is not a time"),
        (CLEAN + f"90,{'9' * 5000}:00:00,dig\n", "is not a time"),
        ("90,95,dig\n" + CLEAN, "row 1: has times, but stands above the header"),
        ("Start (m),End (m),label\n0,2,a\n", "the unit of 'Start (m)' is unclear"),
        ("Start (min),End,label\n0,2,a\n", "the unit of 'End' is unclear"),
        ("Start (mm.ss),End (mm.ss),label\n0.00,1.30,a\n", "row 2: '1.30' has no colon"),
        ("start,end,Operator\n0,1,Ann\n", "The columns are 'start', 'end', 'Operator'"),
        ("start,end,Work,Description\n0,1,dig,wet\n", "no column is known to hold the labels"),
        ("start,end,source_file\n0,1,/data/a.wav\n", "no column is known to hold the labels"),
        ("In,Out,Remark\n0,1,dig\n", "The columns are 'In', 'Out', 'Remark'"),
        ("start,end,label,where\n0,1,x,a.wav\n0,1,y,b.WAV\n", "names several recordings (a.wav, b.WAV)"),
        ("start,end,label,recording_id\n0,1,x,mon\n0,1,y,tue\n", "names several recordings (mon, tue)"),
        ("file,start,end,label\na,0,1,x\n,1,2,x\nb,0,1,y\n", "row 3: the recording is missing"),
        ("0 5 dig 0.93\n", "row 1: the columns are unclear"),
        ("0 5 dig\n5 9 swing 0.93\n", "row 2: more cells than columns"),
        ("\\\t100\t200\n", "found no labels"),
        ("", "found no labels, because the file is empty"),
    ],
    ids=lambda value: value[-40:],
)
def test_an_ambiguous_file_gets_its_row_and_cause(tmp_path, text, message):
    result = command("labels", text_file(tmp_path, text))
    assert result.exit_code == 1 and "labels.csv" in result.stderr and message in result.stderr
    assert not result.stdout


def test_the_row_limit_counts_neither_titles_nor_the_header(tmp_path):
    text = "Site A\n\nstart,end,label\n" + "0,1,a\n" * 200_000
    assert len(read_labels(text_file(tmp_path, text)).intervals) == 200_000


def test_tables_past_the_limits_are_refused(tmp_path):
    with pytest.raises(InputError, match="limit of 200,000 rows"):
        read_labels(text_file(tmp_path, "0,1,a\n" * 200_001))
    path = workbook(tmp_path, [[0, 1, "a"]])
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(101_000_000))
    with pytest.raises(InputError, match="the limit for a table is 100 MB"):
        read_labels(path)


@pytest.mark.parametrize(
    ("machine", "count", "end", "major_s"),
    [
        ("CAT 259D", 18, 87, 42),
        ("CAT 305.5E2", 23, 74, 51),
        ("CAT 308E", 37, 121, 40),
        ("CAT 938M", 18, 114, 77),
        ("Concrete Truck", 15, 128, 91),
        ("Crawler Dozer 850K", 9, 133, 92),
        ("Jackhammer", 48, 156, 81),
        ("SkyJack SJ6826 RT", 24, 142, 71),
        ("Vibrator", 6, 114, 107),
        ("XTREME xrm 842 lift", 16, 116, 107),
    ],
)
def test_the_utah_workbooks_agree_with_their_own_totals(shared_data, machine, count, end, major_s):
    (path,) = (shared_data / "utah-labels" / machine).glob("*.xlsx")
    named = read_labels(path).intervals
    assert (len(named), max(interval.end for interval in named)) == (count, end)
    flagged = read_labels(path, flag_columns={"Act 1": "major", "Act 2": "minor"}).intervals
    assert sum(b - a for a, b, label in flagged if label == "major") == major_s


@given(st.integers(0, 172_800_000), st.sampled_from(".,"))
def test_every_spelling_of_a_time_gives_its_seconds(milliseconds, mark):
    minutes, rest = divmod(milliseconds, 60_000)
    seconds = f"{rest / 1000:06.3f}"
    spellings = [
        f"{milliseconds / 1000:.4f}",
        f"{minutes}:{seconds}",
        f"{minutes // 60}:{minutes % 60:02}:{seconds}",
    ]
    for text in (*spellings, f"{milliseconds} ms"):
        assert TimeParser().seconds(text.replace(".", mark)) == pytest.approx(milliseconds / 1000)


@given(st.text("0123456789.,:-+e sm'", max_size=12))
def test_any_text_is_a_finite_time_or_a_clear_refusal(text):
    try:
        assert np.isfinite(TimeParser([text]).seconds(text))
    except ValueError as error:
        assert "is not a time" in str(error) or "may mean" in str(error) or "59 minutes" in str(error)


INTERVALS = st.lists(
    st.tuples(st.integers(0, 30), st.integers(1, 9), st.sampled_from("abc")), min_size=1, max_size=8
)


@given(INTERVALS)
def test_overlaps_resolve_as_counting_each_second_does(rows):
    resolved, contested_s = resolve_overlaps(Interval(a, a + n, label) for a, n, label in rows)
    present = [{label for a, n, label in rows if a <= t < a + n} for t in range(40)]
    assert contested_s == sum(len(labels) > 1 for labels in present)
    for t, labels in enumerate(present):
        assert [label for a, b, label in resolved if a <= t < b] == (list(labels) if len(labels) == 1 else [])


@given(INTERVALS, st.sampled_from(",;\t"), st.permutations(range(3)), st.sampled_from(["\n", "\r\n", "\r"]))
def test_a_table_reads_back_in_any_dialect(tmp_path_factory, rows, delimiter, order, newline):
    intervals = [Interval(a / 4, (a + n) / 4, label) for a, n, label in rows]
    lines = [delimiter.join(str(row[i]) for i in order) for row in [Interval._fields, *intervals]]
    text = newline.join(lines).replace(".", "." if delimiter == "," else ",")
    assert read_labels(text_file(tmp_path_factory.mktemp("t"), text)).intervals == intervals

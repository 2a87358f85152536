"""The report, as a browser shows it."""

import base64
from dataclasses import replace
from datetime import timedelta

import numpy as np
import pytest
from helpers import RATE, write_recording
from test_days import MODEL, MONDAY, cut, work

from sitesound import api
from sitesound.figures.palette import ROLE_COLOURS
from sitesound.models.site import SiteModel

LONG_NAME = "Hydraulikbagger_mit_Abbruchhammer_" * 3
PAGE_OVERFLOW = """
    document.querySelectorAll('details').forEach(details => details.open = true);
    const width = document.documentElement.clientWidth;
    const outside = [...document.querySelectorAll('body *:not(path, title)')]
        .filter(element => element.getBoundingClientRect().right > width + 1);
    return [document.documentElement.scrollWidth - width, outside.map(element => element.tagName)];
"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """Two machines in two weeks, with a gap, shifts, rates, long names and a file that has no clock."""
    folder = tmp_path_factory.mktemp("site")
    cut(folder / "card", np.concatenate([work(32), np.zeros(28 * RATE)]))
    cut(folder / "card", work(48, seed=1), start=MONDAY + timedelta(days=7), file_s=24, every_s=96)
    write_recording(folder / "card", LONG_NAME, [(0, 4, "dig")])
    model = replace(api.Model.load(MODEL), machine="digger", one_take=("dig",))
    other = replace(model, machine=f"<b>{LONG_NAME}", classes=[LONG_NAME, "idle"], validation=[])
    rates = {"fuel_l_per_h": 900, "co2_kg_per_l": 2.5, "price_per_l": 1.5, "currency": "<i>EUR"}
    config = {"shifts": {"<u>early": "06:00-14:00"}, "idle_rates": rates}
    api.predict(SiteModel([model, other]), folder / "card", folder, config=config, zone="Europe/Berlin")
    return folder / "report.html"


def show(browser, page, width, media="screen"):
    metrics = {"width": width, "height": 844, "deviceScaleFactor": 1, "mobile": False}
    browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
    browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {"media": media})
    browser.get(page.as_uri())


# The last is the width of A4 paper within its margins.
@pytest.mark.parametrize(
    ("width", "media"), [(390, "screen"), (700, "screen"), (1070, "screen"), (688, "print")]
)
def test_nothing_scrolls_sideways_or_runs_off_the_paper(browser, page, width, media):
    show(browser, page, width, media)
    assert browser.execute_script(PAGE_OVERFLOW) == [0, []]


def test_it_opens_with_plain_sentences_then_the_chart_then_the_days(browser, page):
    show(browser, page, 390)
    lead = browser.find_element("css selector", ".lead")
    assert lead.rect["y"] + lead.rect["height"] < 844
    assert "digger worked for 84 s (75%)" in lead.text and "against 53% the week before" in lead.text
    headings = [heading.text for heading in browser.find_elements("css selector", "h2")]
    assert headings[:3] == ["Across the clock", "Days compared", "Shifts"]
    text = browser.find_element("css selector", "body").text
    for expected in (
        "the file's name (5 files)",
        "Europe/Berlin",
        "<u>early",
        "<i>EUR",
        "dig come from one take",
    ):
        assert expected in text
    assert browser.execute_script("return performance.getEntriesByType('resource').length") == 0
    assert browser.get_log("browser") == []


def test_the_chart_puts_work_stops_and_gaps_at_their_times(browser, page):
    show(browser, page, 1200)
    chart = browser.find_element("css selector", ".chart")
    assert [tick.text for tick in chart.find_elements("css selector", ".axis span")] == [
        "07:00",
        "07:01",
        "07:02",
    ]
    colour_at = """
        const [row, share] = arguments;
        row.scrollIntoView();
        const box = row.getBoundingClientRect();
        return document.elementFromPoint(box.left + share * box.width, box.top + 9).getAttribute('stroke');
    """
    first_day, _, second_day, _ = chart.find_elements("css selector", "svg")
    working, _, stopped = ROLE_COLOURS.values()
    for row, colours in ((first_day, [working, stopped, None]), (second_day, [working, None, working])):
        assert [browser.execute_script(colour_at, row, at_s / 120) for at_s in (10, 50, 110)] == colours


def test_it_prints(browser, page):
    show(browser, page, 1200, media="")
    assert 2 <= base64.b64decode(browser.print_page()).count(b"/Type /Page\n") <= 8

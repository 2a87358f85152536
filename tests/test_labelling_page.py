"""From no labels to a report in a real browser, with a kill in the middle."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager

import numpy as np
import pytest
import soundfile as sf
from helpers import RATE, alternating, beeping, command, labels_at, read_rows
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.wait import WebDriverWait

PLAN = alternating(("dig", "swing", "off"), count=9, length_s=10)
KEYS = {"dig": "1", "swing": "2", "off": "0"}
PLAYER = "document.getElementById('player')"
AWKWARD_NAME = "<b>dig</b>"


@contextmanager
def page(browser, folder):
    arguments = [sys.executable, "-m", "sitesound", "label", "card", "-o", "out", "--no-browser"]
    with subprocess.Popen(arguments, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            browser.get(re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0])
            wait(browser, lambda: text(browser, "where") and "…" not in text(browser, "status"))
            yield
        finally:
            process.kill()


def wait(browser, condition):
    return WebDriverWait(browser, 120, 0.05).until(lambda _: condition())


def text(browser, name):
    return browser.find_element("id", name).text


def press(browser, *keys):
    ActionChains(browser).send_keys(*keys).perform()


def press_for_another_span(browser, key):
    before = text(browser, "where")
    press(browser, key)
    wait(browser, lambda: text(browser, "where") != before)


def start_s(browser):
    minutes, seconds = re.search(r"0:(\d+):([\d.]+) to", text(browser, "where")).groups()
    return 60 * int(minutes) + float(seconds)


def answer(browser, count):
    for _ in range(count):
        time.sleep(0.35)  # The page takes a quicker key for a double press.
        press_for_another_span(browser, KEYS[PLAN[int(start_s(browser)) // 10][2]])


def saved(folder):
    (row,) = read_rows(folder / "out/recordings.csv")
    return read_rows(folder / "out" / row["labels"])


def test_from_no_labels_to_a_report_by_keyboard(browser, tmp_path):
    (tmp_path / "card").mkdir()
    sf.write(tmp_path / "card/20240603_080000.wav", beeping(PLAN), RATE)
    with page(browser, tmp_path):
        press(browser, "t")
        wait(browser, lambda: "at least two activities" in text(browser, "problem"))
        for name in (AWKWARD_NAME, "swing"):
            press(browser, "a", name, Keys.ENTER)
            wait(browser, lambda name=name: name in text(browser, "activities"))
        answer(browser, 4)
        wait(browser, lambda: browser.execute_script(f"return {PLAYER}.played.length"))
        played_from_s = browser.execute_script(f"return {PLAYER}.played.start(0)")
        assert played_from_s == pytest.approx(min(3, start_s(browser)), abs=0.1)  # After the context.
        skipped = text(browser, "where")
        press_for_another_span(browser, "s")
        press_for_another_span(browser, "u")
        assert text(browser, "where") == skipped
    wait(browser, lambda: "not answering" in text(browser, "problem"))
    assert len(saved(tmp_path)) == 4

    with page(browser, tmp_path):
        assert AWKWARD_NAME in text(browser, "activities") and not browser.find_elements(
            "css selector", "main b"
        )
        browser.find_element("css selector", ".rename").send_keys(Keys.ENTER)
        press(browser, "dig", Keys.ENTER)
        wait(browser, lambda: AWKWARD_NAME not in text(browser, "activities"))
        press(browser, Keys.LEFT, Keys.LEFT)
        answer(browser, 9)
        assert sorted(float(row["end"]) - float(row["start"]) for row in saved(tmp_path)) == [4.5] + [5] * 12
        press(browser, "t")
        wait(browser, lambda: "least sure" in text(browser, "status"))
        press(browser, "o", *[Keys.RIGHT] * 50)
        press(browser, Keys.ENTER)
        assert text(browser, "where").endswith("0:01:25.00 to 0:01:30.00")
        picture = browser.find_element("id", "picture")
        ActionChains(browser).click_and_hold(picture).move_by_offset(100, 0).release().perform()
        assert re.search(r"0:01:2(5\.9|6\.0)\d to", text(browser, "where"))
        press(browser, "r")
        browser.get(wait(browser, lambda: text(browser, "report") and browser.current_url + "report"))
        assert "worked for" in browser.find_element("tag name", "body").text
    times = np.arange(0.5, 90)
    found = labels_at(read_rows(tmp_path / "out/report/20240603_080000.timeline.csv"), times)
    assert (
        np.mean(np.char.replace(found, "unknown", "off") == np.repeat([name for *_, name in PLAN], 10)) > 0.85
    )
    assert command("check", tmp_path / "out/recordings.csv").exit_code == 0

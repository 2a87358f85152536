"""What `sitesound run` shows in place of Snakemake's output. Snakemake finds its plugins by this name."""

import logging
import sys
import time
from collections.abc import Callable

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent
from tqdm import tqdm

PROGRESS_LINES = 10  # Where the output is no terminal, and so cannot show a bar.
MAX_FAILURES_SHOWN = 10
# These follow every failed job, and say less than the job's own message.
_ECHOES = ("CalledProcessError", "Exiting because a job", "At least one job did not", "Job failed, going on")


class LogHandler(LogHandlerBase):
    """The Snakefile marks a record with `for_user` to have it shown, and hands over its `summary`."""

    writes_to_stream = True
    writes_to_file = False
    has_filter = False
    has_formatter = False
    needs_rulegraph = False

    def __post_init__(self) -> None:
        asked = self.common_settings
        self.shows_all = asked.dryrun or asked.verbose or asked.printshellcmds or asked.show_failed_logs
        # Until jobs start, this may be another task such as --lint, whose messages are its result.
        self.held: list[str] | None = []
        self.summary: Callable[[], str] = str
        self.bar: tqdm | None = None
        self.started = time.monotonic()
        self.lines_shown = 0
        self.n_failures = 0

    def emit(self, record: logging.LogRecord) -> None:
        event = getattr(record, "event", None)
        if hasattr(record, "summary"):
            self.summary = record.summary
        elif self.shows_all or getattr(record, "for_user", False):
            self._close_bar()
            self._write(self.format(record))
        elif event == LogEvent.RUN_INFO:
            self.held = None
        elif event == LogEvent.PROGRESS:
            self._progress(vars(record)["done"], vars(record)["total"])
        elif record.getMessage().startswith("Terminating processes on user request"):
            self.n_failures = MAX_FAILURES_SHOWN  # The jobs that now end have not failed.
            self._write("Interrupted.")
        elif event == LogEvent.JOB_ERROR:
            self._failure(vars(record)["rule_name"], vars(record)["log"])
        elif record.levelno >= logging.WARNING:
            self._warn(self.format(record))
        elif record.getMessage().startswith("Nothing to be done"):
            self.held = None
            self._write(f"Nothing to be done.\n{self.summary()}")
        elif self.held is not None:
            self.held.append(self.format(record))

    def _progress(self, done: int, total: int) -> None:
        if sys.stderr.isatty():
            if self.bar is None:
                self.bar = tqdm(total=total, desc="Jobs", unit="job", smoothing=0)
            self.bar.update(done - self.bar.n)
        elif (line := done * PROGRESS_LINES // total) > self.lines_shown:
            self.lines_shown = line
            self._write(f"{done} of {total} jobs done after {time.monotonic() - self.started:.0f} s")

    def _close_bar(self) -> None:
        if self.bar is not None:
            self.bar.close()

    def _failure(self, rule: str, logs: list[str]) -> None:
        self.n_failures += 1
        if self.n_failures <= MAX_FAILURES_SHOWN:
            self._write(f"A job of the rule {rule} failed. Its log: {', '.join(logs)}")

    def _warn(self, text: str) -> None:
        if not any(echo in text for echo in _ECHOES):
            self._write(text)

    def _write(self, text: str) -> None:
        if text:
            tqdm.write(text, file=sys.stdout if self.common_settings.stdout else sys.stderr)

    def close(self) -> None:
        for text in self.held or []:
            self._write(text)
        self.held = None
        self._close_bar()
        super().close()

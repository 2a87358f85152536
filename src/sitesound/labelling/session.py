"""The slow side of the page: listening to the recordings, training and reporting, in the background."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from sitesound.activity.entry import predict
from sitesound.dsp.framing import cut_windows
from sitesound.errors import InputError, explain
from sitesound.fingerprint import digest
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.windows import window_edges
from sitesound.labelling.cache import Cache
from sitesound.labelling.notebook import Notebook
from sitesound.labelling.sketch import NO_SKETCH, Sketch, sketch
from sitesound.labelling.suggest import Suggestion, suggestions
from sitesound.labelling.training_rows import trainable_rows
from sitesound.methods import DEFAULT_METHOD
from sitesound.methods.base import NO_ACTIVITY
from sitesound.methods.temporal import predict_together
from sitesound.models.site import SiteModel
from sitesound.models.timeline import Timeline
from sitesound.models.training import train_site
from sitesound.names import name_key
from sitesound.ownership import RECEIPTS, free_path, owned_file
from sitesound.settings import Settings

MODEL_NAME = "site.model"
FIRST_MACHINE = "machine"
SOURCES = ["the labelling page"]  # For the model's receipt: each training replaces the last.

log = logging.getLogger(__name__)


class Session:
    """One job runs at a time. `status` tells what it is doing, and `problem` why the last one failed."""

    def __init__(
        self,
        folder: Path,
        recordings: Sequence[AudioFile],
        settings: Settings,
        site: SiteModel | None,
        machine: str | None = None,
    ) -> None:
        self.folder = folder
        self.recordings = recordings
        self.settings = settings
        self.notebook = Notebook(folder, [audio.path for audio in recordings])
        self.identity = digest([folder.resolve(), self.notebook.paths])
        self.cache = Cache(folder / RECEIPTS / "features")
        self.model_path = free_path(folder / MODEL_NAME, SOURCES)
        self.site = site
        if self.model_path.exists():  # It has heard the answers, so it is newer than a model that was given.
            self.site = SiteModel.load(self.model_path)
            if site:
                log.warning(f"going on with {self.model_path}; move it away to start from --model")
        for model in self.site.models if self.site else []:
            self.notebook.adopt(model.machine, model.classes)
        self.first_machine = self.notebook.add(machine or next(iter(self.notebook.activities), FIRST_MACHINE))
        self.sketches: list[Sketch] = []
        self.timelines: dict[str, list[Timeline]] = {}  # By the machine's name_key.
        self.report: Path | None = None
        self.status = ""
        self.problem = ""
        self.revision = 0  # Rises whenever the suggestions and predictions are renewed.
        self._running = threading.Lock()
        self._queues: dict[str, tuple[int, list[Suggestion], Iterator[Suggestion]]] = {}

    def start(self, job: Callable[[], None]) -> None:
        if not self._running.acquire(blocking=False):
            raise InputError(f"wait for this to finish first: {self.status}")
        self.status = "Starting"
        self.problem = ""
        threading.Thread(target=self._run, args=[job], daemon=True).start()

    def _run(self, job: Callable[[], None]) -> None:
        try:
            job()
        except (InputError, OSError) as error:
            self.problem = explain(error)
        except Exception:
            log.exception("a job failed")
            self.problem = (
                "this failed unexpectedly, and the terminal has the details; your answers are saved"
            )
        finally:
            self.status = ""
            self._running.release()

    def listen(self) -> None:
        for number, audio in enumerate(self.recordings, 1):
            self.status = f"Listening to recording {number} of {len(self.recordings)}"
            try:
                self.cache.make_seekable(audio)
                self.sketches.append(sketch(self.cache.patches(audio, audio.rate), audio.duration_s))
            except InputError as error:  # Damage inside one file must not hold up the others.
                self.problem = str(error)
                self.sketches.append(NO_SKETCH)
            if number.bit_count() == 1:  # Labelling can begin on the first few.
                self.revision += 1
        self._predict()

    def train(self) -> None:
        self.status = "Training"
        with self.notebook.lock:
            rows = trainable_rows(self.notebook.answers.sheet, self.settings)
        site = train_site(rows, DEFAULT_METHOD, self.settings, self.cache.patches)
        self.model_path = free_path(self.folder / MODEL_NAME, SOURCES)
        with owned_file(self.model_path, SOURCES) as partial:
            site.save(partial)
        self.site = site
        self.report = None
        self._predict()

    def rename(self, machine: str, old: str, new: str) -> None:
        if self.status:
            raise InputError(f"wait for this to finish first: {self.status}")
        self.notebook.rename(machine, old, new)
        if self.model_path.exists():  # The model and its report must not keep the old name.
            self.start(self.train)

    def write_report(self) -> None:
        if not self.site:
            raise InputError("train a model first")
        self.status = "Labelling every recording for the report"
        folder = self.folder / "report"
        try:
            predict(self.site, [audio.path for audio in self.recordings], folder, config=self.settings)
        finally:  # A recording that failed is named in the report on the others.
            self.report = max(
                folder.glob("report*.html"), key=lambda path: path.stat().st_mtime, default=None
            )

    def _predict(self) -> None:
        by_recording = []
        for number, audio in enumerate(self.recordings if self.site else [], 1):
            self.status = f"Labelling recording {number} of {len(self.recordings)} with the model"
            by_recording.append(self._timelines(audio, is_sound=self.sketches[number - 1] is not NO_SKETCH))
        machines = by_recording[0] if by_recording else {}
        self.timelines = {name_key(name): [own[name] for own in by_recording] for name in machines}
        self.revision += 1

    def _timelines(self, audio: AudioFile, *, is_sound: bool) -> dict[str, Timeline]:
        assert self.site
        models = self.site.models
        if not is_sound:
            unknown = Timeline([], np.array([0, audio.duration_s]), np.array([NO_ACTIVITY]), np.zeros(1))
            return {model.machine: unknown for model in models}
        if models[0].method != DEFAULT_METHOD:  # The cache holds only this method's features.
            return self.site.predict(audio)
        window_s = models[0].settings["window_s"]
        edges_s = window_edges(audio.duration_s, window_s)
        silent = self.cache.silent_windows(audio, window_s)
        windows = cut_windows(self.cache.patches(audio, models[0].rate_hz), edges_s)
        predictions = predict_together([model.fitted_method() for model in models], windows)
        return {
            model.machine: model.timeline(own, edges_s, silent)
            for model, own in zip(models, predictions, strict=True)
        }

    def next_span(self, machine: str) -> Suggestion | None:
        """The best span that has no answer yet. Asking again gives the same one."""
        with self.notebook.lock:
            heard = self.notebook.heard(machine)
            if machine not in self._queues or self._queues[machine][0] != self.revision:
                self._queues[machine] = (self.revision, [], self._ranked(machine, heard))
            _, offered, rest = self._queues[machine]
            for span in offered:
                if not _overlaps(span, heard):
                    return span
            for span in rest:
                offered.append(span)
                if not _overlaps(span, heard):
                    return span
            return None

    def _ranked(self, machine: str, heard: Sequence[Suggestion]) -> Iterator[Suggestion]:
        if not (sketches := list(self.sketches)):
            return iter([])
        masks = [np.zeros(len(own.rows), bool) for own in sketches]
        for number, start, end in (span for span in heard if span.recording < len(sketches)):
            edges_s = sketches[number].edges_s
            masks[number] |= (edges_s[:-1] < end) & (edges_s[1:] > start)
        doubt = None
        if timelines := self.timelines.get(name_key(machine)):
            doubt = np.concatenate(list(map(Sketch.doubt, sketches, timelines)))
        return suggestions(sketches, doubt=doubt, heard=np.concatenate(masks))


def _overlaps(span: Suggestion, others: Sequence[Suggestion]) -> bool:
    return any(
        other.recording == span.recording and other.start < span.end and other.end > span.start
        for other in others
    )

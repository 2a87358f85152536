"""What the user has said on the page: answers, names and skips, with undo."""

import json
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from sitesound.errors import InputError
from sitesound.files import write_text
from sitesound.inputs.intervals import Interval
from sitesound.inputs.label_rows import TOTALS
from sitesound.labelling.answers import Answers, between, read_file, refuse_losses, replaced, write_file
from sitesound.labelling.suggest import Suggestion
from sitesound.names import UNKNOWN, name_key, tidy
from sitesound.ownership import RECEIPTS

STOPPED_NAME = "off"
MAX_NAME_LENGTH = 80


def checked_name(name: str) -> str:
    name = tidy(name)
    if not 0 < len(name) <= MAX_NAME_LENGTH or name_key(name) == UNKNOWN or not name.isprintable():
        raise InputError(
            f"a name needs 1 to {MAX_NAME_LENGTH} printable characters, and cannot be '{UNKNOWN}'"
        )
    if TOTALS.fullmatch(name_key(name)):
        raise InputError(f"a label file would take '{name}' for a row of totals; choose another name")
    if name_key(name) == STOPPED_NAME:
        raise InputError(f"'{name}' is there already, as Stopped, on the key 0")
    return name


def _renamed(span: Interval, old: str, new: str) -> Interval:
    return span._replace(label=new) if name_key(span.label) == name_key(old) else span


class Notebook:
    """Each change is on disk before its call returns. `paths` are the recordings, by number."""

    def __init__(self, folder: Path, paths: Sequence[Path]) -> None:
        self.answers = Answers(folder)
        self.paths = [path.resolve() for path in paths]
        self.lock = threading.RLock()
        self._numbers = {path: number for number, path in enumerate(self.paths)}
        self._file = folder / RECEIPTS / "labelling.json"
        saved = json.loads(self._file.read_bytes()) if self._file.exists() else {}
        self.activities: dict[str, list[str]] = saved.get("activities", {})  # By machine, in the keys' order.
        self._skipped: list[list] = saved.get("skipped", [])  # Each is machine, audio, start and end.
        self._undo: list[tuple[str, Suggestion, Callable[[], object]]] = []
        for (machine, _), path in self.answers.files().items():
            self._learn_names(machine, [span.label for span in read_file(path)])

    def _learn_names(self, machine: str, names: Sequence[str]) -> None:
        known = self.activities.setdefault(machine, [])
        for name in names:
            if name_key(name) not in map(name_key, [*known, STOPPED_NAME]):
                known.append(name)

    def _save(self) -> None:
        write_text(self._file, json.dumps({"activities": self.activities, "skipped": self._skipped}))

    def adopt(self, machine: str, activities: Sequence[str]) -> None:
        """A model's names are a start for a machine that has none yet."""
        if name_key(machine) not in map(name_key, self.activities):
            self._learn_names(machine, [name for name in activities if not TOTALS.fullmatch(name_key(name))])

    def add(self, machine: str, activities: Sequence[str] = ()) -> str:
        """Add a machine, or activities to one. Returns the machine's name as it is known."""
        with self.lock:
            known = {name_key(name): name for name in self.activities}
            machine = known.get(name_key(machine)) or checked_name(machine)
            self._learn_names(machine, list(map(checked_name, activities)))
            self._save()
            return machine

    def rename(self, machine: str, old: str, new: str) -> None:
        with self.lock:
            new = checked_name(new)
            names = self.activities[machine]
            if name_key(new) in (name_key(name) for name in [*names, STOPPED_NAME] if name != old):
                raise InputError(f"there is already an activity '{new}'")
            position = names.index(old)
            paths = [
                path
                for (owner, _), path in self.answers.files().items()
                if owner == machine and path.exists()
            ]
            for path in paths:  # All or none.
                refuse_losses(path)
            for path in paths:
                write_file(path, [_renamed(span, old, new) for span in read_file(path)])
            names[position] = new
            self._undo.clear()  # It would bring the old name back.
            self._save()

    def answer(self, machine: str, span: Suggestion, label: str | None) -> None:
        """With no label, whatever was said of the span is taken back."""
        with self.lock:
            if label not in (None, STOPPED_NAME, *self.activities[machine]):
                raise InputError(f"there is no activity '{label}'; it may have been renamed in another tab")
            earlier = self._put(machine, span, [Interval(span.start, span.end, label)] if label else [])
            self._undo.append((machine, span, lambda: self._put(machine, span, earlier)))

    def _put(self, machine: str, span: Suggestion, new: Sequence[Interval]) -> list[Interval]:
        audio = self.paths[span.recording]
        old = self.answers.read(machine, audio)
        self.answers.write(machine, audio, replaced(old, span.start, span.end, new))
        return between(old, span.start, span.end)

    def skip(self, machine: str, span: Suggestion) -> None:
        with self.lock:
            entry = [machine, str(self.paths[span.recording]), span.start, span.end]
            self._skipped.append(entry)
            self._undo.append((machine, span, lambda: self._skipped.remove(entry)))
            self._save()

    def undo(self, machine: str) -> Suggestion:
        """Take back the machine's last answer or skip, and return its span."""
        with self.lock:
            own = [index for index, (owner, _, _) in enumerate(self._undo) if owner == machine]
            if not own:
                raise InputError(
                    "there is nothing to undo since the start; pick an earlier answer to change it"
                )
            _, span, take_back = self._undo.pop(own[-1])
            take_back()
            self._save()
            return span

    def labelled(self, machine: str) -> list[tuple[Suggestion, str]]:
        """The machine's answers on the given recordings, with the page's spelling of each name."""
        with self.lock:
            spellings = {name_key(name): name for name in [*self.activities[machine], STOPPED_NAME]}
            return [
                (Suggestion(self._numbers[audio], start, end), spellings.get(name_key(label), label))
                for (owner, audio), path in self.answers.files().items()
                if owner == machine and audio in self._numbers
                for start, end, label in read_file(path)
            ]

    def heard(self, machine: str) -> list[Suggestion]:
        """The spans that were answered or skipped."""
        skipped = [
            Suggestion(self._numbers[Path(audio)], start, end)
            for owner, audio, start, end in self._skipped
            if owner == machine and Path(audio) in self._numbers
        ]
        return skipped + [span for span, _ in self.labelled(machine)]

"""Label one part of a batch. Nothing is written here, so a worker can be stopped at any moment."""

import hashlib
import json
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from sitesound.activity.parts import CONTEXT_S, Part
from sitesound.activity.statistics import least_certain
from sitesound.activity.store import Labelled, Strip
from sitesound.activity.timelines import condensed, excerpt
from sitesound.activity.workers import Progress
from sitesound.errors import InputError, explain
from sitesound.inputs.audio import AudioFile
from sitesound.inputs.joined import BadFile, Joined
from sitesound.methods.plugins import load_plugins
from sitesound.models.site import SiteModel
from sitesound.sound import Excerpt, Sound


class Done(NamedTuple):
    files: list[Labelled]
    strips: list[Strip]  # Timed from the start of the first file.


class Failure(NamedTuple):
    path: Path | None  # The file at fault, if that is known.
    message: str


@dataclass(frozen=True)
class Labeller:
    site: SiteModel
    channel: int | None = None
    onsets: bool = False
    pictures: bool = True
    code: str = ""  # A fingerprint of the code, so that an edit labels everything again.
    plugins: Sequence[str] = ()  # A worker that was not forked has to load these itself.

    @cached_property
    def key(self) -> str:
        """Equal for labellers that give the same labels."""
        digest = hashlib.sha256(repr((self.channel, self.onsets, self.code)).encode())
        for model in self.site.models:
            description = {name: value for name, value in vars(model).items() if name != "arrays"}
            digest.update(json.dumps(description, sort_keys=True, default=str).encode())
            for name, array in sorted(model.arrays.items()):
                digest.update(name.encode() + array.tobytes())
        return digest.hexdigest()[:24]

    def label(self, part: Part, progress: Progress) -> Done | Failure:
        """`progress` gets shares of the size of the part's own files."""
        try:
            load_plugins(self.plugins)
            return self._label(part, progress)
        except BadFile as error:
            return Failure(error.path, str(error))
        except (InputError, OSError) as error:
            return Failure(None, explain(error))
        except MemoryError:
            return Failure(None, f"{part.own[0].path}: there was not enough memory for it; try fewer --jobs")

    def _label(self, part: Part, progress: Progress) -> Done:
        before, own, after = (
            [self._open(clip.path) for clip in clips] for clips in (part.before, part.own, part.after)
        )
        sound, lead_s = self._joined(before, own, after, part.elapsed_s)
        bytes_per_s = sum(audio.path.stat().st_size for audio in own) / sound.duration_s
        timelines = self.site.predict(
            sound, onsets=self.onsets, progress=lambda seconds: progress(seconds * bytes_per_s)
        )
        own_s = sum(audio.duration_s for audio in own)
        strips = []
        if self.pictures:
            from sitesound.activity.report.pictures import hourly_strips

            shown = {machine: excerpt(timeline, lead_s, own_s) for machine, timeline in timelines.items()}
            strips = hourly_strips(Excerpt(sound, lead_s, lead_s + own_s), shown)
        caveat = self.site.caveat(sound)
        files = []
        start_s = lead_s
        for clip, audio in zip(part.own, own, strict=True):
            cut = {machine: excerpt(whole, start_s, audio.duration_s) for machine, whole in timelines.items()}
            files.append(
                Labelled(
                    clip=clip,
                    labeller=self.key,
                    timelines={machine: condensed(timeline) for machine, timeline in cut.items()},
                    doubts={machine: least_certain(timeline) for machine, timeline in cut.items()},
                    notes=audio.notes,
                    caveat=caveat,
                    pictured=self.pictures,
                )
            )
            start_s += audio.duration_s
        return Done(files, strips)

    def _open(self, path: Path) -> AudioFile:
        try:
            return AudioFile(
                path, self.channel or self.site.channel, unless_mono=not self.channel, quiet=True
            )
        except (InputError, OSError) as error:
            raise BadFile(path, explain(error)) from error

    def _joined(
        self, before: list[AudioFile], own: list[AudioFile], after: list[AudioFile], elapsed_s: float
    ) -> tuple[Sound, float]:
        """The part as one sound, and the seconds of context that it begins with."""
        files = [*before, *own, *after]
        if len(files) == 1:
            return files[0], 0
        rate = own[0].rate
        # Windows then fall where they would in the whole recording, however it is cut into parts.
        window_s = self.site.models[0].settings["window_s"]
        on_grid_s = math.floor((elapsed_s - CONTEXT_S) / window_s) * window_s
        n_before = sum(audio.n_samples for audio in before)
        n_lead = min(n_before, round((elapsed_s - on_grid_s) * rate))
        stop = n_before + sum(audio.n_samples for audio in own) + CONTEXT_S * rate
        name = f"{own[0].path} and the files that follow it" if len(own) > 1 else str(own[0].path)
        return Joined(files, n_before - n_lead, stop, name), n_lead / rate

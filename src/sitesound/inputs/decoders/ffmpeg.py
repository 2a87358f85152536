"""Decoding with FFmpeg, through the av extra: video, M4A, and compressed files that are damaged."""

from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from pathlib import Path
from typing import Any

import numpy as np

from sitesound.errors import InputError
from sitesound.inputs.decoders.base import Decoder, Note, count_samples, length_note, silence
from sitesound.inputs.decoders.timestamps import TAGS, Timed, in_runs, uncounted_mp3_s
from sitesound.sound import BLOCK_SAMPLES, between

INSTALL_AV = 'install the av extra with `pip install ".[av]"` in the sitesound checkout, or convert it to WAV'
# Playlists are left out, because they would make FFmpeg open other files and addresses.
_FORMATS = "mov,matroska,avi,mpegts,mpeg,flv,asf,aac,ac3,eac3,amr,mp3,ogg,flac,caf,wav,wv"
_OPTIONS = {"format_whitelist": _FORMATS, "protocol_whitelist": "file"}
_UNTIMED_FORMATS = ("aac", "ac3", "eac3", "amr", "avi")  # Their packets are counted, and have no stamps.
_LISTED_LENGTH_FORMATS = ("mov", "matroska", "avi", "flac")  # In the others it may be an estimate.
# Sound and picture seldom start or end on the same instant, and that is not worth a note.
SLACK_S = 0.25


def open_with_ffmpeg(path: Path, reason: str, note: Note) -> Decoder:
    """`reason` says why libsndfile will not do, for the user who lacks the extra."""
    try:
        import av  # noqa: F401
    except ImportError:
        raise InputError(f"{path}: {reason}; {INSTALL_AV}") from None

    with _playing(path) as playback:
        stream = playback.blocks()
        if (opening := next(stream, None)) is None:
            raise InputError(f"{path}: holds no audio")
        n_samples = count_samples(chain([opening], stream), playback.rate)
        stream.close()
        for finding in playback.findings():
            note(finding)

    def blocks(first: int, stop: int) -> Iterator[np.ndarray]:
        with _playing(path) as again:
            yield from between(again.blocks(), first, stop)

    return Decoder(playback.rate, opening.shape[1], n_samples, blocks, seeks=False)


def container_tags(path: Path) -> tuple[dict[str, str], float]:
    """A file's tags by their names in lower case, and the seconds that it lists. Nothing is decoded."""
    with _opened(path) as container:
        tags = {name.lower(): value for name, value in container.metadata.items()}
        return tags, (container.duration or 0) / 1e6


@contextmanager
def _playing(path: Path) -> Iterator["_Playback"]:
    with _opened(path) as container:
        yield _Playback(container)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import av

    try:
        with av.open(f"file:{path}", container_options=_OPTIONS, metadata_errors="ignore") as container:
            if not container.streams.audio:
                raise InputError(f"{path}: has no sound track")
            yield container
    except (av.FFmpegError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as audio: {getattr(error, 'strerror', error)}") from error


class _Playback:
    """One pass through a file's sound on a player's clock, with silence wherever sound is missing."""

    def __init__(self, container: Any) -> None:
        from av.stream import Disposition

        self.container = container
        self.format = container.format.name.split(",")[0]
        # max gives the first of equals, which is the track that a player chooses.
        self.track = max(
            container.streams.audio,
            key=lambda track: (bool(track.codec_context), bool(track.disposition & Disposition.default)),
        )
        if self.track.codec_context and self.track.codec_context.name == "flac":
            # A frame that fails its checksum would otherwise be decoded as noise, with no word of it.
            self.track.codec_context.options = {"err_detect": "crccheck+explode"}
        self.pictures = [
            video for video in container.streams.video if not video.disposition & Disposition.attached_pic
        ]
        start_s = (container.start_time or 0) / 1e6
        # A start just before zero is the encoder's warm-up, which is not played.
        self.zero_s = 0.0 if -SLACK_S < start_s < 0 else start_s
        self.rate = 0
        self.n_samples = 0
        self.n_bad_packets = 0
        self.picture_end_s = 0.0
        self.gaps_s: list[tuple[float, float]] = []

    def blocks(self) -> Generator[np.ndarray, None, None]:
        frames = in_runs(self._frames())
        if (opening := next(frames, None)) is None:
            return
        self.rate = opening[1].sample_rate
        layout = opening[1].layout
        listed_end = self._listed_end()
        for start_s, run in groupby(chain([opening], frames), key=lambda placed: placed[0]):
            start = round(start_s * self.rate)
            yield from self._silence_until(start, layout.nb_channels)
            overlap = self.n_samples - start
            for block in between(self._converted((frame for _, frame in run), layout), overlap, 2**62):
                if 0 < self.n_samples + len(block) - listed_end < min(len(block), SLACK_S * self.rate):
                    block = block[: listed_end - self.n_samples]
                self.n_samples += len(block)
                yield block
        if self.picture_end_s > self.n_samples / self.rate + SLACK_S:
            yield from self._silence_until(round(self.picture_end_s * self.rate), layout.nb_channels)

    def findings(self) -> Iterator[str]:
        """What the pass has met, once it is over."""
        tracks = list(self.container.streams.audio)
        if len(tracks) > 1:
            number = tracks.index(self.track) + 1
            yield f"has {len(tracks)} sound tracks; using track {number}, as a player does"
        if self.n_bad_packets:
            doubt = ", but later times may be early" if self.format in _UNTIMED_FORMATS else ""
            yield f"has {self.n_bad_packets} damaged packet(s); the rest is used{doubt}"
        if gaps := [(start, end) for start, end in self.gaps_s if start > 0 or end > SLACK_S]:
            places = ", ".join(f"{start:.2f}-{end:.2f} s" for start, end in gaps[:3])
            others = f" and in {len(gaps) - 3} more places" if len(gaps) > 3 else ""
            total_s = sum(end - start for start, end in gaps)
            yield f"has no sound at {places}{others}; these {total_s:.2f} s count as silence"
        listed_s = (self.container.duration or 0) / 1e6 - max(0, self.zero_s)
        found_s = self.n_samples / self.rate
        if self.format in _LISTED_LENGTH_FORMATS and len(tracks) == 1 and found_s < listed_s - SLACK_S:
            yield length_note(listed_s, found_s)

    def _listed_end(self) -> int:
        """The sample at which an MP4's track ends. Its last packet is padded beyond that."""
        if self.format != "mov" or not self.track.duration:
            return 0
        end_s = ((self.track.start_time or 0) + self.track.duration) * self.track.time_base
        return round((end_s - self.zero_s) * self.rate)

    def _silence_until(self, stop: int, channels: int) -> Iterator[np.ndarray]:
        if stop > self.n_samples:
            self.gaps_s.append((self.n_samples / self.rate, stop / self.rate))
        for block in silence(stop - self.n_samples, channels):
            self.n_samples += len(block)
            yield block

    def _converted(self, frames: Iterable[Any], layout: Any) -> Iterator[np.ndarray]:
        """Float blocks at the first frame's rate and channels, which joined recordings may not keep to."""
        import av

        for _, alike in groupby(frames, key=lambda own: (own.sample_rate, own.layout.name, own.format.name)):
            # Interleaved, because some releases of av crash on a frame of eight planes.
            converter = av.AudioResampler("flt", layout, self.rate, frame_size=BLOCK_SAMPLES)
            for frame in chain(alike, [None]):
                for converted in converter.resample(frame):
                    yield converted.to_ndarray().reshape(converted.samples, -1)

    def _packets(self) -> Iterator[Any]:
        """The sound's packets, for as long as the file can be followed."""
        import av

        try:
            for packet in self.container.demux(self.track, *self.pictures):
                if packet.stream.index == self.track.index:
                    yield packet
                elif packet.pts is not None:
                    end_s = float((packet.pts + (packet.duration or 0)) * packet.time_base) - self.zero_s
                    self.picture_end_s = max(self.picture_end_s, end_s)
        except (av.InvalidDataError, av.EOFError):
            self.n_bad_packets += 1

    def _frames(self) -> Iterator[Timed]:
        import av

        tick_s = float(self.track.time_base)
        uncounted_s = 0.0
        damaged = False
        for packet in self._packets():
            lost_s = uncounted_mp3_s(packet) if self.format == "mp3" else 0
            uncounted_s += lost_s
            bad = lost_s > 0
            try:
                frames = packet.decode()
            except av.FFmpegError:
                frames = []
                bad = not bytes(packet).startswith(TAGS)  # Joined MP3s have tags between them.
            self.n_bad_packets += bad
            damaged |= bad
            for frame in frames:
                stamp_s = None if frame.pts is None else frame.pts * tick_s - self.zero_s + uncounted_s
                yield Timed(frame, stamp_s, frame.samples / frame.sample_rate, damaged)
                damaged = False

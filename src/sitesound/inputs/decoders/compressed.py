"""FLAC, Ogg and MP3 go to libsndfile where it would read all of them in time, and otherwise to FFmpeg."""

from contextlib import suppress
from pathlib import Path

from sitesound.inputs.decoders.base import Damaged, Decoder, Note, count_samples, length_note
from sitesound.inputs.decoders.chains import Chain, flac_chain, mp3_chain, ogg_chain
from sitesound.inputs.decoders.ffmpeg import open_with_ffmpeg
from sitesound.inputs.decoders.sndfile import Header, open_with_sndfile

UNKNOWN_LENGTH = 2**62  # libsndfile reports more than this for a stream that was never closed.
# An MP3's header frame, its encoder's delay and padding, and a frame that is cut are not played.
UNPLAYED_MP3_FRAMES = 4
# FFmpeg trims the ends of a lossy stream a little differently from libsndfile.
LOSSY_SLACK_S = 0.15


def open_compressed(path: Path, header: Header, note: Note) -> Decoder:
    decoder = open_with_sndfile(path, header)
    if header.format == "FLAC":
        chain = flac_chain(path, header.channels)
    else:
        chain = mp3_chain(path) if header.format == "MP3" else ogg_chain(path)
    n_samples = None
    if chain.whole:
        with suppress(Damaged):
            n_samples = _LENGTHS[header.format](decoder, chain)
    if n_samples is None:
        reason = "is damaged, or holds more audio than its header says"
        decoder = open_with_ffmpeg(path, reason, note)
    else:
        decoder = decoder._replace(n_samples=n_samples)

    listed_s = header.n_samples / header.rate
    found_s = decoder.n_samples / decoder.rate
    slack_s = 0 if header.format == "FLAC" or n_samples else LOSSY_SLACK_S
    if chain.lists_length and header.n_samples < UNKNOWN_LENGTH and abs(found_s - listed_s) > slack_s:
        note(length_note(listed_s, found_s))
    elif not chain.closed:
        note(f"was cut short; using the {found_s:.1f} s that are there")
    return decoder


# Each of these gives the samples that libsndfile can read, or None if it would lose or shift some.


def _flac_length(decoder: Decoder, chain: Chain) -> int | None:
    if chain.n_samples > decoder.n_samples:
        return None
    last_frame = chain.n_samples - chain.last_samples
    with suppress(Damaged):
        return last_frame + count_samples(decoder.blocks(last_frame, chain.n_samples), decoder.rate)
    return last_frame


def _mp3_length(decoder: Decoder, chain: Chain) -> int | None:
    n_samples = count_samples(decoder.blocks(0, UNKNOWN_LENGTH), decoder.rate)
    return n_samples if n_samples >= chain.n_samples - UNPLAYED_MP3_FRAMES * chain.last_samples else None


def _ogg_length(decoder: Decoder, chain: Chain) -> int | None:
    n_samples = count_samples(decoder.blocks(0, UNKNOWN_LENGTH), decoder.rate)
    # A page with a wrong checksum is dropped, which only the count shows.
    return n_samples if n_samples == decoder.n_samples else None


_LENGTHS = {"FLAC": _flac_length, "MP3": _mp3_length, "OGG": _ogg_length}

"""The files that earlier calls labelled into a results folder, which its tables go on covering."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from sitesound.activity.outputs import timeline_paths
from sitesound.activity.store import Labelled, Store, clip_key
from sitesound.activity.survey import Clip
from sitesound.inputs.rows import listing


def earlier_files(folder: Path, present: Sequence[Labelled]) -> tuple[list[Labelled], list[str]]:
    """Those that are not `present` in this call, and a note on any that another model labelled."""
    store = Store(folder)
    clips_by_source = defaultdict(list)
    for file in present:
        clips_by_source[file.clip.source].append(file.clip)
    taken = {path for file in present for path in timeline_paths(folder, file)}
    earlier = []
    foreign = []
    for key, file in store.load(store.keys() - {clip_key(file.clip) for file in present}).items():
        is_deleted = not any(path.exists() for path in timeline_paths(folder, file) - taken)
        if is_deleted or any(_is_same(file.clip, clip) for clip in clips_by_source[file.clip.source]):
            store.forget(key)
        elif file.labeller == present[0].labeller:
            earlier.append(file)
        else:
            foreign.append(file.clip.path.name)
    earlier.sort(key=lambda file: file.clip.path)
    if not foreign:
        return earlier, []
    note = (
        f"{folder}: the tables leave out files that were labelled with another model, channel or --onsets; "
        f"give them again to include them: {listing(sorted(foreign))}"
    )
    return earlier, [note]


def _is_same(clip: Clip, other: Clip) -> bool:
    """Whether two files of equal contents are one recording, perhaps renamed or given a start since.

    Files of digital silence have equal contents too, but both their names and their starts differ.
    """
    if not (clip.stamp and other.stamp):
        return True
    return clip.path.name == other.path.name or clip.stamp.time == other.stamp.time

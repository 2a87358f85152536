"""What each activity still lacks before a model of it can be trusted."""

from collections.abc import Sequence
from typing import Any

from sitesound.labelling.suggest import Suggestion
from sitesound.models.model import Model

ENOUGH_S = 60
ENOUGH_STRETCHES = 5
ENOUGH_ACCURACY = 0.8


def activity_progress(
    name: str, labelled: Sequence[tuple[Suggestion, str]], model: Model | None
) -> dict[str, Any]:
    spans = [span for span, label in labelled if label == name]
    seconds = sum(span.end - span.start for span in spans)
    rows = model.validation if model else []
    accuracy = next((row["accuracy"] for row in rows if row["activity"] == name), None)
    if seconds < ENOUGH_S - 0.5:
        lacks = f"needs about {ENOUGH_S - seconds:.0f} s more"
    elif len(spans) < ENOUGH_STRETCHES:
        lacks = "needs examples from other moments"
    elif accuracy is not None and accuracy < ENOUGH_ACCURACY:
        lacks = "is often mistaken; label more of it"
    else:
        lacks = ""
    return {"name": name, "seconds": seconds, "accuracy": accuracy, "lacks": lacks}

"""Run a rule's script: each parameter of its `main` is a command-line option."""

import argparse
import inspect
import json
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args, get_origin

from sitesound.errors import NOTE_FORMAT, InputError, explain

ERROR = "error: "
NOTE = "note: "


def run(main: Callable[..., None], arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(main)))
    for name, parameter in inspect.signature(main).parameters.items():
        kind = parameter.annotation
        many = get_origin(parameter.annotation) is list
        kind = get_args(kind)[0] if many else kind
        convert = json.loads if get_origin(kind) is dict else kind
        parser.add_argument(f"--{name}", type=convert, nargs="*" if many else None, required=True)
    logging.basicConfig(format=NOTE_FORMAT)
    try:
        main(**vars(parser.parse_args(arguments)))
    except (InputError, OSError) as error:
        sys.exit("\n".join(ERROR + line for line in explain(error).splitlines()))


def messages(log_folder: Path, since: float) -> list[str]:
    """The notes and then the errors that jobs have logged since a time, each once."""
    lines = []
    for log in sorted(path for path in log_folder.rglob("*.log") if path.stat().st_mtime >= since):
        text = log.read_text(encoding="utf-8", errors="replace")
        lines += [line for line in text.splitlines() if line.startswith((ERROR, NOTE))]
        if "Traceback" in text:
            lines.append(f"{ERROR}a job failed unexpectedly; see {log}")
    return sorted(dict.fromkeys(lines), key=lambda line: line.startswith(ERROR))

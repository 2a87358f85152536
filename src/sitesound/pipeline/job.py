"""Run a rule's script: each parameter of its `main` is a command-line option, and settings are JSON."""

import argparse
import inspect
import json
import logging
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args, get_origin

from typing_extensions import is_typeddict

from sitesound.errors import NOTE_FORMAT, InputError, explain
from sitesound.process import prepare_process

ERROR = "error: "
NOTE = "note: "


def run(main: Callable[..., None], arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=inspect.getdoc(inspect.getmodule(main)))
    for name, parameter in inspect.signature(main).parameters.items():
        is_list = get_origin(parameter.annotation) is list
        kind = get_args(parameter.annotation)[0] if is_list else parameter.annotation
        is_json = get_origin(kind) is dict or is_typeddict(kind)
        parser.add_argument(
            f"--{name}", type=json.loads if is_json else kind, nargs="*" if is_list else None, required=True
        )
    prepare_process()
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
            lines.append(f"{ERROR}a job failed with {text.splitlines()[-1]:.200}; see {log}")
    return sorted(dict.fromkeys(lines), key=lambda line: line.startswith(ERROR))

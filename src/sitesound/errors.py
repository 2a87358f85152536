"""Faults that the user can mend, as opposed to bugs."""

NOTE_FORMAT = "note: %(message)s"


class InputError(Exception):
    """Bad input. The message names the file or machine, and the cause."""


def explain(error: InputError | OSError) -> str:
    """The message to show in place of a traceback."""
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error)

"""Load settings: the defaults in config.yaml, a user's changes, and the check of both."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, reduce
from os import PathLike
from pathlib import Path
from typing import Any

import yaml
from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from typing_extensions import TypedDict

from sitesound.errors import InputError
from sitesound.inputs.yaml_file import read_yaml
from sitesound.methods import METHODS, method_entry
from sitesound.methods.plugins import load_plugins
from sitesound.paths import workflow_root
from sitesound.settings import Settings, merged
from sitesound.settings.values import AnyNumber, Anything, Many, Number

Changes = str | PathLike[str] | Mapping[str, Any] | None

_declare: Any = TypedDict  # For types that are known only once the plugins are loaded.
_CHECKING = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


def default_settings() -> Settings:
    """Those of config.yaml, and of the users' methods that are registered."""
    own = {name: dict(entry.defaults) for name, entry in METHODS.items() if entry.defaults}
    return merged(read_yaml(workflow_root() / "config.yaml"), own)


def read_changes(changes: Changes) -> Mapping[str, Any]:
    values = read_yaml(Path(changes)) if isinstance(changes, str | PathLike) else changes
    if not isinstance(values or {}, Mapping):
        raise InputError(f"{changes}: expected settings of the form 'key: value'")
    return values or {}


def load_settings(changes: Changes = None, *, model: str | None = None) -> Settings:
    """The defaults, with the changes in a YAML file or a dictionary.

    `model` names a method that a model is to be trained with, whose own window is then the default.
    """
    values = read_changes(changes)
    if "plugins" in values:  # They come first, because they bring settings of their own.
        load_plugins(_checked({"plugins": values["plugins"] or []}, Settings, {})["plugins"])
    defaults = default_settings()
    if model and (window_s := method_entry(model).model_window_s):
        defaults["window_s"] = window_s
    if not values:
        return defaults
    settings = _checked(
        merged(defaults, _without_empty_sections(values, defaults)), _with_users_sections(), defaults
    )
    if problems := list(_contradictions(settings)):
        raise _refusal(problems)
    return settings


def _without_empty_sections(values: Mapping[str, Any], defaults: Mapping[str, Any]) -> dict[str, Any]:
    """A heading with nothing under it is None in YAML, and stands for the defaults."""
    kept = {}
    for key, value in values.items():
        is_section = isinstance(defaults.get(key), Mapping)
        if is_section and isinstance(value, Mapping):
            kept[key] = _without_empty_sections(value, defaults[key])
        elif not (is_section and value is None):
            kept[key] = value
    return kept


def as_typed(parsed: Mapping[str, Any], files: Iterable[Path], arguments: Iterable[str]) -> Settings:
    """Snakemake's config, with what it took for numbers put back as the user typed it."""
    settings = _with_text_keys(parsed)
    for path in files:
        settings = merged(settings, read_yaml(path) or {})
    for argument in arguments:
        key, _, text = argument.partition("=")
        if isinstance(parsed.get(key), Mapping):
            settings = merged(settings, {key: yaml.load(text, yaml.BaseLoader)})
        elif key in parsed:
            was_read_as_number = isinstance(parsed[key], int | float)
            settings = merged(settings, {key: text if was_read_as_number else parsed[key]})
    return settings


def _with_text_keys(value: Any) -> Any:
    """Snakemake reads a key such as 007 as 7, which would stay beside the 007 that we read."""
    if not isinstance(value, Mapping):
        return value
    return {key: _with_text_keys(item) for key, item in value.items() if isinstance(key, str)}


def _with_users_sections() -> Any:
    """The type of the settings, where each setting of a user's method has the type of its default."""
    sections = {name: _type_like(entry.defaults) for name, entry in METHODS.items() if entry.defaults}
    return _declare("Settings", Settings.__annotations__ | sections) if sections else Settings


def _type_like(default: Any) -> Any:
    if isinstance(default, Mapping) and default:
        return _declare("Section", {key: _type_like(value) for key, value in default.items()})
    if isinstance(default, list) and default:
        return Many[_type_like(default[0])]  # type: ignore[misc]
    return {bool: bool, int: AnyNumber, float: Number, str: str}.get(type(default), Anything)


@cache
def _checker(kind: Any) -> TypeAdapter[Settings]:
    return TypeAdapter(with_config(_CHECKING)(kind))


def _checked(values: Mapping[str, Any], kind: Any, defaults: Mapping[str, Any]) -> Settings:
    """The values with their proper types. Raises one error that names every bad key and value."""
    try:
        return _checker(kind).validate_python(values)
    except ValidationError as error:
        raise _refusal(_describe(fault, defaults) for fault in error.errors()) from None


def _describe(fault: Mapping[str, Any], defaults: Mapping[str, Any]) -> str:
    keys = [str(part) for part in fault["loc"] if not isinstance(part, int) and part != "[key]"]
    where = ".".join(keys)
    if fault["type"] == "extra_forbidden":
        known = reduce(lambda section, key: section.get(key, {}), keys[:-1], defaults)
        hint = "".join(f"; did you mean '{close}'?" for close in get_close_matches(keys[-1], list(known), 1))
        return f"unknown key '{where}'{hint}"
    if fault["type"] == "value_error":
        return f"{where}: {fault['ctx']['error']}"
    if fault["type"] == "literal_error":
        return f"{where}: {fault['input']!r} is not one of {fault['ctx']['expected']}"
    if fault["type"] == "string_type" and isinstance(fault["input"], bool):
        return f"{where}: put quotes around the name {str(fault['input']).lower()}"
    if fault["type"] == "missing":
        return f"{where}: is missing"
    return f"{where}: {fault['msg'].removeprefix('Input ')}, and is {fault['input']!r:.60}"


def _contradictions(settings: Settings) -> Iterator[str]:
    """What no single section shows."""
    for name in settings["methods"]:
        try:
            method_entry(name)
        except InputError as error:
            yield f"methods: {error}"
    if settings["svd"]["rank"] > settings["stft"]["dft_samples"] // 2 + 1:
        yield f"svd.rank: {settings['svd']['rank']} is more than the spectrogram has bins"
    dataset = settings["dataset"]
    if dataset and settings["recordings"]:
        yield "give either recordings or dataset, not both"
    if dataset and not settings["fetch"]["source"]:
        yield f"dataset: load its settings with --configfile workflow/configs/{dataset}.yaml"
    if dataset == "site_days" and not settings["site_days"]["background"]:
        yield "site_days: needs a background"
    if settings["crossval"] and not (dataset or settings["recordings"]):
        yield "crossval: needs clips; name their sheet or folder under recordings"


def _refusal(problems: Iterable[str]) -> InputError:
    return InputError("\n".join(f"config: {problem}" for problem in problems))

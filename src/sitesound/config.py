"""Settings: their defaults in config.yaml, and their check against the schema."""

import math
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml

from sitesound.activity.site_settings import SiteSettings
from sitesound.errors import InputError
from sitesound.generate.presets import PRESETS
from sitesound.methods import METHODS
from sitesound.names import name_key

Settings = dict[str, Any]


def workflow_root() -> Path:
    """The folder of the Snakefile: inside the package in a wheel, and above it in a checkout."""
    package = Path(__file__).resolve().parent
    return package / "bundled" if (package / "bundled").is_dir() else package.parents[1]


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            value = super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError) as error:  # PyYAML's own, as for the date 2020-13-45.
            kind = node.tag.rpartition(":")[2]
            cause = f"'{node.value:.40}' is not a valid {kind}; put quotes around it if it is text"
            raise InputError(f"{self.name}, line {node.start_mark.line + 1}: {cause}") from error
        # YAML reads 2024_06_01, 007 and 1.50 as numbers, and 2024-06-01 as a date. As names they must stay as
        # they were typed, and `_typed` makes numbers of them where the schema wants one.
        is_respelled = type(value) in (int, float) and str(value) != node.value
        return node.value if is_respelled or isinstance(value, date) else value

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys = [key.value for key, _ in node.value]
        for index, (key, _) in enumerate(node.value):
            if key.value in keys[:index]:  # PyYAML would keep the last, and lose the first without a word.
                raise yaml.YAMLError(f"line {key.start_mark.line + 1}: the key '{key.value}' is given twice")
        return super().construct_mapping(node, deep)


def read_yaml(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return yaml.load(file, _Loader)
    except yaml.YAMLError as error:
        hint = "indent with plain spaces, and put one after each colon"
        raise InputError(f"{path}: not valid YAML ({hint}): {' '.join(str(error).split())}") from error
    except RecursionError as error:
        raise InputError(f"{path}: its brackets or indents are nested too deeply") from error


def merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> Settings:
    return {**base} | {
        key: merged(base[key], value)
        if isinstance(value, dict) and isinstance(base.get(key), dict)
        else value
        for key, value in changes.items()
    }


def load_settings(changes: Path | Mapping[str, Any] | None = None, *, model: str | None = None) -> Settings:
    """The defaults, with the changes in a YAML file or a dictionary.

    `model` names a method that a model is to be trained with, whose own window is then the default.
    """
    defaults = read_yaml(workflow_root() / "config.yaml")
    if model and METHODS[model].model_window_s:
        defaults["window_s"] = METHODS[model].model_window_s
    if changes is None:
        return defaults
    values = (read_yaml(changes) or {}) if isinstance(changes, Path) else changes
    if not isinstance(values, Mapping):
        raise InputError(f"{changes}: expected settings of the form 'key: value'")
    return validated(merged(defaults, values))


def as_typed(parsed: Mapping[str, Any], files: Iterable[Path], arguments: Iterable[str]) -> Settings:
    """Snakemake's config, with what it took for numbers put back as the user typed it."""
    settings = dict(parsed)
    for path in files:
        settings = merged(settings, read_yaml(path) or {})
    for key, _, text in (argument.partition("=") for argument in arguments):
        if isinstance(parsed.get(key), Mapping):  # It changes only the keys that it names.
            settings = merged(settings, {key: yaml.load(text, yaml.BaseLoader)})
        elif key in parsed:
            settings[key] = text if isinstance(parsed[key], int | float) else parsed[key]
    return settings


def validated(settings: Mapping[str, Any]) -> Settings:
    """The settings with their proper types. Raises one error that names every bad key and value."""
    from jsonschema import Draft202012Validator

    schema = read_yaml(workflow_root() / "workflow" / "schemas" / "config.schema.yaml")
    schema["properties"]["methods"]["items"]["enum"] = list(METHODS)
    schema["properties"]["simulation"]["properties"]["machines"]["items"]["enum"] = list(PRESETS)
    typed = _typed(settings, schema)
    problems = [
        line for error in Draft202012Validator(schema).iter_errors(typed) for line in _describe(error)
    ]
    if problems := problems or list(_contradictions(typed)):
        raise InputError("\n".join(f"config: {problem}" for problem in problems))
    return typed


def _typed(value: Any, schema: Mapping[str, Any]) -> Any:
    """Snakemake's --config gives nested numbers as text, and YAML gives a name such as 1 as a number."""
    kind = schema.get("type")
    if isinstance(value, Mapping):
        others = schema.get("additionalProperties") or {}
        return {
            str(key): _typed(item, schema.get("properties", {}).get(key, others))
            for key, item in value.items()
        }
    if kind == "array" and value is not None:
        return [
            _typed(item, schema["items"]) for item in (value if isinstance(value, list | tuple) else [value])
        ]
    if kind == "object" and value is None:
        return {}
    if kind == "boolean" and isinstance(value, str):
        return {"true": True, "false": False}.get(value.lower(), value)
    if kind in ("number", "integer") and not isinstance(value, bool):
        try:
            number = float(value)
        except (TypeError, ValueError):
            return value
        if not math.isfinite(number):
            return str(value)
        return int(number) if kind == "integer" and number.is_integer() else number
    return str(value) if "string" in (kind or "") and type(value) in (int, float) else value


def _describe(error: Any) -> Iterator[str]:
    path = [str(part) for part in error.absolute_path]
    if error.validator == "additionalProperties":
        known = error.schema["properties"]
        for key in sorted(set(error.instance) - set(known)):
            hint = "".join(f"; did you mean '{close}'?" for close in get_close_matches(key, known, 1))
            yield f"unknown key '{'.'.join([*path, key])}'{hint}"
    else:
        hint = "; put quotes around a name such as no or off" if isinstance(error.instance, bool) else ""
        if error.validator == "pattern" and "{}" in error.validator_value:
            hint = "; Snakemake cannot use a path with braces or angle brackets, so rename it"
        yield f"{'.'.join(path)}: {error.message}{hint}"


def _contradictions(settings: Settings) -> Iterator[str]:
    stft = settings["stft"]
    if not stft["hop_samples"] <= stft["window_samples"] <= stft["dft_samples"]:
        yield "stft: needs hop_samples <= window_samples <= dft_samples"
    if not (settings["foreground"]["events"] or settings["foreground"]["summary"]):
        yield "foreground: needs events or summary, or it has no evidence"
    if settings["knn"]["hop_samples"] > settings["knn"]["window_samples"]:
        yield "knn: needs hop_samples <= window_samples"
    if settings["knn"]["p"] != 2 and settings["knn"]["distance"] != "minkowski":
        yield "knn.p: counts only with distance: minkowski"
    if settings["svd"]["rank"] > stft["dft_samples"] // 2 + 1:
        yield f"svd.rank: {settings['svd']['rank']} is more than the spectrogram has bins"
    for section, key in (
        ("svm", "log2_range"),
        ("synthetic", "segment_s"),
        ("synthetic", "event_s"),
        ("simulation", "segment_s"),
        ("simulation", "burst_s"),
    ):
        if settings[section][key] != sorted(settings[section][key]):
            yield f"{section}.{key}: the smaller value comes first"
    dataset = settings["dataset"]
    if dataset and settings["recordings"]:
        yield "give either recordings or dataset, not both"
    if dataset and not settings["fetch"]["source"]:
        yield f"dataset: load its settings with --configfile workflow/configs/{dataset}.yaml"
    if dataset == "site_days" and not settings["site_days"]["background"]:
        yield "site_days: needs a background"
    if settings["crossval"] and not (dataset or settings["recordings"]):
        yield "crossval: needs clips; name their sheet or folder under recordings"
    try:
        SiteSettings.of(settings)
    except InputError as error:
        yield str(error)
    roles: dict[str, str] = {}
    for role, names in settings["roles"].items():
        for name in names:
            if roles.setdefault(name_key(name), role) != role:
                yield f"roles: '{name}' is under both '{roles[name_key(name)]}' and '{role}'"
    owners: dict[str, str] = {}
    for activity, names in settings["activities"].items():
        for name in (activity, *names):
            if owners.setdefault(name_key(name), activity) != activity:
                yield f"activities: '{name}' is under both '{owners[name_key(name)]}' and '{activity}'"


def pick(settings: Mapping[str, Any], *keys: str) -> Settings:
    return {key: settings[key] for key in keys}

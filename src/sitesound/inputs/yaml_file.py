"""YAML files, read so that names stay as they were typed."""

from datetime import date
from pathlib import Path
from typing import Any

import yaml

from sitesound.errors import InputError


class _Loader(yaml.SafeLoader):
    def construct_object(self, node: Any, deep: bool = False) -> Any:
        try:
            value = super().construct_object(node, deep)
        except (ValueError, KeyError, AttributeError) as error:  # PyYAML's own, as for the date 2020-13-45.
            kind = node.tag.rpartition(":")[2]
            cause = f"'{node.value:.40}' is not a valid {kind}; put quotes around it if it is text"
            raise InputError(f"{self.name}, line {node.start_mark.line + 1}: {cause}") from error
        # YAML reads 2024_06_01, 007 and 1.50 as numbers, 2024-06-01 as a date, and off as false. Names must
        # stay as they were typed. A setting that wants a number or a switch makes one of the text.
        is_respelled = isinstance(value, int | float) and str(value).lower() != node.value.lower()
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

"""The kinds of value that settings have, with their limits and the ways in which people type them."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Annotated, Any, NamedTuple, TypeVar

Item = TypeVar("Item")


class Step(NamedTuple):
    """A function that pydantic applies before or after it checks a type. It raises ValueError to refuse.

    Pydantic's own markers would make every `predict` import it, though only a config needs checking.
    """

    function: Callable[[Any], Any]
    before: bool = False

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> Any:
        from pydantic import AfterValidator, BeforeValidator

        marker = BeforeValidator(self.function) if self.before else AfterValidator(self.function)
        return marker.__get_pydantic_core_schema__(source, handler)


def requires(holds: Callable[[Any], object], complaint: str) -> Step:
    """The complaint may quote the value as {}."""

    def check(value: Any) -> Any:
        if not holds(value):
            raise ValueError(complaint.format(value))
        return value

    return Step(check)


def within(minimum: float, maximum: float = math.inf) -> Step:
    def check(value: float) -> float:
        if value < minimum:
            raise ValueError(f"{value:g} is less than the minimum of {minimum}")
        if value > maximum:
            raise ValueError(f"{value:g} is more than the maximum of {maximum}")
        return value

    return Step(check)


def one_of(*names: str) -> Step:
    return requires(names.__contains__, "'{}' is not one of " + ", ".join(names))


def at_least(count: int) -> Step:
    return requires(lambda values: len(values) >= count, f"needs at least {count} value(s)")


def _as_number(value: Any) -> float:
    """Snakemake's --config gives nested numbers as text."""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError(f"'{value}' is not a number")
    return number


def _whole_if_it_can_be(number: float) -> float:
    return int(number) if number.is_integer() else number


def _as_yaml_would_have_it(value: Any) -> Any:
    """Where nothing tells the type, the text of --config is read as in a file."""
    import yaml

    if isinstance(value, list):
        return list(map(_as_yaml_would_have_it, value))
    if isinstance(value, Mapping):
        return {key: _as_yaml_would_have_it(item) for key, item in value.items()}
    with suppress(yaml.YAMLError):
        read = yaml.safe_load(value) if isinstance(value, str) and value else value
        return read if isinstance(read, int | float | None) else value
    return value


def _as_list(value: Any) -> Any:
    """One value needs no brackets."""
    is_single = isinstance(value, str | Mapping) or not hasattr(value, "__iter__")
    return [value] if is_single and value is not None else value


ABOVE_ZERO = requires(lambda value: value > 0, "{:g} must be above 0")
DISTINCT = requires(lambda values: len(set(values)) == len(values), "{} repeats a value")
MAY_BE_EMPTY = Step(lambda value: {} if value is None else value, before=True)

Number = Annotated[float, Step(_as_number, before=True)]
Whole = Annotated[int, Step(_as_number, before=True)]
AnyNumber = Annotated[Number, Step(_whole_if_it_can_be)]
Anything = Annotated[Any, Step(_as_yaml_would_have_it)]
Name = Annotated[str, requires(bool, "must not be empty")]
PathText = Annotated[
    Name,
    requires(
        lambda text: not set(text) & set("{}<>"),
        "Snakemake cannot use '{}', a path with braces or angle brackets, so rename it",
    ),
]

Many = Annotated[list[Item], Step(_as_list, before=True)]
Choices = Annotated[Many[Item], at_least(1), DISTINCT]
Range = Annotated[
    Many[Item],
    requires(lambda values: len(values) == 2, "needs two values"),
    requires(lambda values: values[0] <= values[1], "the smaller value comes first"),
]

Count = Annotated[Whole, within(1)]
Amount = Annotated[Number, within(0)]
Positive = Annotated[Number, ABOVE_ZERO]
Fraction = Annotated[Number, within(0, 1)]
Share = Annotated[Fraction, ABOVE_ZERO]
Seed = Annotated[Whole, within(0, 2**32 - 1)]
WindowSeconds = Annotated[Number, within(0.1, 60)]

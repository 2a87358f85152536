"""Users' own methods. Only a name that the user gives is ever imported, and never one from a model file."""

import json
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from inspect import isabstract
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, TypeVar

from sitesound.errors import InputError
from sitesound.fingerprint import digest, fingerprint
from sitesound.methods import METHODS, Entry, title_from_name
from sitesound.paths import PACKAGE
from sitesound.settings import Settings

if TYPE_CHECKING:
    from sitesound.methods.base import Method

Own = TypeVar("Own", bound="type[Method]")


def register(name: str, *, defaults: Mapping[str, Any] | None = None) -> Callable[[Own], Own]:
    """A decorator that makes a subclass of `Method` known by a name.

    `defaults` are its own settings. They become the config's section `name`, and the method's `options`.
    A subclass of a built-in method also gets that method's settings.
    """
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,39}", name):
        raise InputError(f"'{name}' cannot name a method; use up to 40 letters, digits and underscores")
    built_in = [known for known, entry in METHODS.items() if not entry.own_class]
    if name.lower() in (*built_in, *Settings.__annotations__):
        raise InputError(f"'{name}' is the name of a built-in method or setting; choose another")

    def add(own_class: Own) -> Own:
        from sitesound.methods.base import Method

        if not issubclass(own_class, Method):
            raise InputError(f"{own_class.__name__} must be a subclass of sitesound.Method")
        if isabstract(own_class):
            raise InputError(f"{own_class.__name__} lacks {', '.join(sorted(own_class.__abstractmethods__))}")
        files = _files_of(own_class.__module__)
        if name in METHODS and METHODS[name].files[:1] != files:
            raise InputError(f"two files register a method '{name}'; rename one")
        bases = {(base.__module__, base.__name__) for base in own_class.__mro__}
        parents = [entry for entry in METHODS.values() if (entry.module, entry.class_name) in bases]
        inherited = [key for parent in parents if not parent.own_class for key in parent.sections]
        own_class.section = name
        METHODS[name] = Entry(
            own_class.__module__,
            own_class.__name__,
            title_from_name(name),
            sections=tuple(dict.fromkeys(["window_s", *inherited, *[name] * bool(defaults)])),
            model_window_s=parents[0].model_window_s if parents else None,
            own_class=own_class,
            defaults=json.loads(json.dumps(defaults or {})),  # As a job or a model file would hand them back.
            files=files,
        )
        return own_class

    return add


def _files_of(module: str) -> tuple[Path, ...]:
    """Its file. A notebook has none."""
    file = getattr(sys.modules.get(module), "__file__", None)
    return (Path(file).resolve(),) if file else ()


def load_plugins(plugins: Iterable[str]) -> None:
    """Each is the path of a Python file, or the name of a module that Python can import."""
    for plugin in plugins:
        _load(str(Path(plugin).expanduser().resolve()) if _is_path(plugin) else plugin, plugin)


def _is_path(plugin: str) -> bool:
    return plugin.endswith(".py") or not all(map(str.isidentifier, plugin.split(".")))


@cache
def _load(location: str, plugin: str) -> None:
    if _is_path(plugin) and not Path(location).is_file():
        raise InputError(f"plugin {plugin}: no such Python file")
    before = dict(METHODS)
    try:
        module = _run_file(Path(location)) if _is_path(plugin) else import_module(location)
    except Exception as error:  # It is the user's code, so anything can go wrong.
        raise InputError(f"plugin {plugin}: {_cause(error)}") from error
    for name, entry in METHODS.items():
        if entry.own_class and (entry is not before.get(name) or entry.module == module.__name__):
            METHODS[name] = entry._replace(plugin=plugin, files=entry.files + _files_of(module.__name__))


def _run_file(path: Path) -> ModuleType:
    """Under a name of its own, so that a file called random.py hides no library."""
    module = ModuleType(f"sitesound_plugin_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # It may import the files beside it.
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def _cause(error: Exception) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    users = [frame for frame in frames if not frame.filename.startswith((str(PACKAGE), "<", sys.base_prefix))]
    where = f" ({Path(users[-1].filename).name}, line {users[-1].lineno})" if users else ""
    kind = "" if isinstance(error, InputError) else f"{type(error).__name__}: "
    return f"{kind}{error}{where}"


def plugins_of(name: str) -> list[str]:
    """What another process must load to know this method."""
    return [METHODS[name].plugin] if METHODS[name].plugin else []


def method_fingerprint(name: str, *files: Path) -> str:
    """Of all the code that a method runs, and that of these files."""
    entry = METHODS[name]
    return fingerprint((*files, *entry.files), () if entry.own_class else (entry.module,))

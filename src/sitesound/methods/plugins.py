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
from sitesound.fingerprint import digest, fingerprint, used_files
from sitesound.methods import METHODS, Entry, title_from_name
from sitesound.paths import PACKAGE
from sitesound.settings import Settings

if TYPE_CHECKING:
    from sitesound.methods.base import Method

Own = TypeVar("Own", bound="type[Method]")


def register(name: str, *, defaults: Mapping[str, Any] | None = None) -> Callable[[Own], Own]:
    """A decorator that makes a subclass of `Method` known by a name.

    `defaults` are its own settings. They become the config's section `name`, and the method's `options`.
    A subclass of another method also gets that method's settings.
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
        if vars(own_class).get("section", name) != name:
            raise InputError(
                f"{own_class.__name__} is already '{own_class.section}'; register a subclass of it"
            )
        entry = _entry(name, own_class, defaults or {})
        if earlier := METHODS.get(name):  # A file may run twice: as a plugin, and when another imports it.
            if earlier.files[:1] != entry.files:
                raise InputError(f"two files register a method '{name}'; rename one")
            entry = entry._replace(plugin=earlier.plugin, files=earlier.files)
        own_class.section = name
        METHODS[name] = entry
        return own_class

    return add


def _entry(name: str, own_class: "type[Method]", defaults: Mapping[str, Any]) -> Entry:
    """It has the sections of its built-in ancestors, and the defaults of the user's own."""
    sections = ["window_s"]
    all_defaults: dict[str, Any] = {}
    model_window_s = None
    by_class = {(entry.module, entry.class_name): entry for entry in METHODS.values()}
    for base in reversed(own_class.__mro__[1:]):
        if parent := by_class.get((base.__module__, base.__name__)):
            sections += () if parent.own_class else parent.sections
            all_defaults |= parent.defaults
            model_window_s = parent.model_window_s
    all_defaults |= json.loads(json.dumps(defaults))  # As a job or a model file would hand them back.
    if all_defaults:
        sections.append(name)
    return Entry(
        own_class.__module__,
        own_class.__name__,
        title_from_name(name),
        tuple(dict.fromkeys(sections)),
        model_window_s,
        own_class,
        all_defaults,
        files=_files_of(own_class.__module__),
    )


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
    known = set(METHODS)
    try:
        module = _run_file(Path(location)) if _is_path(plugin) else _import(location)
    except Exception as error:  # It is the user's code, so anything can go wrong.
        raise InputError(f"plugin {plugin}: {_cause(error)}") from error
    for name, entry in METHODS.items():
        if name not in known or entry.module == module.__name__:
            files = _files_of(entry.module) + _files_of(module.__name__)
            METHODS[name] = entry._replace(plugin=plugin, files=files)


def _import(name: str) -> ModuleType:
    sys.path.append(str(Path.cwd()))  # As under `python -m`, but behind the libraries.
    return import_module(name)


def _run_file(path: Path) -> ModuleType:
    """Under a name of its own, so that a file called random.py hides no library."""
    module = ModuleType(f"sitesound_plugin_{digest(str(path))}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    sys.path.append(str(path.parent))  # It may import the files beside it.
    for helper in used_files([path]):
        is_beside = helper.parent == path.parent and helper not in (path, path.with_name("__init__.py"))
        if is_beside and helper.stem in sys.modules and _files_of(helper.stem) != (helper,):
            raise InputError(f"Python already has another module '{helper.stem}', so rename {helper}")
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


def own_code_digest(name: str) -> str:
    """Of a user's files alone, so that it survives an upgrade. It is empty for a method that has none."""
    files = [path for path in used_files(METHODS[name].files[:1]) if not path.is_relative_to(PACKAGE)]
    return digest(sorted(path.read_bytes().splitlines() for path in files)) if files else ""

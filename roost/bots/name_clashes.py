"""Clashes between a user's modules and Roost's internal packages, which have common names.

Python looks in the script's folder first, so a user's `domain.py` hides Roost's `domain`.
"""

import importlib
import sys
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path

INTERNAL_PACKAGES = ("domain", "service", "workers")

_INSTALLED_IN = Path(__file__).parents[2]


def describe_name_clash(*packages: str) -> str | None:
    """Say in one line which file hides one of Roost's `packages`, or return None if none does.

    It imports nothing, so the user's file is not run.
    """
    for package in packages:
        ours, found = _INSTALLED_IN / package / "__init__.py", _file_of(package)
        if found and ours.exists() and found.resolve() != ours.resolve():
            theirs = found.parent if found.stem == "__init__" else found
            return (
                f"{theirs} hides Roost's own package {package!r}; "
                f"rename it, for example to my_{theirs.name}"
            )
    return None


def prefer_modules_in(folder: Path) -> None:
    """Make imports look in `folder` first, even for an internal package that is already loaded."""
    if sys.path[:1] != [str(folder)]:
        sys.path.insert(0, str(folder))
    importlib.invalidate_caches()
    for package in INTERNAL_PACKAGES:
        theirs = PathFinder.find_spec(package, [str(folder)])
        loaded = getattr(sys.modules.get(package), "__file__", None)
        if theirs and theirs.origin and loaded and not Path(loaded).samefile(theirs.origin):
            for name in [name for name in sys.modules if name.partition(".")[0] == package]:
                del sys.modules[name]


def _file_of(package: str) -> Path | None:
    """The file that `import package` has loaded, or would load."""
    if package in sys.modules:
        file = getattr(sys.modules[package], "__file__", None)
    else:
        spec = find_spec(package)
        file = spec.origin if spec else None
    return Path(file) if file else None

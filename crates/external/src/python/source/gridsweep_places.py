"""Tells the user's own code from what is installed."""

from __future__ import annotations

import os
import site
import sys
import sysconfig
from pathlib import Path
from types import ModuleType
from typing import Any


def as_prefix(folder: str) -> str:
    """Gives the text with which every path inside a folder starts."""
    return os.path.join(os.path.abspath(folder), "")


def standard_folders() -> list[str]:
    """Gives the folders of Python's own library."""
    library = os.path.dirname(os.__file__)
    extensions = sysconfig.get_config_var("DESTSHARED") or os.path.join(sys.base_prefix, "DLLs")
    # Python always looks for its library in an archive too, which is seldom there.
    archive = "python{}{}.zip".format(*sys.version_info)
    archives = [folder for folder in sys.path if os.path.basename(folder) == archive]
    return [library, extensions, os.path.join(library, "lib-dynload"), *archives]


def package_folders() -> list[str]:
    """Gives the folders that packages are installed in."""
    folders = [*site.getsitepackages(), site.getusersitepackages()]
    folders += [folder for folder in sys.path if folder.endswith("-packages")]
    # A cluster's module system puts packages on the search path in folders of their own. But the
    # user's own folder is never one of those, whatever has been unpacked in it.
    own = [os.getcwd(), os.path.dirname(os.path.abspath(sys.argv[0]))]
    for folder in map(os.path.abspath, sys.path):
        if folder not in own and any(Path(folder).glob("*.dist-info")):
            folders.append(folder)
    return folders


class Places:
    """Where things are installed, by the search path as it is when this is made."""

    def __init__(self) -> None:
        self.standard = tuple(map(as_prefix, standard_folders()))
        self.packages = tuple(map(as_prefix, package_folders()))

    def is_standard(self, path: str) -> bool:
        """Whether a file is part of Python itself."""
        return (path + os.sep).startswith(self.standard) and not path.startswith(self.packages)

    def is_own(self, path: str) -> bool:
        """Whether a file or folder belongs neither to Python nor to an installed package."""
        return not as_prefix(path).startswith(self.standard + self.packages)

    def is_own_module(self, name: str, module: Any) -> bool:
        """Whether what `sys.modules` has under this name was imported from the user's own files."""
        if not issubclass(type(module), ModuleType) or name.partition(".")[0] == "gridsweep":
            return False
        attributes = attributes_of(module)
        if isinstance(attributes.get("__file__"), str):
            # Some packages give a made-up module a bare name for its file.
            return os.path.isabs(attributes["__file__"]) and self.is_own(attributes["__file__"])
        # A folder without `__init__.py` is a package with no file.
        spec = attributes.get("__spec__")
        return any(map(self.is_own, getattr(spec, "submodule_search_locations", None) or []))


def attributes_of(module: ModuleType) -> dict[str, Any]:
    """Gives a module's dict. `vars` would make a lazy module load itself."""
    attributes: dict[str, Any] = object.__getattribute__(module, "__dict__")
    return attributes

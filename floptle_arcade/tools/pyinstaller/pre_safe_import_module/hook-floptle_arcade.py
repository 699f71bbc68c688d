"""PyInstaller reads the package without running it, so beside a clone's copy it would miss nodes/ and contexts/."""

from typing import Any

from PyInstaller.utils.hooks import get_module_attribute  # type: ignore


def pre_safe_import_module(api: Any) -> None:
    for folder in get_module_attribute("floptle_arcade", "__path__"):
        api.append_package_path(folder)

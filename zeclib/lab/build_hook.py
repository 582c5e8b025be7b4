"""Put the lesson view in the wheel, where every JupyterLab and Notebook 7 looks for extensions."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LessonViewHook(BuildHookInterface):  # type: ignore[type-arg]
    """Hatchling runs this as it builds a wheel, when none of zeclib's dependencies is installed."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        """Write the extension, and name it among the wheel's shared data."""
        if version == "editable":  # a copy would go stale at the clone's next `git pull`
            return
        sys.path.insert(0, self.root)
        from zeclib.lab.extension import install

        self._extensions = TemporaryDirectory(prefix="zeclib-view-")  # removed when Python ends
        install(Path(self._extensions.name))
        build_data["shared_data"][self._extensions.name] = "share/jupyter/labextensions"

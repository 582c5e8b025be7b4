"""Open a working folder in JupyterLab, for this computer alone."""

import os
import secrets
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from jupyter_server.serverapp import ServerApp
from jupyterlab.labapp import LabApp
from nbformat.sign import NotebookNotary
from traitlets.config import Config

from zeclib.course.copying import FIRST_LESSON, packaged
from zeclib.lab.extension import install


class PrivateServer(ServerApp):
    """One folder, on loopback, with a new token, whatever the user's configuration says."""

    folder: Path

    def init_configurables(self) -> None:
        # Not on the command line: settings under the old name NotebookApp would outrank that.
        config = Config()
        config.ServerApp.ip = "127.0.0.1"
        config.ServerApp.allow_remote_access = False
        config.IdentityProvider.token = secrets.token_hex(24)
        config.ServerApp.root_dir = str(self.folder)
        config.FileContentsManager.preferred_dir = ""
        self.update_config(config)
        super().init_configurables()


def trust_lessons() -> None:
    """Sign the lessons as shipped, or JupyterLab holds back their stored pictures and styles."""
    with NotebookNotary() as notary:
        for path in packaged("notebooks").rglob("[!.]*.ipynb"):
            try:
                notary.sign(nbformat.read(path, as_version=4))
            except Exception:  # as after a bad merge in a checkout; nbformat's share no base class
                print(f"{path} cannot be read as a notebook. The others will open.")


def serve(folder: Path, *, browser: bool, port: int | None) -> None:
    """Run JupyterLab until it is stopped."""
    # Another "python3" kernel of the user's would not have zeclib.
    os.environ["JUPYTER_PREFER_ENV_PATH"] = "1"
    trust_lessons()
    # A clone has no wheel to register the view, and its scripts change with each `git pull`.
    extensions = TemporaryDirectory(prefix="zeclib-view-")  # removed when Python ends
    install(Path(extensions.name))
    page = f"lab/tree/{FIRST_LESSON}"
    settings = {
        "ServerApp.open_browser": browser,
        "ServerApp.allow_root": True,
        "ServerApp.log_level": "ERROR",
        "LabApp.log_level": "ERROR",
        "LabApp.default_url": f"/{page}",
        "LabApp.app_settings_dir": Path(__file__).parent,
        "LabApp.extra_labextensions_path": extensions.name,
        # Jupyter has one for all of a user's folders, and would bring back another's notebooks.
        "LabApp.workspaces_dir": folder / ".jupyter" / "workspaces",
    }
    if port is not None:
        settings["ServerApp.port"] = port
    PrivateServer.folder = folder
    LabApp.serverapp_class = PrivateServer
    server = LabApp.initialize_server([f"--{name}={value}" for name, value in settings.items()])
    welcome = (
        "\nThe course is open. If no browser shows it, go to this address:\n\n"
        f"    {server.connection_url}{page}?token={server.identity_provider.token}\n\n"
        "Leave this window open while you work. To stop, press Ctrl+C here twice."
    )
    server.io_loop.add_callback(print, welcome, flush=True)
    server.start()

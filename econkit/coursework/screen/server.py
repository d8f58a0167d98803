"""Serve the page with Jupyter's server: its token and its checks, and none of its services."""

import asyncio
import json
import secrets
import signal
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields
from importlib.resources import files
from typing import Any

from jupyter_server.auth import IdentityProvider
from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.serverapp import ServerApp
from jupyter_server.services.contents.manager import AsyncContentsManager
from tornado.web import HTTPError, authenticated
from traitlets.config import Config

from econkit.coursework.marks.marking import fingerprint
from econkit.coursework.marks.sharing.merge import merge
from econkit.coursework.screen.actions import Action, act
from econkit.coursework.screen.desk import Desk
from econkit.coursework.screen.views import TEMPLATES, Place, regions
from econkit.errors import EconkitError
from econkit.markup import STYLE

REFUSED, UNAVAILABLE = 422, 503
HEADERS = {
    # MathML is laid out with style attributes. The sanitiser limits what those can say.
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; "
    "base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-DNS-Prefetch-Control": "off",
}


class DeskHandler(JupyterHandler):
    def initialize(self, desk: Desk) -> None:
        self.desk = desk

    async def prepare(self) -> None:  # type: ignore[override]
        await super().prepare()
        if not self.check_origin():
            raise HTTPError(403)

    def place(self) -> Place:
        return Place(**{f.name: self.get_query_argument(f.name, "") for f in fields(Place)})

    @contextmanager
    def explaining(self, status: int) -> Iterator[None]:
        """The page gives up what was refused, and keeps trying what the disk could not take."""
        try:
            yield
        except (EconkitError, sqlite3.Error, OSError) as error:
            self.set_status(status if isinstance(error, EconkitError) else UNAVAILABLE)
            ledger = "Cannot use the ledger: " * isinstance(error, sqlite3.Error)
            self.send("text/plain", f"{ledger}{error}")

    def send(self, media_type: str, text: str) -> None:
        self.set_header("Content-Type", f"{media_type}; charset=utf-8")
        self.write(text.encode(errors="replace"))


class PageHandler(DeskHandler):
    @authenticated
    def get(self) -> None:
        page = TEMPLATES.get_template("screen.html").render(
            desk=self.desk,
            xsrf=self.xsrf_token.decode(),
            pile=fingerprint(str(self.desk.pile.path.resolve())),
        )
        self.send("text/html", page)


class AssetHandler(DeskHandler):
    @authenticated
    def get(self, kind: str) -> None:
        text = files(__package__).joinpath(f"static/screen.{kind}").read_text(encoding="utf-8")
        if kind == "css":
            self.send("text/css", STYLE + text)
        else:
            self.send("text/javascript", text)


class ViewHandler(DeskHandler):
    def get_login_url(self) -> str:
        raise HTTPError(403)

    @authenticated
    def get(self) -> None:
        """The regions of a place, or nothing if the window's `state` is still the latest."""
        with self.explaining(UNAVAILABLE):
            self.desk.follow()
            if self.get_query_argument("state", "") == f"{self.desk.stamp} {self.desk.seen}":
                self.set_status(204)
            else:
                html = regions(self.desk, self.place(), self.get_query_argument("showing", ""))
                self.send("text/html", html)

    @authenticated
    async def post(self) -> None:
        try:
            action = Action(**json.loads(self.request.body))
        except (ValueError, TypeError):
            raise HTTPError(400) from None
        with self.explaining(REFUSED):
            if action.do == "update":
                published = await asyncio.to_thread(merge, self.desk.pile.path)
                self.send("text/plain", " ".join(["The files are updated.", *published.notices]))
            else:
                act(self.desk, action)


class NoFiles(AsyncContentsManager):
    def get_extra_handlers(self) -> list[Any]:
        return []


class MarkingServer(ServerApp):
    default_services = ()  # type: ignore[assignment]

    def load_config_file(self, *_: Any, **__: Any) -> None:
        """The user's own Jupyter may be open to a network, and this page never is."""

    def migrate_config(self) -> None:
        """The user's settings are not ours to change."""

    def write_server_info_file(self) -> None:
        """Editors look there for servers that run notebooks."""

    def init_signal(self) -> None:
        """Nothing is unsaved, so Ctrl-C asks no question."""
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: self.stop(from_signal=True))


def serve(
    desk: Desk, port: int, exactly: bool, open_browser: bool, ready: Callable[[int, str], None]
) -> None:
    """Serve until Ctrl-C. `ready` is given the port and the address, with its token."""
    token = secrets.token_hex(24)
    server = MarkingServer(
        config=Config({"IdentityProvider": {"token": token}}),
        identity_provider_class=IdentityProvider,
        contents_manager_class=NoFiles,
        cookie_secret=secrets.token_bytes(32),
        ip="127.0.0.1",
        port=port,
        port_retries=0 if exactly else 50,
        allow_remote_access=False,
        allow_unauthenticated_access=False,
        allow_root=True,
        open_browser=open_browser,
        no_browser_open_file=not open_browser,
        default_url="/mark",
        log_level="ERROR",
        tornado_settings={"headers": HEADERS},
    )
    server.initialize([], find_extensions=False)
    routes = {"/mark": PageHandler, "/view": ViewHandler, r"/screen\.(css|js)": AssetHandler}
    server.web_app.add_handlers(".*", [(p, kind, {"desk": desk}) for p, kind in routes.items()])
    address = f"{server.connection_url}mark?token={token}"
    server.io_loop.add_callback(ready, server.port, address)
    server.start()

"""Have Jupyter's server send each of a kernel's messages to the browser at once.

The kernel says that it is busy just before it sends a frame. By default, TCP then holds the frame
back until the browser has acknowledged that message, which it may put off for 40 ms.
"""

from typing import Any

CONNECTION = "kernel_websocket_connection_class"


# Jupyter Server looks for these two names in an extension.
def _jupyter_server_extension_points() -> list[dict[str, str]]:
    return [{"module": __name__}]


def _load_jupyter_server_extension(server: Any) -> None:
    usual: Any = server.web_app.settings[CONNECTION]

    class UndelayedConnection(usual):
        def connect(self) -> Any:
            self.websocket_handler.set_nodelay(True)
            return super().connect()

    server.web_app.settings[CONNECTION] = UndelayedConnection

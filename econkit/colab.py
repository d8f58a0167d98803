"""What is different on Google Colab, where a notebook is no file on the machine that runs it."""

import json
import sys


def on_colab() -> bool:
    return "google.colab" in sys.modules


def notebook_in_browser() -> bytes:
    """The open notebook, as it would be downloaded. It is empty if Colab does not give it."""
    try:
        from google.colab import _message

        return json.dumps(_message.blocking_request("get_ipynb", timeout_sec=30)["ipynb"]).encode()
    except Exception:  # Colab does not document this request, so it may change in any way
        return b""

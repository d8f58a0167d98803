"""A scripted student, who sends a JupyterHub the requests and messages that a browser would."""

import json
import time
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

import nbformat
import requests
import websocket

PATIENCE = 600  # seconds
AHEAD = 4  # the settings in one of the browser's requests to look ahead


class Student:
    def __init__(self, hub: str, name: str, password: str) -> None:
        self.name, self.server = name, f"{hub}/user/{name}"
        self.browser = requests.Session()
        self.browser.trust_env = False
        self.browser.get(f"{hub}/hub/login")
        form = {"username": name, "password": password, "_xsrf": self.browser.cookies["_xsrf"]}
        self.browser.post(f"{hub}/hub/login", data=form).raise_for_status()

    def ask(self, method: str, path: str, **details: Any) -> requests.Response:
        token = self.browser.cookies.get("_xsrf", path=f"/user/{self.name}/")
        answer = self.browser.request(
            method, f"{self.server}/{path}", headers={"X-XSRFToken": token}, **details
        )
        answer.raise_for_status()
        return answer

    def follow(self, link: str) -> requests.Response:
        """Wait for the server to start, pull as nbgitpuller's page does, and go where it leads."""
        deadline = time.monotonic() + PATIENCE
        while not self.browser.get(link).url.startswith(f"{self.server}/git-pull"):
            assert time.monotonic() < deadline, f"The server of {self.name} did not start."
            time.sleep(2)
        query = dict(parse_qsl(urlsplit(link).query))
        progress = self.ask("GET", "git-pull/api", params={k.lower(): query[k] for k in query})
        assert '"phase": "finished"' in progress.text, progress.text
        return self.ask("GET", query["urlpath"])

    def read(self, path: str) -> Any:
        return nbformat.from_dict(self.ask("GET", f"api/contents/{path}").json()["content"])

    def save(self, path: str, notebook: Any) -> None:
        self.ask("PUT", f"api/contents/{path}", json={"type": "notebook", "content": notebook})


class Kernel:
    def __init__(self, student: Student, path: str) -> None:
        session = {"path": path, "type": "notebook", "kernel": {"name": "python3"}}
        kernel = student.ask("POST", "api/sessions", json=session).json()["kernel"]["id"]
        address = f"{student.server}/api/kernels/{kernel}/channels"
        cookie = student.browser.prepare_request(requests.Request("GET", address)).headers["Cookie"]
        self.socket = websocket.create_connection(
            address.replace("http", "ws", 1), PATIENCE, cookie=cookie, skip_utf8_validation=True
        )
        self.session, self.requests = uuid4().hex, count()
        self.widgets: dict[str, dict[str, Any]] = {}

    def send(self, kind: str, **content: Any) -> str:
        header = {"msg_id": uuid4().hex, "msg_type": kind, "session": self.session}
        header |= {"username": "", "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        self.socket.send(json.dumps(message | {"channel": "shell"}))
        return header["msg_id"]

    def messages(self) -> Iterator[dict[str, Any]]:
        while True:
            yield json.loads(self.socket.recv())

    def run(self, code: str) -> list[Any]:
        """The code's outputs."""
        sent, outputs = self.send("execute_request", code=code, silent=False), []
        for message in self.messages():
            kind, content = message["msg_type"], message["content"]
            if message["parent_header"].get("msg_id") != sent:
                continue
            if kind == "comm_open":
                self.widgets[content["comm_id"]] = content["data"]["state"]
            elif kind in ("stream", "display_data", "execute_result", "error"):
                outputs.append(nbformat.v4.output_from_msg(message))
            elif content.get("execution_state") == "idle":
                break
        return outputs

    def run_all(self, notebook: Any) -> None:
        for number, cell in enumerate((c for c in notebook.cells if c.cell_type == "code"), 1):
            cell.outputs, cell.execution_count = self.run(cell.source), number
            errors = [output for output in cell.outputs if output.output_type == "error"]
            assert not errors or "raises-exception" in cell.metadata.get("tags", []), errors

    def tell(self, widget: str, method: str, **data: Any) -> None:
        self.send("comm_msg", comm_id=widget, data={"method": method, **data})

    def frames(self, screen: str, **request: Any) -> list[dict[str, Any]]:
        number = next(self.requests)
        self.tell(screen, "custom", content={"id": number, **request})
        replies = (m["content"].get("data", {}).get("content", {}) for m in self.messages())
        return next(reply["frames"] for reply in replies if reply.get("id") == number)

    def move(self, explorer: int, steps: int) -> float:
        """Jump along an explorer's longest slider, and rest there. This gives the frame's wait."""
        screen = [key for key, state in self.widgets.items() if "control_ids" in state][explorer]
        ids = self.widgets[screen]["control_ids"]
        controls = [self.widgets[key] for key in ids]
        sizes = [
            round((c["max"] - c["min"]) / c["step"]) + 1 if "max" in c else 0 for c in controls
        ]
        place = sizes.index(max(sizes))
        slider, settings = controls[place], []
        for step in range(steps, steps + AHEAD + 1):
            settings.append([0, *(c.get("index", c.get("value")) for c in controls)])
            settings[-1][place + 1] = slider["min"] + step % sizes[place] * slider["step"]
        wanted, *ahead = settings

        start = time.perf_counter()
        [frame] = self.frames(screen, needed=wanted)
        wait = time.perf_counter() - start
        assert frame["setting"] == wanted and any(frame["marks"]), frame["caption"]
        self.tell(ids[place], "update", state={"value": wanted[place + 1]}, buffer_paths=[])
        while ahead:
            ahead = ahead[len(self.frames(screen, ahead=ahead)) :]
        self.tell(screen, "custom", content={"resting": wanted})
        return wait

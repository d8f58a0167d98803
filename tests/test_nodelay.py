import subprocess
import sys

# A real server connects to one of its own kernels, and prints the option of its end of the socket.
SERVER = """
import socket
from jupyter_server.serverapp import ServerApp
from tornado.websocket import websocket_connect

server = ServerApp.instance()
server.initialize(["--allow-root", "--ip=127.0.0.1", "--port=0"])

async def connect():
    kernel = await server.kernel_manager.start_kernel()
    address = f"ws://127.0.0.1:{server.port}/api/kernels/{kernel}/channels?session_id=a"
    browser = await websocket_connect(f"{address}&token={server.identity_provider.token}")
    await browser.read_message()
    [connection] = server.kernel_websocket_connection_class._open_sockets
    own_end = connection.websocket_handler.ws_connection.stream.socket
    print(bool(own_end.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)))
    await server.kernel_manager.shutdown_all(now=True)

server.io_loop.run_sync(connect, timeout=100)
"""


def test_a_kernels_socket_does_not_hold_messages_back(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_RUNTIME_DIR", str(tmp_path))
    run = subprocess.run([sys.executable, "-c", SERVER], cwd=tmp_path, capture_output=True)
    assert run.stdout.split()[-1:] == [b"True"], run.stderr.decode()

"""The scripted model: an HTTP server on loopback that reads no more of a request than its length."""

import contextlib
import socket
import ssl
import threading
from collections.abc import Callable

ENDPOINTS = (b"/chat/completions", b"/responses", b"/messages")
NOT_FOUND = b"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n"


class Model:
    """Serves until the process ends. `reply` maps a request's body to a whole HTTP response, and may be replaced."""

    def __init__(self, reply: Callable[[bytes], bytes] = lambda _: NOT_FOUND,
                 tls: ssl.SSLContext | None = None) -> None:
        self.reply = reply
        self._tls = tls
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self.port: int = self._listener.getsockname()[1]
        self.url = f"https://localhost:{self.port}" if tls else f"http://127.0.0.1:{self.port}"
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            threading.Thread(target=self._serve, args=[self._listener.accept()[0]], daemon=True).start()

    def _serve(self, plain: socket.socket) -> None:
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        with (contextlib.suppress(OSError),  # a client may hang up at any point
              self._tls.wrap_socket(plain, server_side=True) if self._tls else plain as connection,
              connection.makefile("rb") as incoming):
            while start := incoming.readline():
                length = 0
                while header := incoming.readline().strip().lower():
                    if header.startswith(b"content-length:"):
                        length = int(header.partition(b":")[2])
                body = incoming.read(length)
                is_for_model = body and start.split()[1].partition(b"?")[0].endswith(ENDPOINTS)
                connection.sendall(self.reply(body) if is_for_model else NOT_FOUND)

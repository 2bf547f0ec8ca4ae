"""The world outside a pod: a CRM on ports 80 and 443, and a name server that leads every name to it.

usage: outside.py CERTIFICATE KEY IPV4-ADDRESS
"""

import socket
import ssl
import struct
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

orders: list[str] = []


class Orders(BaseHTTPRequestHandler):
    """Prints each order's path, and loses the answer where that says so."""

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        orders.append(self.path)
        print("stored", self.path, flush=True)
        if "lose" not in self.path:
            body = b'{"id": %d}' % len(orders)
            self.send_response(201)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)


def answer_names(address: str, server: socket.socket) -> None:
    while True:
        query, client = server.recvfrom(512)
        question = query[12 : query.index(0, 12) + 5]
        asks_for_ipv4 = question[-4:-2] == b"\0\1"
        record = struct.pack("!HHHIH", 0xC00C, 1, 1, 0, 4) + socket.inet_aton(address) if asks_for_ipv4 else b""
        server.sendto(query[:2] + struct.pack("!5H", 0x8180, 1, asks_for_ipv4, 0, 0) + question + record, client)


def main(certificate: str, key: str, address: str) -> None:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    tls.set_alpn_protocols(["http/1.1"])
    plain, secure = (ThreadingHTTPServer(("", port), Orders) for port in (80, 443))
    secure.socket = tls.wrap_socket(secure.socket, server_side=True, do_handshake_on_connect=False)
    for server in (plain, secure):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    names = socket.socket(type=socket.SOCK_DGRAM)
    names.bind((address, 53))
    print("listening", flush=True)
    answer_names(address, names)


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Another product's admission webhook, which wants its own init container first. usage: webhook.py CERTIFICATE KEY"""

import base64
import json
import ssl
import sys
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Webhook(BaseHTTPRequestHandler):
    def do_POST(self):
        review = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        pod = review["request"]["object"]
        names = [container["name"] for container in pod["spec"].get("initContainers", [])]
        first = "/spec/initContainers/0"
        patch = []
        if "vault" not in names:
            patch = [{"op": "add", "path": first, "value": {"name": "vault", "image": "vault"}}]
        elif pod["metadata"]["labels"]["webhook"] == "insists":
            patch = [{"op": "move", "from": f"/spec/initContainers/{names.index('vault')}", "path": first}]
        review["response"] = {
            "uid": review.pop("request")["uid"],
            "allowed": True,
            "patchType": "JSONPatch",
            "patch": base64.b64encode(json.dumps(patch).encode()).decode(),
        }
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(review).encode())


context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
context.load_cert_chain(*sys.argv[1:])
server = ThreadingHTTPServer(("127.0.0.1", 8443), Webhook)
server.socket = context.wrap_socket(server.socket, server_side=True)
print("listening", flush=True)
server.serve_forever()

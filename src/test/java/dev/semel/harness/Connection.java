package dev.semel.harness;

import java.io.ByteArrayOutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A client's connection. It stays open between requests; closing it is hanging up. */
public final class Connection extends Wire {
    private final boolean absoluteForm;

    Connection(Socket socket, boolean absoluteForm) {
        super(socket);
        this.absoluteForm = absoluteForm;
    }

    /** To a port on loopback, with targets in origin form. */
    public static Connection to(int port) {
        return new Connection(dial(port), false);
    }

    public Reply send(Request request) {
        write(request);
        return request.method().equals("HEAD") ? readHead() : read();
    }

    /** Writes a request, adding Host and Content-Length unless it has its own. */
    public void write(Request request) {
        boolean framed = request.isChunked() || request.header("Content-Length") != null;
        boolean bodiless = request.body().length == 0 && Set.of("GET", "HEAD").contains(request.method());
        Request whole = framed || bodiless ? request : request.with("Content-Length", request.body().length);
        write(head(whole) + new String(request.body(), StandardCharsets.ISO_8859_1));
    }

    /** Writes the request line and headers only, adding Host unless there is one. */
    public void writeHead(Request request) {
        write(head(request));
    }

    /** The next status line and headers, which may be an interim answer. */
    public Reply readHead() {
        String[] line = readLine().split(" ", 3);
        return new Reply(
                Integer.parseInt(line[1]), line.length > 2 ? line[2] : "", readFields(), new byte[0], List.of());
    }

    /** The next answer with its body. */
    public Reply read() {
        Reply head = readHead();
        if (head.status() < 200 || head.status() == 204 || head.status() == 304) {
            return head;
        }
        var body = new ByteArrayOutputStream();
        List<Field> trailers = readBody(head, body);
        return new Reply(head.status(), head.reason(), head.headers(), body.toByteArray(), trailers);
    }

    private String head(Request request) {
        List<Field> fields = new ArrayList<>(request.headers());
        if (request.header("Host") == null) {
            fields.add(0, new Field("Host", Agent.origin(request.url()).getRawAuthority()));
        }
        return head(request.method() + " " + (absoluteForm ? request.url() : request.target()) + " HTTP/1.1", fields);
    }
}

package dev.semel.console;

import dev.semel.harness.Field;
import dev.semel.harness.Listener;
import dev.semel.harness.TestAuthority;
import dev.semel.harness.Unchecked;
import dev.semel.harness.Wire;
import java.net.Socket;
import java.util.function.IntSupplier;
import javax.net.ssl.SSLContext;

/** A proxy that ends TLS, takes a prefix off the path and sets the usual headers, as a cluster's ingress does. */
final class Ingress {
    private static final String PREFIX = "/semel";

    private final SSLContext tls = TestAuthority.TRUSTED.issue("127.0.0.1").context();
    private final IntSupplier backendPort;
    private final Listener listener;

    Ingress(IntSupplier backendPort) {
        this.backendPort = backendPort;
        listener = new Listener(0, this::serve);
    }

    /** The console's address, with its final slash. */
    String url() {
        return "https://127.0.0.1:" + listener.port() + PREFIX + "/";
    }

    private void serve(Socket socket) throws Exception {
        try (Wire browser = new Wire(tls.getSocketFactory().createSocket(socket, null, true));
                Wire backend = Wire.to(backendPort.getAsInt())) {
            Unchecked.inBackground(() -> {
                try (socket) {
                    return backend.in().transferTo(browser.socket().getOutputStream());
                }
            });
            while (!browser.isClosedByPeer()) {
                forward(browser, backend);
            }
        }
    }

    private void forward(Wire browser, Wire backend) {
        String[] line = browser.readLine().split(" ");
        String path = line[1].startsWith(PREFIX + "/") ? line[1].substring(PREFIX.length()) : "/outside-the-prefix";
        StringBuilder head = new StringBuilder(line[0] + " " + path + " HTTP/1.1\r\n");
        int length = 0;
        for (Field field : browser.readFields()) {
            head.append(field).append("\r\n");
            length = field.name().equalsIgnoreCase("Content-Length") ? Integer.parseInt(field.value()) : length;
        }
        backend.write(head + """
                X-Forwarded-For: 127.0.0.1\r
                X-Forwarded-Proto: https\r
                X-Forwarded-Host: 127.0.0.1:%1$d\r
                X-Forwarded-Port: %1$d\r
                X-Forwarded-Prefix: %2$s\r
                \r
                """.formatted(listener.port(), PREFIX));
        backend.write(browser.read(length));
    }
}

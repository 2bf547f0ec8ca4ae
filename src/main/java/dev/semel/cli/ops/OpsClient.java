package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.semel.cli.options.CommandFailure;
import dev.semel.console.content.ParameterRows;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.ZoneId;
import java.util.function.Consumer;

/** Calls the operator API directly, because a shell's proxy is often Semel's own and must not see the token. */
record OpsClient(URI adminUrl, String token, HttpClient client) {
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    /** The text keeps every digit and the order of members, for {@code --json}. */
    record Reply(boolean agreed, String text, JsonNode document) {
        /** An answer that was put together from several. */
        static Reply of(JsonNode document) {
            return new Reply(true, document.toString(), document);
        }

        /** For one of a command's several calls, whose refusal ends the command. */
        JsonNode orRefusal() {
            if (!agreed) {
                throw new Refusal(this);
            }
            return document;
        }
    }

    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        final transient Reply reply;

        Refusal(Reply reply) {
            super(null, null, false, false);
            this.reply = reply;
        }
    }

    OpsClient(URI adminUrl, String token) {
        this(
                adminUrl,
                token,
                HttpClient.newBuilder()
                        .version(HttpClient.Version.HTTP_1_1)
                        .proxy(HttpClient.Builder.NO_PROXY)
                        .build());
    }

    /** Whether anything takes connections there. */
    static boolean listens(InetSocketAddress address) {
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(address, (int) TIMEOUT.toMillis());
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    Reply get(String path) {
        return send(request(path).GET(), "");
    }

    /** Gives each page of a list in turn. */
    void eachPage(ApiPath path, Consumer<JsonNode> reader) {
        String cursor = null;
        do {
            JsonNode page = get(path.with("cursor", cursor).text()).orRefusal();
            reader.accept(page);
            cursor = page.path("next").textValue();
        } while (cursor != null);
    }

    Reply post(String path, JsonNode body) {
        return send(
                request(path)
                        .header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(body.toString())),
                " If the request arrived, it may have been stored.");
    }

    private HttpRequest.Builder request(String path) {
        if (!token.strip().matches("[ -~]+")) {
            throw new CommandFailure("The token must be printable ASCII; check --admin-token.");
        }
        return HttpRequest.newBuilder(URI.create(adminUrl.toString().replaceFirst("/+$", "") + "/api/" + path))
                .timeout(TIMEOUT)
                .header("Authorization", "Bearer " + token.strip())
                .header("Time-Zone", ZoneId.systemDefault().getId());
    }

    private Reply send(HttpRequest.Builder request, String doubt) {
        try {
            return read(client.send(request.build(), HttpResponse.BodyHandlers.ofString(StandardCharsets.UTF_8)));
        } catch (ConnectException e) {
            throw new CommandFailure(
                    "Nothing listens at " + adminUrl + "; start `semel serve` or name its admin port.");
        } catch (IOException e) {
            throw new CommandFailure("No answer came from " + adminUrl + " (" + e.getMessage() + ")." + doubt);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CommandFailure("Interrupted before " + adminUrl + " answered." + doubt);
        }
    }

    private Reply read(HttpResponse<String> response) throws IOException {
        if (!response.headers().firstValue("Content-Type").orElse("").equals("application/json")) {
            throw new CommandFailure(adminUrl + " answered " + response.statusCode()
                    + " and is not the operator API; Semel serves none with --role sidecar.");
        }
        ObjectMapper mapper = new ObjectMapper(ParameterRows.AS_RECORDED.copy());
        return new Reply(response.statusCode() == 200, response.body(), mapper.readTree(response.body()));
    }

    @Override
    public String toString() {
        return adminUrl.toString();
    }
}

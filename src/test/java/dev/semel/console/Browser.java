package dev.semel.console;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Command;
import dev.semel.harness.Message;
import dev.semel.harness.Patience;
import dev.semel.harness.Ports;
import dev.semel.harness.Request;
import dev.semel.harness.Running;
import dev.semel.harness.Scratch;
import dev.semel.harness.Tools;
import dev.semel.harness.Unchecked;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;

/** Headless Chromium, driven over the W3C WebDriver protocol. Elements are named by CSS selectors. */
final class Browser implements AutoCloseable {
    private static final String ELEMENT = "element-6066-11e4-a52e-4f735466cecf";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final int port = Ports.free();
    private final Running driver = Command.of(Tools.program("browser", "chromedriver"), "--port=" + port)
            .env("TZ", "Asia/Kolkata")
            .start();
    private final String session;
    private int clicks;

    Browser() {
        driver.awaitOutput("started successfully");
        ObjectNode request = Desk.object();
        ObjectNode wanted = request.putObject("capabilities").putObject("alwaysMatch");
        wanted.put("acceptInsecureCerts", true);
        wanted.putObject("goog:loggingPrefs").put("browser", "SEVERE");
        ArrayNode arguments = wanted.putObject("goog:chromeOptions")
                .put("binary", Tools.program("browser", "chromium").toString())
                .putArray("args");
        List.of(
                        "--headless",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync",
                        "--disable-dev-shm-usage",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + Scratch.folder())
                .forEach(arguments::add);
        if (System.getProperty("user.name").equals("root")) {
            // Chromium's sandbox refuses to start as root.
            arguments.add("--no-sandbox");
        }
        session = "/session/"
                + call(Request.post(url("/session"), request.toString()))
                        .get("sessionId")
                        .asText();
    }

    /** Loads the page afresh, even if only the fragment differs. */
    void open(String url) {
        post("/url", Desk.object().put("url", "about:blank"));
        post("/url", Desk.object().put("url", url));
    }

    void resize(int width, int height) {
        devTools(
                "Emulation.setDeviceMetricsOverride",
                Desk.object()
                        .put("width", width)
                        .put("height", height)
                        .put("deviceScaleFactor", 1)
                        .put("mobile", false));
    }

    void preferDark(boolean dark) {
        ObjectNode media = Desk.object();
        media.putArray("features")
                .addObject()
                .put("name", "prefers-color-scheme")
                .put("value", dark ? "dark" : "light");
        devTools("Emulation.setEmulatedMedia", media);
    }

    /** Where files that the page offers are saved. */
    Path downloads() {
        Path folder = Scratch.folder();
        devTools(
                "Browser.setDownloadBehavior",
                Desk.object().put("behavior", "allow").put("downloadPath", folder.toString()));
        return folder;
    }

    /** How often a person would have clicked so far. Going to a field to type in it counts. */
    int clicks() {
        return clicks;
    }

    void click(String selector) {
        clicks++;
        // The page may redraw the element between finding and clicking it, and the click then does nothing.
        Patience.eventually().untilAsserted(() -> post(element(selector) + "/click", Desk.object()));
    }

    void type(String selector, String keys) {
        clicks++;
        post(element(selector) + "/value", Desk.object().put("text", keys));
    }

    /** The text that a person sees there; empty if there is no such element or it is hidden. */
    String text(String selector) {
        return evaluate(
                        "[...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility()).map(e => e.innerText).join('\\n')",
                        selector)
                .asText();
    }

    void awaitText(String selector, String expected) {
        Patience.eventually()
                .untilAsserted(() -> assertThat(text(selector)).as(selector).contains(expected));
    }

    JsonNode evaluate(String expression, String... arguments) {
        ObjectNode script = Desk.object().put("script", "return " + expression);
        List.of(arguments).forEach(script.putArray("args")::add);
        return post("/execute/sync", script);
    }

    /** Every cookie that it holds, those that scripts cannot read too. */
    JsonNode cookies() {
        return devTools("Storage.getCookies", Desk.object()).get("cookies");
    }

    /** Uncaught errors and refusals by the content security policy, since the last call. */
    List<String> errors() {
        return post("/se/log", Desk.object().put("type", "browser"))
                .valueStream()
                .filter(entry -> !entry.path("source").asText().equals("network"))
                .map(entry -> entry.get("message").asText())
                .toList();
    }

    /** Keeps a screenshot in {@code target/screenshots}, for a person to judge. */
    void photograph(String name) {
        byte[] png = Base64.getDecoder()
                .decode(call(Request.get(url(session + "/screenshot"))).asText());
        Unchecked.run(() -> Files.write(
                Files.createDirectories(Path.of("target/screenshots")).resolve(name + ".png"), png));
    }

    @Override
    public void close() {
        driver.close();
    }

    private String element(String selector) {
        Patience.until(
                selector + " shows",
                () -> evaluate("document.querySelector(arguments[0])?.checkVisibility() ?? false", selector)
                        .asBoolean());
        return "/element/"
                + post("/element", Desk.object().put("using", "css selector").put("value", selector))
                        .get(ELEMENT)
                        .asText();
    }

    private JsonNode devTools(String command, JsonNode parameters) {
        return post("/goog/cdp/execute", Desk.object().put("cmd", command).set("params", parameters));
    }

    private JsonNode post(String path, JsonNode body) {
        return call(Request.post(url(session + path), body.toString()));
    }

    private String url(String path) {
        return "http://127.0.0.1:" + port + path;
    }

    private JsonNode call(Request request) {
        var outgoing = HttpRequest.newBuilder(URI.create(request.url()))
                .timeout(Patience.LIMIT)
                .method(request.method(), HttpRequest.BodyPublishers.ofByteArray(request.body()))
                .build();
        var reply = Unchecked.get(() -> http.send(outgoing, HttpResponse.BodyHandlers.ofString()));
        if (reply.statusCode() != 200) {
            throw new AssertionError(request + " failed: " + reply.body());
        }
        return Message.parse(reply.body()).get("value");
    }
}

package dev.semel.cli.check;

import static dev.semel.request.PercentEncoding.asBytes;

import dev.semel.cli.options.CommandFailure;
import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.request.PercentEncoding;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** A request, written with curl's flags. */
@RegisterForReflection
final class CheckSample {
    private static final Pattern URL = Pattern.compile(
            "(?i)(?:(https?)://)?(\\[[0-9a-f:.]+]|[\\w-]+(?:\\.[\\w-]+)*)\\.?(?::(\\d{1,5}))?([/?][^#\\s]*)?(?:#.*)?");

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Parameters(arity = "0..1", paramLabel = "URL", description = "The sample request's URL.")
    private @Nullable String url;

    @Option(
            names = {"-X", "--request"},
            paramLabel = "METHOD",
            description = "Its method (POST with data, else GET).")
    private @Nullable String method;

    @Option(
            names = {"-H", "--header"},
            paramLabel = "'NAME: VALUE'",
            description = "One of its headers.")
    private List<String> headers = new ArrayList<>();

    @Option(
            names = {"-d", "--data"},
            paramLabel = "DATA",
            description = "Its body, or @FILE. Several are joined with &.")
    private List<String> data = new ArrayList<>();

    @Option(names = "--data-raw", paramLabel = "DATA", description = "As --data, but @ names no file.")
    private List<String> rawData = new ArrayList<>();

    @Option(names = "--json", paramLabel = "DATA", description = "Its body as JSON, or @FILE.")
    private @Nullable String json;

    Optional<Request> request(Limits limits) {
        // SEMEL_JSON is meant for `semel ops`.
        boolean isJson = json != null && command.commandLine().getParseResult().hasMatchedOption("--json");
        boolean hasData = !data.isEmpty() || !rawData.isEmpty();
        boolean hasBody = isJson || hasData;
        if (isJson && hasData) {
            throw new CommandFailure("Give the body with either --json or --data.");
        }
        if (url == null) {
            if (method != null || hasBody || !headers.isEmpty()) {
                throw new CommandFailure(
                        "The sample request has no URL; add one, such as https://crm.example.com/orders.");
            }
            return Optional.empty();
        }
        Matcher address = URL.matcher(url.strip());
        if (!address.matches() || (address.group(3) != null && Integer.parseInt(address.group(3)) > 65_535)) {
            throw new CommandFailure(
                    "The sample's URL must be like https://crm.example.com/orders; name a configuration file with --config.");
        }
        boolean tls = "https".equalsIgnoreCase(address.group(1));
        int port = address.group(3) == null ? Destination.usualPort(tls) : Integer.parseInt(address.group(3));
        Destination destination =
                new Destination(address.group(2).replaceAll("[\\[\\]]", "").toLowerCase(Locale.ROOT), port);
        String target = Objects.requireNonNullElse(address.group(4), "/");
        Headers fields = fields();
        if (hasBody && fields.first("Content-Type") == null) {
            fields = fields.plus("Content-Type", isJson ? "application/json" : "application/x-www-form-urlencoded");
        }
        String verb = method == null ? (hasBody ? "POST" : "GET") : method.toUpperCase(Locale.ROOT);
        String path = asBytes(target.startsWith("/") ? target : "/" + target);
        return Optional.of(new Request(verb, tls, destination, path, fields, body(isJson ? json : null, limits)));
    }

    private Headers fields() {
        Headers fields = Headers.NONE;
        for (String header : headers) {
            String[] nameAndValue = header.split(":", 2);
            if (nameAndValue.length < 2 || nameAndValue[0].isBlank()) {
                throw new CommandFailure("Each --header must be written as 'NAME: VALUE'.");
            }
            fields = fields.plus(nameAndValue[0].strip(), asBytes(nameAndValue[1].strip()));
        }
        return fields;
    }

    private byte[] body(@Nullable String given, Limits limits) {
        String body = given == null ? form(limits) : given.startsWith("@") ? file(given, limits) : asBytes(given);
        if (body.length() > limits.body()) {
            throw tooLarge(limits);
        }
        return body.getBytes(StandardCharsets.ISO_8859_1);
    }

    /** As in curl, the parts keep the order in which they were typed, and a file loses its line breaks. */
    private String form(Limits limits) {
        Iterator<String> plain = data.stream()
                .map(part -> part.startsWith("@") ? file(part, limits).replaceAll("[\r\n]", "") : asBytes(part))
                .iterator();
        Iterator<String> raw = rawData.stream().map(PercentEncoding::asBytes).iterator();
        StringJoiner form = new StringJoiner("&");
        for (OptionSpec typed : command.commandLine().getParseResult().matchedOptions()) {
            if (typed.longestName().equals("--data")) {
                form.add(plain.next());
            } else if (typed.longestName().equals("--data-raw")) {
                form.add(raw.next());
            }
        }
        // What is left came from variables.
        plain.forEachRemaining(form::add);
        raw.forEachRemaining(form::add);
        return form.toString();
    }

    private static String file(String argument, Limits limits) {
        try (InputStream in =
                argument.equals("@-") ? System.in : Files.newInputStream(Path.of(argument.substring(1)))) {
            byte[] bytes = in.readNBytes(limits.body());
            if (in.read() >= 0) {
                throw tooLarge(limits);
            }
            return new String(bytes, StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            throw new CommandFailure("The sample's body cannot be read from " + argument.substring(1) + ".");
        }
    }

    private static CommandFailure tooLarge(Limits limits) {
        return new CommandFailure("The sample's body is larger than " + limits.body() + " bytes (--max-body).");
    }
}

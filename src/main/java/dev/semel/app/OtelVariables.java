package dev.semel.app;

import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.TrustedRoots;
import dev.semel.cli.options.Urls;
import dev.semel.request.PercentEncoding;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Turns the standard {@code OTEL_} variables into the settings of Quarkus' extension, whose own names and defaults differ.
 * They may have been written for the agent's SDK, so none may stop Semel. No warning quotes a value that may be secret.
 */
final class OtelVariables {
    private static final String EXPORTER = "quarkus.otel.exporter.otlp.traces.";
    private static final String TRACES_PATH = "/v1/traces";
    private static final String HTTP = "http/protobuf";

    private final Map<String, String> environment;
    private final boolean besideAgent;
    private final Map<String, String> properties = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private boolean on;

    /** Beside an agent the environment is also the agent's, so the service that it names is not Semel. */
    OtelVariables(Map<String, String> environment, boolean besideAgent) {
        this.environment = environment;
        this.besideAgent = besideAgent;
        hideFromSdk();
        try {
            if (isWanted()) {
                configure();
                on = true;
            }
        } catch (CommandFailure unusable) {
            warnings.add(unusable.getMessage() + " Semel sends no traces.");
        }
        if (on) {
            properties.put("otel.sdk.disabled", "false");
            properties.put("quarkus.otel.sdk.disabled", "false");
        } else {
            properties.keySet().removeIf(name -> name.startsWith("quarkus."));
        }
    }

    boolean tracingIsOn() {
        return on;
    }

    /** The system properties to set before Quarkus starts. */
    Map<String, String> properties() {
        return properties;
    }

    List<String> warnings() {
        return warnings;
    }

    /** The SDK reads the variables itself, even when it is off, and fails on what it lacks. A property overrides one. */
    private void hideFromSdk() {
        for (String name : environment.keySet()) {
            String property = name.toLowerCase(Locale.ROOT).replace('_', '.');
            if (property.startsWith("otel.")) {
                properties.put(property, "");
            }
        }
        // Quarkus adds its exporter in a way of its own.
        List.of("traces", "metrics", "logs").forEach(signal -> properties.put("otel." + signal + ".exporter", "none"));
        properties.put("otel.sdk.disabled", "true");
    }

    private boolean isWanted() {
        String exporters = value("OTEL_TRACES_EXPORTER").toLowerCase(Locale.ROOT);
        return !value(otlp("ENDPOINT")).isEmpty()
                && !value("OTEL_SDK_DISABLED").equalsIgnoreCase("true")
                && (exporters.isEmpty() || exporters.contains("otlp"));
    }

    private void configure() {
        String protocol = protocol();
        set(EXPORTER + "protocol", protocol);
        set(EXPORTER + "endpoint", endpoint(protocol.equals(HTTP)));
        setList(EXPORTER + "headers", headers());
        if (value(otlp("COMPRESSION")).equalsIgnoreCase("gzip")) {
            set(EXPORTER + "compression", "gzip");
        }
        String authority = value(otlp("CERTIFICATE"));
        if (!authority.isEmpty()) {
            TrustedRoots.read(Path.of(authority), otlp("CERTIFICATE"));
            setList(EXPORTER + "trust-cert.certs", List.of(authority));
        }
        if (value("OTEL_BSP_SCHEDULE_DELAY").matches("[1-9]\\d{0,6}")) {
            set("quarkus.otel.bsp.schedule.delay", value("OTEL_BSP_SCHEDULE_DELAY") + "ms");
        }
        resource();
        sampler();
    }

    private String protocol() {
        String name = otlp("PROTOCOL");
        return switch (value(name).toLowerCase(Locale.ROOT)) {
            // A receiver tells the two encodings apart by their content type.
            case "", HTTP, "http/json" -> HTTP;
            case "grpc" -> "grpc";
            default -> throw new CommandFailure(name + " must be http/protobuf or grpc.");
        };
    }

    /** Quarkus appends the path of traces even to an endpoint that is for traces alone. */
    private String endpoint(boolean http) {
        String name = otlp("ENDPOINT");
        String url = value(name);
        if (!http && !url.contains("://")) {
            url = (value(otlp("INSECURE")).equalsIgnoreCase("true") ? "http://" : "https://") + url;
        }
        if (!url.matches("https?://[^?#@]+") || Urls.parse(url).isEmpty()) {
            throw new CommandFailure(name + " must be an http or https URL with no login or query.");
        }
        if (!http || !name.contains("_TRACES_")) {
            return url;
        }
        if (!url.endsWith(TRACES_PATH)) {
            throw new CommandFailure(name + " must end in " + TRACES_PATH + ".");
        }
        return url.substring(0, url.length() - TRACES_PATH.length());
    }

    private List<String> headers() {
        String name = otlp("HEADERS");
        List<String> headers = pairs(name).entrySet().stream()
                .map(header -> header.getKey() + "=" + header.getValue())
                .toList();
        if (!headers.stream().allMatch(header -> header.matches("[\\w.-]+=[ -~]*"))) {
            throw new CommandFailure(name + " holds a name or value that no header may have.");
        }
        return headers;
    }

    private void resource() {
        Map<String, String> attributes = pairs("OTEL_RESOURCE_ATTRIBUTES");
        if (besideAgent) {
            attributes.keySet().removeIf(name -> name.startsWith("service.") && !name.equals("service.namespace"));
        }
        String named = besideAgent ? "" : value("OTEL_SERVICE_NAME");
        set("quarkus.otel.service.name", named.isEmpty() ? attributes.getOrDefault("service.name", "semel") : named);
        properties.put(
                "otel.resource.attributes",
                attributes.entrySet().stream()
                        .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), StandardCharsets.UTF_8))
                        .collect(Collectors.joining(",")));
    }

    /** Quarkus fixes its sampler when Semel is built, so this goes to the SDK itself. */
    private void sampler() {
        String sampler = value("OTEL_TRACES_SAMPLER").toLowerCase(Locale.ROOT);
        if (!sampler.matches("(parentbased_)?(always_on|always_off|traceidratio)")) {
            if (!sampler.isEmpty()) {
                warnings.add("OTEL_TRACES_SAMPLER names a sampler that Semel lacks; it uses parentbased_always_on.");
            }
            sampler = "parentbased_always_on";
        }
        properties.put("otel.traces.sampler", sampler);
        String ratio = value("OTEL_TRACES_SAMPLER_ARG");
        if (ratio.matches("\\d*\\.?\\d+([eE]-\\d+)?") && Double.parseDouble(ratio) <= 1) {
            properties.put("otel.traces.sampler.arg", ratio);
        } else if (!ratio.isEmpty() && sampler.endsWith("ratio")) {
            warnings.add("OTEL_TRACES_SAMPLER_ARG must be from 0 to 1; Semel uses 1.");
        }
    }

    /** Reads {@code a=b,c=d}, with its values percent-encoded. */
    private Map<String, String> pairs(String name) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String member : value(name).split(",", -1)) {
            String[] parts = member.split("=", 2);
            if (parts.length == 2 && !parts[0].isBlank() && !parts[1].isBlank()) {
                pairs.put(parts[0].strip(), PercentEncoding.decode(PercentEncoding.asBytes(parts[1].strip())));
            } else if (!member.isBlank()) {
                warnings.add(name + " has a member that is not name=value; it is left out.");
            }
        }
        return pairs;
    }

    /** The variable for traces alone if it is set, and otherwise the one for all signals. */
    private String otlp(String setting) {
        String specific = "OTEL_EXPORTER_OTLP_TRACES_" + setting;
        return value(specific).isEmpty() ? "OTEL_EXPORTER_OTLP_" + setting : specific;
    }

    private String value(String name) {
        return environment.getOrDefault(name, "").strip();
    }

    /** Quarkus would expand what follows a dollar sign. */
    private void set(String property, String value) {
        properties.put(property, value.replace("$", "$$"));
    }

    /** By index, because Quarkus would split one value at its commas and drop its backslashes. */
    private void setList(String property, List<String> values) {
        for (int i = 0; i < values.size(); i++) {
            set(property + "[" + i + "]", values.get(i));
        }
    }
}

package dev.semel.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Unchecked;
import dev.semel.http.Request;
import dev.semel.operation.parts.Revision;
import dev.semel.request.UrlPath;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/**
 * An input is a body, and also serves as a path and query. JSON texts have one fingerprint exactly if Jackson reads
 * them as one value; gzip changes no fingerprint; and the parameters that go on record are always JSON.
 */
final class Fingerprints implements Subject {
    private static final JsonFactory ANY_SIZE = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    private final Routes routes = new Routes("name: orders");

    @Override
    public List<String> examples() {
        return Stream.concat(Bodies.EXAMPLES.stream(), Stream.of("a/./b/../%63//d%2f/?x=1&y[z]=%7e"))
                .toList();
    }

    @Override
    public void check(String input) {
        String compressed = gzip(input);
        for (String type : Bodies.TYPES) {
            assertThat(fingerprint(Routes.post("/", compressed, "Content-Type", type, "Content-Encoding", "gzip")))
                    .as("gzip of " + type)
                    .isEqualTo(fingerprint(Routes.post("/", input, "Content-Type", type)));
        }
        StrictJson.read(input).ifPresent(value -> checkJson(input, value));
        if (input.chars().allMatch(each -> each > ' ' && each != '#')) {
            checkTarget("/" + input);
        }
    }

    private void checkJson(String text, JsonNode value) {
        Optional<String> fingerprint = fingerprintOfJson(text);
        if (fingerprint.isEmpty()) {
            return;
        }
        assertThat(fingerprintOfJson(StrictJson.respell(value))).as("respelt").isEqualTo(fingerprint);
        // A neighbour is far likelier to collide than a second text of the fuzzer's would be.
        int at = Math.floorMod(text.hashCode(), text.length());
        for (String replacement : List.of("", "0", "1", " ", "-", "\",\"", "],[")) {
            String neighbour = text.substring(0, at) + replacement + text.substring(at + 1);
            StrictJson.read(neighbour)
                    .ifPresent(other -> assertThat(fingerprintOfJson(neighbour).equals(fingerprint))
                            .as("one fingerprint with %s", neighbour)
                            .isEqualTo(StrictJson.areEqual(value, other)));
        }
    }

    private void checkTarget(String target) {
        String path = UrlPath.normalise(target);
        assertThat(UrlPath.normalise(path)).isEqualTo(path);
        String query = target.contains("?") ? target.substring(target.indexOf('?')) : "";
        assertThat(fingerprint(Routes.post(path + query, ""))).isEqualTo(fingerprint(Routes.post(target, "")));
    }

    private Optional<String> fingerprintOfJson(String text) {
        return fingerprint(Routes.post("/", text, "Content-Type", Bodies.JSON));
    }

    private Optional<String> fingerprint(Request call) {
        return routes.write(call).map(write -> {
            Revision revision = write.proposal().revision();
            assertThat(Unchecked.get(() -> isOneObject(revision.parameters()))).isTrue();
            return revision.fingerprint();
        });
    }

    private static boolean isOneObject(byte[] json) throws IOException {
        try (JsonParser parser = ANY_SIZE.createParser(new String(json, UTF_8))) {
            return parser.nextToken() == JsonToken.START_OBJECT
                    && parser.skipChildren().nextToken() == null;
        }
    }

    private static String gzip(String bytes) {
        ByteArrayOutputStream compressed = new ByteArrayOutputStream();
        Unchecked.run(() -> {
            try (OutputStream out = new GZIPOutputStream(compressed)) {
                out.write(bytes.getBytes(ISO_8859_1));
            }
        });
        return compressed.toString(ISO_8859_1);
    }
}

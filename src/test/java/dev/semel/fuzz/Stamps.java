package dev.semel.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.http.Request;
import dev.semel.operation.Admission;
import dev.semel.operation.Arrival;
import dev.semel.operation.Operation;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** An input is a body. It is refused, or goes out with the stamp in place and with nothing else changed. */
final class Stamps implements Subject {
    private final Routes stamping = new Routes("stamp: '.body.meta.ref = $reference'");
    private final Routes readingBack = new Routes("key: .body.meta.ref");

    @Override
    public List<String> examples() {
        return Bodies.EXAMPLES;
    }

    @Override
    public void check(String input) {
        for (String type : Bodies.TYPES) {
            stamping.write(Routes.post("/", input, "Content-Type", type)).ifPresent(write -> check(input, type, write));
        }
    }

    private void check(String before, String type, Write write) {
        Operation reserved = Admission.first(write.proposal(), Arrival.at(0), 0, new Random(1))
                .operation();
        Request outgoing;
        try {
            outgoing = write.outgoing(reserved);
        } catch (UnusableRequest refused) {
            assertThat(refused.getMessage()).isNotBlank();
            return;
        }
        String reference = reserved.id().reference();
        String after = new String(outgoing.body(), ISO_8859_1);
        assertThat(readingBack
                        .write(outgoing)
                        .map(read -> read.proposal().subject().intent()))
                .as("the stamp in %s of type %s", after, type)
                .contains(reference);
        Optional<JsonNode> json = StrictJson.read(before);
        // curl labels JSON as a form, and Semel stamps it as JSON.
        if (type.equals(Bodies.JSON)
                || (type.equals(Bodies.FORM) && json.filter(JsonNode::isObject).isPresent())) {
            json.ifPresent(value -> checkJson(value, after, reference));
        } else if (type.equals(Bodies.FORM) && before.contains("=")) {
            assertThat(otherFields(after)).isEqualTo(otherFields(before));
        }
    }

    private static void checkJson(JsonNode before, String after, String reference) {
        ObjectNode expected = before.isNull() ? JsonNodeFactory.instance.objectNode() : before.deepCopy();
        expected.withObjectProperty("meta").put("ref", reference);
        Optional<JsonNode> sent = StrictJson.read(after);
        assertThat(sent.isPresent() && StrictJson.areEqual(expected, sent.get()))
                .as("%s is %s", after, expected)
                .isTrue();
    }

    /** The fields of a form as they are written, but for those that may spell the stamp's name. */
    private static List<String> otherFields(String form) {
        return Stream.of(form.split("&"))
                .filter(field -> !field.isEmpty() && !field.matches("(?s)(?:me|m?%)[^=]*(?:=.*)?"))
                .toList();
    }
}

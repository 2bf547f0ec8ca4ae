package dev.semel.console.content;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.harness.Message;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ComparisonTest {
    private static ObjectNode compare(String now, String... before) {
        ObjectNode document = Message.JSON.createObjectNode();
        List<byte[]> others = Stream.of(before)
                .map(each -> each.getBytes(StandardCharsets.UTF_8))
                .toList();
        new Comparison(now.getBytes(StandardCharsets.UTF_8), others).addTo(document, "before", false);
        return document;
    }

    private static List<String> lines(JsonNode document) {
        return document.get("fields")
                .valueStream()
                .map(field -> field.valueStream()
                        .filter(part -> part.isTextual())
                        .map(JsonNode::asText)
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void everyLeafHasItsOwnName() {
        JsonNode document = compare("""
                {"query":{},"body":{"a":{"b":1.50},"a.b":"1.50","list":[[],{},null,[true]]}}""");
        assertThat(lines(document))
                .containsExactly(
                        "body.a.b 1.50",
                        "body[\"a.b\"] \"1.50\"",
                        "body.list[0] []",
                        "body.list[1] {}",
                        "body.list[2] null",
                        "body.list[3][0] true");
        assertThat(document.get("fields_complete").asBoolean()).isTrue();
    }

    @Test
    void aRecordThatWasCutSaysSo() {
        JsonNode document = compare("{\"body\":null,\"truncated\":true}");
        assertThat(lines(document)).isEmpty();
        assertThat(document.get("fields_complete").asBoolean()).isFalse();
    }

    @Test
    void changesAreNamed() {
        assertThat(lines(compare(
                        "{\"body\":{\"same\":1,\"type\":\"5\",\"new\":2}}",
                        "{\"body\":{\"old\":3,\"type\":5,\"same\":1}}")))
                .containsExactly("body.same 1", "body.type \"5\" 5 changed", "body.new 2 added", "body.old 3 removed");
    }

    @Test
    void aChangeThatWasUndoneIsMarkedToo() {
        String body = "{\"body\":{\"amount\":%d,\"to\":\"Ada\"}}";
        JsonNode document = compare(body.formatted(5), body.formatted(7), body.formatted(9), body.formatted(5));
        assertThat(lines(document)).containsExactly("body.amount 5 9 changed", "body.to \"Ada\"");
        assertThat(document.at("/fields/0/earlier")).map(JsonNode::asText).containsExactly("7", "9");
        assertThat(document.get("changes").asText()).isEqualTo("1 field differs from before.");
    }

    @Test
    void whatIsMaskedOrCutIsNotCalledUnchanged() {
        for (String hidden : List.of("[redacted]", "abc[900 more characters]", "x".repeat(20_000))) {
            String body = "{\"body\":{\"card\":\"" + hidden + "\",\"note\":%d}}";
            JsonNode document = compare(body.formatted(1), body.formatted(2));
            assertThat(document.findValuesAsText("comparable")).containsExactly("false", "true");
            assertThat(document.get("changes").asText()).contains("1 field differs", "may differ too");
        }
    }

    @Test
    void paddingHidesNeitherALaterFieldNorAChangeAtItsEnd() {
        String padded = "{\"body\":{\"memo\":\"" + "x".repeat(2_000_000) + "%s\",\"amount\":9}}";
        JsonNode document = compare(padded.formatted("a"), padded.formatted("b"));
        assertThat(document.at("/fields/0/change").asText()).isEqualTo("changed");
        assertThat(document.at("/fields/0/value").asText()).hasSize(ParameterRows.MAX_VALUE);
        assertThat(document.at("/fields/1/name").asText()).isEqualTo("body.amount");
        assertThat(document.get("fields_complete").asBoolean()).isFalse();
    }

    @Test
    void aHugeRequestIsCutAndSaysSo() {
        String many = "[" + "0,".repeat(100_000) + "0]";
        for (String body : List.of(many, "{\"" + "n".repeat(100_000) + "\":" + many + "}")) {
            JsonNode document = compare("{\"body\":" + body + "}");
            assertThat(document.toString().length()).isLessThan(200_000);
            assertThat(document.get("fields_complete").asBoolean()).isFalse();
        }
    }
}

package dev.semel.request.secrets;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AnswerExcerptTest {
    private static JsonNode excerpt(String path, String body) {
        byte[] recorded = "{\"body\":{\"digits\":\"[redacted]\"}}".getBytes(UTF_8);
        return AnswerExcerpt.ofStored(new Response(200, "OK", Headers.NONE, body.getBytes(UTF_8)), path, recorded);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{\"state\":\"open\",\"client_secret\":\"hush\"}",
                "{\"state\":\"open\",\"env\":[{\"name\":\"DB_PASSWORD\",\"value\":\"hush\"}]}",
                "{\"state\":\"open\",\"sessionId\":\"hush-0123456789abcdef\"}",
                "{\"state\":\"open\",\"digits\":\"hush\"}",
                "<r><state>open</state><password>hush</password></r>",
                "Cannot open postgres://u:hush@db/orders",
            })
    void secretsAreMaskedAndTheRestStays(String body) {
        assertThat(excerpt("/orders", body).get("text").asText())
                .contains("open")
                .doesNotContain("hush");
    }

    @Test
    void thePathTellsOfSecretsToo() {
        assertThat(excerpt("/api_keys", "{\"id\":\"k1\",\"key\":\"hush0123456789abcdef\"}")
                        .toString())
                .contains("k1")
                .doesNotContain("hush");
        assertThat(excerpt("/secrets/db", "hush").get("text").isNull()).isTrue();
    }

    @Test
    void aSecretInAnEventStreamDoesNotShow() {
        String stream = "data: {\"name\":\"DB_PASSWORD\",\"value\":\"hush\"}\n\n";
        assertThat(excerpt("/orders", stream).toString()).doesNotContain("hush");
    }

    @Test
    void aLongBodyIsCutAndSaysSo() {
        String members = "[" + "\"a line\",".repeat(3_000) + "0]";
        for (String body : new String[] {members, "word ".repeat(3_000), "[".repeat(50) + members + "]".repeat(50)}) {
            JsonNode cut = excerpt("/orders", body);
            assertThat(cut.get("text").asText().length()).isBetween(1_000, 4 * AnswerExcerpt.LONGEST);
            assertThat(cut.get("complete").asBoolean()).isFalse();
        }
    }

    @Test
    void whatCannotBeSearchedIsLeftOut() {
        for (String body : new String[] {"x".repeat(70_000), "p\0a\0s\0s\0"}) {
            assertThat(excerpt("/orders", body).toString())
                    .isEqualTo("{\"status\":200,\"text\":null,\"complete\":false}");
        }
    }
}

package dev.semel.policy;

import static dev.semel.policy.Sample.FORM;
import static dev.semel.policy.Sample.order;
import static dev.semel.policy.Sample.orders;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Request;
import dev.semel.request.Json;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FingerprintTest {
    private static final Policy PLAIN = Sample.policy("");

    @Test
    void equalValuesAndOnlyTheyShareAFingerprint() {
        var json = new RandomJson(new Random(1));
        Map<String, String> valueByFingerprint = new HashMap<>();
        for (int round = 0; round < 3000; round++) {
            JsonNode value = json.value(3);
            String one = json.spell(value);
            String other = json.spell(value);
            String fingerprint = order(one).fingerprint(PLAIN);

            assertThat(order(other).fingerprint(PLAIN))
                    .as("%s and %s", one, other)
                    .isEqualTo(fingerprint);
            assertThat(valueByFingerprint.put(fingerprint, RandomJson.plain(value)))
                    .isIn(null, RandomJson.plain(value));
        }
    }

    @Test
    void damagedBodiesAreProtectedOrRefusedButNeverThrow() {
        var random = new Random(2);
        var json = new RandomJson(random);
        Policy reading = orders("ignore: .body.a", "redact: .body.b[]", "summary: .body | tojson");
        List<String> types = List.of("application/json", FORM, "multipart/form-data; boundary=b");
        for (int round = 0; round < 6000; round++) {
            String whole = List.of(json.spell(json.object(3)), "a[b][]=1&a[c]=%C3%A9&b[0]=2&b=3", multipart("b", "x"))
                    .get(round % 3);
            byte[] bytes = whole.getBytes(StandardCharsets.UTF_8);
            bytes[random.nextInt(bytes.length)] =
                    (byte) (random.nextBoolean() ? random.nextInt() : "\"\\[]{},:&=%-\r\n".charAt(random.nextInt(14)));
            Request call = order("").with("Content-Type", types.get(round % 3)).call();
            var damaged = new Sample(call.withBody(Arrays.copyOf(bytes, bytes.length - random.nextInt(2))));

            assertThat(Json.parse(damaged.proposal(PLAIN).revision().parameters(), 200)
                            .has("body"))
                    .isTrue();
            assertThat(damaged.verdict(reading)).isIn("protect", "bad_request");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [1,2]                   | [2,1]
            9007199254740993        | 9007199254740992
            0.10000000000000000001  | 0.1
            1e999999999999999999999 | 1e999999999999999999998
            "1"                     | 1
            {"a":null}              | {}
            {"a":1,"a":2}           | {"a":2}
            {"a":1,"a":2}           | {"a":1, "a":2}
            """)
    void theseDiffer(String one, String other) {
        assertThat(order(one).fingerprint(PLAIN)).isNotEqualTo(order(other).fingerprint(PLAIN));
    }

    @Test
    void fieldsMayChangePlacesUnlessTheyShareAName() {
        assertThat(form("a=1&b=x+y")).isEqualTo(form("b=x%20y&%61=1")).isNotEqualTo(form("a=1&b=xy"));
        assertThat(form("a=1&a=2")).isNotEqualTo(form("a=2&a=1"));
        assertThat(Sample.of("POST crm.test/orders?a=1&b=2").fingerprint(PLAIN))
                .isEqualTo(Sample.of("POST crm.test/x/../%6Frders/?b=2&a=1").fingerprint(PLAIN))
                .isNotEqualTo(form("a=1&b=2"));
    }

    @Test
    void theBoundaryGzipAndAByteOrderMarkDoNotCount() throws IOException {
        assertThat(upload("one", "text")).isEqualTo(upload("two", "text")).isNotEqualTo(upload("one", "test"));
        assertThat(order("{\"a\":1}").fingerprint(PLAIN))
                .isEqualTo(order("{\"a\": 1}").gzipped().fingerprint(PLAIN))
                .isEqualTo(order("\uFEFF{\"a\":1}\r\n").fingerprint(PLAIN));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                ".body.memo, .body.lines[].note",
                "[.body.memo, '.body.lines[0].note']",
                ".body | .memo, .lines[].note"
            })
    void whatIsIgnoredStillCountsForAnApproval(String paths) {
        Policy policy = orders("ignore: " + paths);
        Sample one = order("{\"memo\":\"a\",\"lines\":[{\"n\":1,\"note\":\"a\"}]}");
        Sample reworded = order("{\"lines\":[{\"note\":\"b\",\"n\":1}]}");

        assertThat(one.fingerprint(policy))
                .isEqualTo(reworded.fingerprint(policy))
                .isNotEqualTo(order("{\"lines\":[{\"n\":2}]}").fingerprint(policy));
        assertThat(one.digest(policy)).isNotEqualTo(reworded.digest(policy));
    }

    @Test
    void bodiesPastALimitAreRefused() throws IOException {
        assertThat(order("[".repeat(200) + "]".repeat(200)).verdict(PLAIN)).isEqualTo("protect");
        assertThat(order("[".repeat(201) + "]".repeat(201)).verdict(orders())).isEqualTo("too_large");
        assertThat(order(" ".repeat((16 << 20) + 1)).gzipped().verdict(orders()))
                .isEqualTo("too_large");
    }

    @ParameterizedTest
    @ValueSource(strings = {"[{\"query\":1},%s1]", "{\"jsonrpc\":\"2.0\",\"method\":\"import\",\"params\":[%s1]}"})
    void onlyExpressionsLimitTheNumberOfValues(String shape) {
        Sample large = order(shape.formatted("1,".repeat(100_000)));

        assertThat(large.verdict(PLAIN)).isEqualTo("protect");
        assertThat(large.verdict(orders("summary: .body | length"))).isEqualTo("too_large");
    }

    /** Records outlive releases. If one of these changes, an upgrade sends old writes again. */
    @Test
    void theHashesAreAStoredFormat() {
        Sample order =
                order("{\"id\":731,\"total\":10.50,\"lines\":[\"é\",null]}").with("Authorization", "Bearer a");

        assertThat(List.of(
                        order.fingerprint(PLAIN),
                        order.digest(PLAIN),
                        order.proposal(PLAIN).revision().credential(),
                        order.proposal(PLAIN).formerSlots().get(0),
                        order.slot(PLAIN),
                        order.with("Semel-Intent", "a").slot(PLAIN),
                        order.with("Idempotency-Key", "a").slot(PLAIN),
                        order.slot(orders("key: .body.id")),
                        order.slot(orders("key: .body.id", "scope: order", "account: .body.id")),
                        form("a=1"),
                        upload("b", "text")))
                .containsExactly(
                        "2f079d965e40d0b06e72eae59856a7f1",
                        "034c20407c7cf91214b495a25ffc2cfa",
                        "984deb60ef9b9e723f785e91a11d1fe1",
                        "ef2d616c5e4a17f146e5bf0cc88cabfa",
                        "9503d800b9223fffdc789cb12f6a96b6",
                        "408cba50567c54a3c712995c9323d71b",
                        "94036ddc020ba8ef35dd1664d7140283",
                        "58509bb65a76ce55220b12acef66200a",
                        "73aeacaceaececde701584f31069ce5e",
                        "baf392e250a4b7fe1a1414818cf841d0",
                        "054f31b3a3b99c45f9904fd36d114410");
    }

    /** So are these, by which open operations are recognised and compared. */
    @Test
    void theTraitsAreAStoredFormat() {
        Sample order = order("{\"id\":731,\"note\":\"Pay 40 today.\"}")
                .with("If-Match", "3")
                .with("Cookie", "a=1")
                .with("X-Shop", "7")
                .with("Authorization", Sdks.sigV4("ada", "us-east-1", 1));
        var traits = order.proposal(PLAIN).revision().hashes();

        assertThat(List.of(
                        order.slot(PLAIN),
                        order.with("PayPal-Request-Id", "a").slot(PLAIN),
                        Sdks.gmail("ada@example.com", "Hi", "Paid.", 1).fingerprint(PLAIN),
                        traits.exact(),
                        traits.rules(),
                        traits.context(),
                        traits.outline(),
                        traits.url(),
                        traits.figures().get(0)))
                .containsExactly(
                        "32e63224ddf0c414ce9b11b32140f346",
                        "c5bf3170799bdd174ba8bdf62e99a5e5",
                        "cfbe02e7e8ad17548db53f65fd34f18f",
                        "8b6a5b16670e704bbd7d322106bf56de",
                        "b0f66adc83641586213aee585e9579a7",
                        "16a460e920562770cc247e5f626d6f67",
                        "6a1f8f7ff1870317f45014c56e09eeae",
                        "da3a9196eda5ec9c1ab027178ec5f9fc",
                        "d21e388a");
    }

    private static String form(String body) {
        return order("").body(FORM, body).fingerprint(PLAIN);
    }

    private static String upload(String boundary, String content) {
        return order("")
                .body("multipart/form-data; boundary=" + boundary, multipart(boundary, content))
                .fingerprint(PLAIN);
    }

    static String multipart(String boundary, String content) {
        return """
                --%1$s
                Content-Disposition: form-data; name="title"

                Offer
                --%1$s
                Content-Disposition: form-data; name="file"; filename="a.txt"

                %2$s
                --%1$s--
                """.formatted(boundary, content).replace("\n", "\r\n");
    }
}

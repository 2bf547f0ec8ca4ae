package dev.semel.policy;

import static dev.semel.policy.Sample.answer;
import static dev.semel.policy.Sample.orders;
import static dev.semel.policy.Sample.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Reading;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.UnusableRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreconditionTest {
    private static final OperationId ID = new OperationId("0".repeat(32), "");
    private static final String URL = "url: '@uri \"/orders/\\(.body.order)\"'";

    private static Precondition of(String precondition, String... others) {
        Policy policy = orders("precondition: {" + precondition + "}\n" + String.join("\n", others));
        Request write = Sample.order("{\"order\": \"4/1\", \"voucher\": \"WINTER-7731\"}")
                .with("Authorization", "Bearer opaque-credential")
                .call();
        return ((RouteDecision.Protect) policy.decide(write))
                .write()
                .precondition()
                .orElseThrow();
    }

    private static Reading read(String settings, Response answer, String... others) throws UnusableRequest {
        return of(URL + ", " + settings, others).read(ID, answer, 7);
    }

    @Test
    void itAsksTheWritesOwnHostAndNoCache() throws UnusableRequest {
        Request call = of(URL + ", holds: 'true', headers: {X-Version: '2'}").call(ID);

        assertThat(call.method() + " " + call.target()).isEqualTo("GET /orders/4%2F1");
        assertThat(call.headers().first("Authorization")).isEqualTo("Bearer opaque-credential");
        assertThat(call.headers().first("X-Version")).isEqualTo("2");
        assertThat(call.headers().first("Cache-Control")).isEqualTo("no-cache");
        assertThatThrownBy(() ->
                        of("url: '\"https://other.test/x\"', holds: 'true'").call(ID))
                .hasMessageContaining("on the write's own host");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            holds: .body.left >= 1                     | 200 | true
            holds: .body.left >= 2                     | 200 | false
            holds: .body.id == $request.body.order     | 200 | true
            holds: .body.status != "cancelled"         | 404 | false
            holds: .body.status != "cancelled"         | 410 | false
            holds: 'false', if-missing: send           | 404 | true
            holds: 'false', if-missing: send           | 200 | false
            """)
    void onlyATrueOrAnAllowedAbsenceHolds(String settings, int status, boolean holds) throws UnusableRequest {
        assertThat(read(settings, answer(status, "{\"id\": \"4/1\", \"left\": 1}"))
                        .holds())
                .isEqualTo(holds);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .body.status | 200 | {"status": "paid"}  | must give true or false
            .body.absent | 200 | {}                  | must give true or false
            .body[]      | 200 | [true, true]        | must give one value
            .body[]      | 200 | []                  | must give one value
            .body.a == 1 | 200 | <html>Log in</html> | failed
            true         | 302 | {}                  | follows no redirect
            true         | 401 | {}                  | refused the credential
            true         | 400 | {}                  | HTTP 400
            """)
    void anythingElseIsUnreadable(String holds, int status, String body, String why) {
        assertThatThrownBy(() -> read("holds: '" + holds + "'", answer(status, body)))
                .isInstanceOf(UnusableRequest.class)
                .hasMessageContaining(why);
    }

    @Test
    void whatIsShownHasNoSecretOfTheAnswerTheWriteOrTheRoute() throws UnusableRequest {
        Response answer = answer(200, """
                {"total": 12345678901234567890.10, "password": "hunter2", "owner": {"born": 1815},
                 "log": ["used WINTER-7731", "by opaque-credential"], "route-credential": 1}""");
        String settings = "holds: .body.password == \"hunter2\", headers: {X-Api-Key: route-credential}";

        Reading reading = read(settings, answer, "redact: [.body.voucher, .body.owner]");

        assertThat(reading.holds()).isTrue();
        assertThat(text(reading.shown()))
                .contains("12345678901234567890.1", "used [redacted]")
                .doesNotContain("hunter2", "1815", "WINTER", "opaque-credential", "route-credential");
        assertThat(text(read("holds: 'true', show: '[.body.password, .status]'", answer)
                        .shown()))
                .isEqualTo("{\"answer\":[\"[redacted]\",200]}");
        assertThat(read("holds: 'true'", answer, "redact: .body.order").request())
                .isEqualTo("GET /orders/[redacted]");
        assertThat(text(read("holds: 'true'", answer(200, "Your password is hunter2"))
                        .shown()))
                .doesNotContain("hunter2");
    }

    @Test
    void aLargeAnswerIsJudgedWholeAndKeptInPart() throws UnusableRequest {
        Response answer = answer(200, "{\"lines\": [" + "\"a line\",".repeat(10_000) + "0], \"paid\": true}");

        Reading reading = read("holds: .body.paid", answer);

        assertThat(reading.holds()).isTrue();
        assertThat(text(reading.shown())).hasSizeLessThan(9_000).endsWith("\"truncated\":true}");
    }

    @Test
    void noWriteOfItsRouteGoesOutUnprotected() {
        Policy policy = Sample.policy(
                "routes: [{match: crm.test/orders/*, too-large: pass, precondition: {url: .path, holds: 'true'}}]");
        Request delete = Sample.of("DELETE crm.test/orders/1").call();

        assertThat(policy.decide(delete)).isInstanceOf(RouteDecision.Protect.class);
        assertThat(((RouteDecision.NeedsBody) policy.screen(delete)).passesTooLarge())
                .isFalse();
        assertThatThrownBy(() -> orders("action: pass", "precondition: {url: .path, holds: 'true'}"))
                .hasMessageContaining("would never apply");
        assertThatThrownBy(() -> orders("precondition: {url: .path}")).hasMessageContaining("holds");
    }
}

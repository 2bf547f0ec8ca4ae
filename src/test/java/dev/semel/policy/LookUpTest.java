package dev.semel.policy;

import static dev.semel.policy.Sample.answer;
import static dev.semel.policy.Sample.operation;
import static dev.semel.policy.Sample.orders;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.http.Request;
import dev.semel.operation.LookUpResult;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.request.Credentials;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LookUpTest {
    private static final Sample ORDER = Sample.order("{\"email\":\"a+b@c\"}").with("Authorization", "old");
    private static final String BY_EMAIL = """
            lookup:
              url: '@uri "/orders?email=\\(.body.email)"'
              found: .body.items | map(select(.email == $request.body.email))
              absent: .status == 404 or .body.items == []
              absent-after: 1m""";

    @Test
    void itGoesToTheWritesHostWithTheNewestCredentials() throws UnusableRequest {
        Policy policy = orders(BY_EMAIL, "account: single", "credentials: .query.k");
        Write write = ORDER.write(policy);
        LookUp lookUp = write.lookUp().orElseThrow();
        Policy.Loan loan = policy.loan(
                Sample.of("GET crm.test/me?k=1").with("Authorization", "new").call());
        Request borrowing = lookUp.call(operation(write), write, loan.credentials());

        assertThat(lookUp.call(operation(write), write, Credentials.NONE)
                        .headers()
                        .all("Authorization"))
                .containsExactly("old");
        assertThat(List.of(
                        loan.account(),
                        borrowing.method(),
                        borrowing.target(),
                        borrowing.headers().first("Host"),
                        borrowing.headers().first("Authorization")))
                .containsExactly("single", "GET", "/orders?email=a%2Bb%40c&k=1", "crm.test", "new");
        assertThat(policy.loan(Sample.of("GET other.test/me")
                        .with("Authorization", "new")
                        .call()))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {"items":[{"id":7,"email":"a+b@c"},{"id":8}]}    | One
            200 | {"items":[{"email":"a+b@c"},{"email":"a+b@c"}]}  | Several[count=2]
            200 | {"items":[{"id":8}]}                             | None[provesAbsenceAfter=9223372036854775807,
            200 | {"items":[]}                                     | None[provesAbsenceAfter=60000,
            404 | {}                                               | None[provesAbsenceAfter=60000,
            401 | {"items":[]}                                     | Inconclusive
            200 | <html>                                           | Inconclusive
            """)
    void findingsAreTheSameFromTheRequestAndFromTheRecord(int status, String body, String finding) {
        Policy policy = orders(BY_EMAIL);
        Write write = ORDER.write(policy);
        LookUp lookUp = policy.lookUp(operation(write)).orElseThrow();

        assertThat(lookUp.read(operation(write), write, answer(status, body)).toString())
                .startsWith(finding);
        assertThat(lookUp.read(operation(write), null, answer(status, body)).toString())
                .startsWith(finding);
    }

    @Test
    void atMostTenCandidatesAreFetchedAndOnlyFromTheWritesHost() throws UnusableRequest {
        Policy policy = orders("lookup: {url: .path, each: '.body[]', found: '.body[]', answer: 'null', status: 202}");
        Write write = ORDER.write(policy);
        LookUp lookUp = write.lookUp().orElseThrow();
        String many = IntStream.range(0, 12)
                .mapToObj(i -> "\"/o/" + i + "\"")
                .toList()
                .toString();

        assertThat(lookUp.candidates(operation(write), write, null, answer(200, many)))
                .hasSize(10)
                .last()
                .extracting(Request::target, request -> request.headers().first("Authorization"))
                .containsExactly("/o/9", "old");
        assertThatThrownBy(() ->
                        lookUp.candidates(operation(write), write, null, answer(200, "[\"https://other.test/\"]")))
                .hasMessageContaining("own host");
        assertThat(lookUp.read(operation(write), write, lookUp.joined(List.of(answer(200, "{\"id\":7}")))))
                .isInstanceOfSatisfying(
                        LookUpResult.One.class,
                        one -> assertThat(one.answer())
                                .extracting("status", "body")
                                .containsExactly(202, new byte[0]));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | {"items":[{"id":8},{"id":9}]}          | the target listed 2, and none fits this write
            200 | {"items":[]}                           | the target listed nothing
            200 | {"ok":false,"error":"missing_scope"}   | ; the target said missing_scope
            401 | {"error":"Token HUSH-123 has expired"} | HTTP 401: the target refused the credential
            403 | {"code":"restricted_resource"}         | may not read this; the target said restricted_resource
            400 | {"error":"orders"}                     | HTTP 400: the target refused the look-up as it is written
            302 | {}                                     | HTTP 302: a look-up follows no redirect
            """)
    void itSaysWhyItFoundNothingAndEchoesNeitherTheRequestNorATokenFromTheAnswer(int status, String body, String why) {
        Write write = ORDER.write(orders(BY_EMAIL));

        assertThat(write.lookUp().orElseThrow().read(operation(write), write, answer(status, body)))
                .asString()
                .endsWith(why + "]");
    }

    @Test
    void aRecordThatHidesAValueNeitherAsksWithItNorProvesAbsence() {
        Policy policy = orders(BY_EMAIL, "redact: .body.email");
        Operation operation = operation(ORDER.write(policy));
        LookUp lookUp = policy.lookUp(operation).orElseThrow();

        assertThatThrownBy(() -> lookUp.call(operation, null, null)).hasMessageContaining("waits for a repeat");
        assertThat(lookUp.read(operation, null, answer(200, "{\"items\":[]}")))
                .isEqualTo(new LookUpResult.None(
                        RecordSettings.FOREVER,
                        "the target listed nothing; the record hides a value that the look-up may need"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"https://other.test/x", "https://crm.test.other.test/x", "http://crm.test/x", "x"})
    void itCannotLeaveTheDestination(String url) {
        Write write = Sample.order("\"" + url + "\"").write(orders("lookup: {url: .body, found: .body}"));

        assertThatThrownBy(() -> write.lookUp().orElseThrow().call(operation(write), write, null))
                .hasMessageContaining("own host");
    }

    @Test
    void aWriteThatWasSentBeforeTheRouteStampedIsNeverProvedAbsent() {
        Write repeat = ORDER.write(orders(BY_EMAIL, "stamp: .body.ref = $reference"));
        LookUp lookUp = repeat.lookUp().orElseThrow();

        assertThat(lookUp.read(operation(repeat), repeat, answer(404, "{}")))
                .asString()
                .startsWith("None[provesAbsenceAfter=60000,");
        assertThat(lookUp.read(operation(ORDER.write(orders())), repeat, answer(404, "{}")))
                .isInstanceOf(LookUpResult.Inconclusive.class);
    }

    @Test
    void aRequestsTextCannotBreakTheRequestLine() throws UnusableRequest {
        Write write = Sample.order("\"/a b\\r\\nX: é#\"").write(orders("lookup: {url: .body, found: .body}"));

        assertThat(write.lookUp()
                        .orElseThrow()
                        .call(operation(write), write, null)
                        .target())
                .isEqualTo("/a%20b%0D%0AX:%20%C3%A9%23");
    }

    @Test
    void itsOwnTokenNeedsNoLoanAndTheAnswerIsReshaped() {
        Write write = ORDER.write(
                orders("lookup: {url: '\"/x\"', headers: {Authorization: own}, found: .body, answer: '{order: .id}'}"));
        LookUp lookUp = write.lookUp().orElseThrow();
        var one = (LookUpResult.One) lookUp.read(operation(write), null, answer(200, "{\"id\":7}"));

        assertThat(lookUp.needsCredentials(operation(write))).isFalse();
        assertThat(List.of(Sample.text(one.answer().body()), one.resultId())).containsExactly("{\"order\":7}", "7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            .body.email == "a+b@c"  | false                  | provesAbsenceAfter=60000
            .body.email == "x"      | false                  | belongs to another route
            true                    | .body.email == "a+b@c" | belongs to another route
            true                    | .headers["x-refund"]   | does not show that the request still belongs
            """)
    void aRecordIsLookedUpOnlyByTheRouteThatItWouldMeetNow(String when, String takenBefore, String finding) {
        Operation operation = operation(ORDER.write(orders(BY_EMAIL)));
        Policy split = Sample.policy("""
                routes:
                  - {name: refunds, match: POST crm.test/orders, when: '%s'}
                  - name: orders
                    match: POST crm.test/orders
                    when: '%s'
                """.formatted(takenBefore, when) + BY_EMAIL.indent(4));

        assertThat(findingFromTheRecord(split, operation)).contains(finding);
    }

    @Test
    void aConditionOnAMaskedValueDoesNotKeepTheLookUpFromRunning() {
        Policy policy = orders(BY_EMAIL, "redact: .body.iban", "when: .body.iban == \"DE1\"");
        Operation operation =
                operation(Sample.order("{\"email\":\"a\",\"iban\":\"DE1\"}").write(policy));

        assertThat(findingFromTheRecord(policy, operation))
                .startsWith("None[provesAbsenceAfter=" + RecordSettings.FOREVER);
    }

    @Test
    void aWriteThatHadNoRouteIsLookedUpByItsFirst() {
        Operation operation = operation(ORDER.write(Sample.policy("unmatched: protect")));

        assertThat(findingFromTheRecord(orders(BY_EMAIL), operation)).contains("provesAbsenceAfter=60000");
    }

    private static String findingFromTheRecord(Policy policy, Operation operation) {
        LookUp lookUp = policy.lookUp(operation).orElseThrow();
        try {
            lookUp.call(operation, null, null);
            return lookUp.read(operation, null, answer(200, "{\"items\":[]}")).toString();
        } catch (UnusableRequest notAsked) {
            return notAsked.getMessage();
        }
    }

    @Test
    void aRecordThatTwoRoutesCouldHaveMadeIsNotLookedUp() {
        Policy policy = Sample.policy("""
                routes:
                  - {match: POST crm.test/orders, when: .body.other, lookup: {url: '"/x"', found: .body}}
                  - {match: POST crm.test/orders}
                """);

        assertThat(policy.lookUp(operation(ORDER.write(policy)))).isEmpty();
    }
}

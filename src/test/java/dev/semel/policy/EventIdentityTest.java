package dev.semel.policy;

import static dev.semel.policy.Format1Requests.NO_ROUTES;
import static dev.semel.policy.Sample.order;
import static dev.semel.policy.Sample.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.LaunchEvent;
import dev.semel.http.Request;
import dev.semel.operation.Aliases;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Subject.Change;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.request.EventNames;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What names a write in an event, and what the target is sent. */
class EventIdentityTest {
    private static final Sample BARE = order("{\"invoice\":\"A-17\",\"memo\":\"x\"}");
    private static final Sample ORDER = BARE.with("Semel-Event", "ticket 7");
    private static final String CALL = """
            {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay","_meta":{"baggage":"semel.event=in-call"}}}""";

    private static String event(Sample sample) {
        return sample.proposal(NO_ROUTES).subject().eventName();
    }

    private static String jwt(String claims) {
        return "Bearer e30." + Base64.getUrlEncoder().encodeToString(claims.getBytes(StandardCharsets.UTF_8)) + ".c2ln";
    }

    @Test
    void theLauncherComesFirstThenTheHeaderThenTheCallThenBaggage() {
        Sample all = order(CALL).with("baggage", "semel.event=in+bag%2Bgage");

        assertThat(event(new Sample(all.with("Semel-Event", "").call().withLaunch(new LaunchEvent("job", "")))))
                .isEqualTo("job");
        assertThat(event(all.with("Semel-Event", "header"))).isEqualTo("header");
        assertThat(event(all)).isEqualTo("in-call");
        assertThat(event(all.json("{}"))).isEqualTo("in bag+gage");
        assertThat(event(BARE.with("baggage", "not.semel.event=1,semel.events=2,semel.event")))
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ticket-731", "a b/c:d@e", "100%41 ~41 +", "заявка 7"})
    void anyNameSurvivesAProxyUrlWithoutAnEscapeThatClientsRead(String name) {
        LaunchEvent launch = new LaunchEvent(name, "0a1b");

        assertThat(EventNames.login(launch)).matches("[\\w.-]+:[\\w.~-]+");
        assertThat(EventNames.inLogin(EventNames.login(launch))).isEqualTo(launch);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "%20", "a%0Ab", "%FF", "None", "job/null", "$(JOB_UID)", "a,semel.event=b"})
    void aBadNameIsRefusedOnlyForAWrite(String name) {
        assertThat(BARE.with("baggage", "semel.event=" + name).verdict(NO_ROUTES))
                .isEqualTo("key_invalid");
        assertThat(Sample.of("POST crm.test/search")
                        .with("baggage", "semel.event=" + name)
                        .verdict(NO_ROUTES))
                .isEqualTo("pass");
    }

    @Test
    void aLongNameOrAMisspeltHeaderIsRefused() {
        assertThat(BARE.with("Semel-Event", "x".repeat(256)).verdict(NO_ROUTES)).isEqualTo("key_invalid");
        assertThat(BARE.with("Semel_Event", "7").verdict(NO_ROUTES)).isEqualTo("key_invalid");
        assertThat(BARE.with("X-Event", "7").verdict(NO_ROUTES)).isEqualTo("protect");
    }

    @Test
    void keysComeFirstAndAreTheSameInEveryEvent() {
        Policy keyed = orders("key: .body.invoice");

        assertThat(ORDER.slot(keyed)).isEqualTo(BARE.slot(keyed));
        for (String header : List.of("Semel-Intent", "Idempotency-Key", "PayPal-Request-Id")) {
            assertThat(ORDER.with(header, "order-1").slot(NO_ROUTES))
                    .isEqualTo(BARE.with(header, "order-1").slot(NO_ROUTES));
        }
        String uuid = UUID.randomUUID().toString();
        assertThat(ORDER.with("Semel-Intent", uuid).slot(NO_ROUTES))
                .isEqualTo(BARE.with("Semel-Intent", uuid).slot(NO_ROUTES));
        assertThat(ORDER.verdict(orders("require-key: true"))).isEqualTo("protect");
    }

    @ParameterizedTest
    @CsvSource({
        "Idempotency-Key, 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d",
        "Idempotency-Key, stainless-python-retry-3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d",
        "Idempotency-Key, 1800000000000000000_aB3-_x",
        "PayPal-Request-Id, 3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d",
        "Cookie, session=2",
        "Mcp-Session-Id, 2",
        "Authorization, Bearer opaque",
        "traceparent, 00-1-2-01"
    })
    void whatAResumedRunMakesAnewDoesNotNameAnotherWrite(String header, String value) {
        assertThat(ORDER.with(header, value).slot(NO_ROUTES)).isEqualTo(ORDER.slot(NO_ROUTES));
    }

    @Test
    void neitherDoesARandomKeyInTheBody() {
        Policy inField = orders("provider-key: {field: .body.nonce, valid-for: 1h}");
        String body = "{\"total\":5,\"%s\":\"%s\"}";

        assertThat(ORDER.json(body.formatted("nonce", UUID.randomUUID())).slot(inField))
                .isEqualTo(
                        ORDER.json(body.formatted("nonce", UUID.randomUUID())).slot(inField))
                .isNotEqualTo(ORDER.json(body.formatted("nonce", "chosen")).slot(inField));
        assertThat(ORDER.json(body.formatted("idempotency_key", UUID.randomUUID()))
                        .slot(NO_ROUTES))
                .isEqualTo(ORDER.json(body.formatted("idempotency_key", UUID.randomUUID()))
                        .slot(NO_ROUTES));
    }

    @ParameterizedTest
    @CsvSource({"/v2/payments, 1", "/v2/payments/cancel, 2"})
    void aKeyThatNamesAnotherPaymentIsAnArgument(String path, int writes) {
        Sample call = Sample.of("POST connect.squareup.com" + path).with("Semel-Event", "7");
        List<Sample> two = List.of(
                call.json("{\"idempotency_key\":\"" + UUID.randomUUID() + "\"}"),
                call.json("{\"idempotency_key\":\"" + UUID.randomUUID() + "\"}"));

        for (Policy policy : List.of(NO_ROUTES, Sample.policy("routes: [{preset: square}]"))) {
            assertThat(two.stream().map(each -> each.slot(policy)).distinct()).hasSize(writes);
        }
    }

    @Test
    void callersThatArePlainlyDifferentHaveSeparateWrites() {
        List<Sample> callers = List.of(
                ORDER,
                ORDER.with("Stripe-Account", "acct_1"),
                ORDER.with("Stripe-Account", "acct_2"),
                ORDER.with("Authorization", "Basic YWRhOnB3"),
                ORDER.with("Authorization", "Basic Ym9iOnB3"),
                ORDER.with("Authorization", jwt("{\"iss\":\"a\",\"sub\":\"ada\"}")),
                ORDER.with("Authorization", jwt("{\"iss\":\"b\",\"sub\":\"ada\"}")),
                ORDER.with("Authorization", jwt("{\"iss\":\"a\",\"sub\":\"ada\",\"org_id\":7}")));

        assertThat(callers).map(each -> each.slot(NO_ROUTES)).doesNotHaveDuplicates();
    }

    @Test
    void anApprovalOutlastsARandomHeaderButNotAnotherOne() {
        Policy approved = orders("approval: required");

        assertThat(ORDER.with("X-Job", UUID.randomUUID().toString()).slot(approved))
                .isEqualTo(ORDER.slot(approved))
                .isNotEqualTo(ORDER.with("X-File", "a.txt").slot(approved));
    }

    @Test
    void anEditOfTheRoutesKeepsAWriteInItsOwnEvent() {
        Policy ignoring = orders("ignore: .body.memo");
        Sample sent = ORDER.with("X-Shop", "7").with("Stripe-Account", "acct_1");
        Operation open = Sample.operation(sent.write(NO_ROUTES));

        assertThat(ignoring.reidentification().alias(open).map(Aliases.Alias::slot))
                .contains(sent.slot(ignoring));
        assertThat(Aliases.continues(sent.proposal(ignoring), open, 0)).isTrue();
        assertThat(Aliases.continues(sent.proposal(orders("key: .body.invoice")), open, 0))
                .isTrue();
        assertThat(Aliases.continues(sent.with("Semel-Event", "other").proposal(ignoring), open, 0))
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            POST crm.test/a                          | {"state":"closed"}                   | ACTS
            PATCH crm.test/a                         | {"state":"closed","address":"x"}     | SETS
            PATCH crm.test/a                         | {"labels":["bug"],"included":true}   | SETS
            PATCH crm.test/a                         | [{"op":"replace","path":"/a"}]       | SETS
            PUT crm.test/a                           | {"lines":[{"sku":1}]}                | SETS
            PATCH crm.test/a                         | [{"op":"add","path":"/a/-"}]         | UNCLEAR
            PATCH crm.test/a                         | {"lines":[{"sku":1}]}                | UNCLEAR
            PATCH crm.test/a                         | {"stock":{"$inc":1}}                 | UNCLEAR
            PUT crm.test/a                           | {"ticket":{"newComment":"x"}}        | UNCLEAR
            PATCH api.notion.com/v1/blocks/1/children | {"children":[{}]}                   | ACTS
            PATCH crm.test/upload                    | bytes                                | ACTS
            DELETE crm.test/a                        | {}                                   | REMOVES
            """)
    void onlyWhatPlainlySetsAStateMayBeSentAgain(String line, String body, Change change) {
        Sample sample = Sample.of(line).json(body).with("Semel-Event", "7");

        assertThat(sample.proposal(NO_ROUTES).subject().event().change()).isEqualTo(change);
    }

    @ParameterizedTest
    @ValueSource(strings = {"PUT vm.test/latest/api/token", "PUT vault.test/v1/auth/approle/login"})
    void aLoginByPutStillPasses(String line) {
        assertThat(Sample.of(line).with("Semel-Event", "7").verdict(NO_ROUTES)).isEqualTo("pass");
    }

    @Test
    void whatASignatureCoversIsSentAsItCame() throws UnusableRequest {
        Sample signed = order(CALL)
                .with("baggage", "semel.event=7")
                .with(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=A/20270101/eu/x/aws4_request,"
                                + " SignedHeaders=baggage;host, Signature=00");

        Request sent = signed.outgoing(NO_ROUTES);

        assertThat(sent.headers()).isEqualTo(signed.call().headers());
        assertThat(sent.body()).isEqualTo(signed.call().body());
    }
}

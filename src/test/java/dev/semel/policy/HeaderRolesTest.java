package dev.semel.policy;

import static dev.semel.policy.Format1Requests.NO_ROUTES;
import static dev.semel.policy.Format1Requests.ORDER;
import static dev.semel.policy.Likeness.ALIKE;
import static dev.semel.policy.Likeness.CHANGED;
import static dev.semel.policy.Likeness.DISTINCT;
import static dev.semel.policy.Likeness.SAME;
import static dev.semel.policy.Sample.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Headers;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RequestHashes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What each kind of header says about which write a request is. */
class HeaderRolesTest {
    private static final Sample CALLER = ORDER.with("Authorization", "Bearer t");
    private static final Sample KEYED = CALLER.with("Semel-Intent", "r/1");

    static List<String> arguments() {
        return names("X-Amz-Target SOAPAction Dropbox-API-Arg X-HTTP-Method-Override Content-Range Destination Slug"
                + " x-amz-copy-source x-amz-copy-source-range Content-Disposition If-Match Upload-Offset X-TC-Action");
    }

    static List<String> incidentals() {
        return names("User-Agent Accept Accept-Language Accept-Encoding Date Prefer traceparent tracestate baggage b3"
                + " X-B3-SpanId sentry-trace x-datadog-parent-id X-Amzn-Trace-Id X-Cloud-Trace-Context X-Request-Id"
                + " Request-Id X-Correlation-ID client-request-id x-ms-client-request-id x-stainless-retry-count"
                + " amz-sdk-request amz-sdk-invocation-id X-Amz-Date x-ms-date X-Stripe-Client-Telemetry Retry-Attempt"
                + " x-goog-api-client X-Timestamp X-Auth-Timestamp X-Auth-Nonce X-Auth-Signature CB-ACCESS-SIGN"
                + " Content-MD5 Content-Digest x-amz-content-sha256 X-CSRF-Token X-XSRF-TOKEN RequestVerificationToken"
                + " DPoP Semel-Note Sec-Fetch-Site Repeatability-First-Sent x-goog-gcs-idempotency-token");
    }

    static List<String> contexts() {
        return names("Cookie Mcp-Session-Id X-Session-Id X-Target-File X-Delivery-Date X-Pull-Request-Id X-Idempotent"
                + " Host X-Email-Signature");
    }

    static List<String> keys() {
        return names("X-Idempotency-Key PayPal-Request-Id Repeatability-Request-ID Idempotency-Token Idempotence-Key"
                + " Cko-Idempotency-Key idempotency_key");
    }

    private static List<String> names(String names) {
        return List.of(names.split(" ", -1));
    }

    @ParameterizedTest
    @MethodSource("arguments")
    void anArgumentAlwaysCounts(String name) {
        assertThat(Likeness.of(CALLER.with(name, "a"), CALLER.with(name, "b"))).isEqualTo(DISTINCT);
        assertThat(Likeness.of(KEYED.with(name, "a"), KEYED.with(name, "b"))).isEqualTo(CHANGED);
        assertThat(KEYED.with(name, "a").digest(NO_ROUTES)).isNotEqualTo(KEYED.digest(NO_ROUTES));
    }

    @ParameterizedTest
    @MethodSource("incidentals")
    void whatChangesOnEachAttemptNeverCounts(String name) {
        assertThat(Likeness.of(CALLER.with(name, "1"), CALLER.with(name, "2"))).isEqualTo(SAME);
        assertThat(Likeness.of(KEYED.with(name, "1"), KEYED)).isEqualTo(SAME);
        assertThat(traits(CALLER.with(name, "1"), NO_ROUTES)).isEqualTo(traits(CALLER, NO_ROUTES));
    }

    @ParameterizedTest
    @MethodSource("contexts")
    void contextCountsOnlyWithoutAKey(String name) {
        assertThat(Likeness.of(CALLER.with(name, "a=1"), CALLER.with(name, "a=2")))
                .isEqualTo(ALIKE);
        assertThat(Likeness.of(CALLER.with(name, "a=1"), CALLER.with(name, "a=1")))
                .isEqualTo(SAME);
        assertThat(Likeness.of(KEYED.with(name, "a=1"), KEYED.with(name, "a=2")))
                .isEqualTo(SAME);
    }

    @ParameterizedTest
    @MethodSource("keys")
    void otherKeyHeadersAreKeys(String name) {
        Sample first = CALLER.with(name, "k1");
        Sample put = Sample.of("PUT crm.test/orders/1").json("{}");

        assertThat(first.proposal(orders("require-key: true")).subject().intent())
                .isEqualTo("k1");
        assertThat(Likeness.of(first, first.with("Cookie", "a=1"))).isEqualTo(SAME);
        assertThat(Likeness.of(first, first.json("{}"))).isEqualTo(CHANGED);
        assertThat(Likeness.of(first, CALLER.with(name, "k2"))).isEqualTo(ALIKE);
        assertThat(Likeness.of(orders("client-key: per-attempt"), first, CALLER.with(name, "k2")))
                .isEqualTo(SAME);
        assertThat(Likeness.of(KEYED.with(name, "k1"), KEYED.with(name, "k2"))).isEqualTo(SAME);
        assertThat(put.with(name, "k1").verdict(NO_ROUTES)).isEqualTo("protect");
        assertThat(put.with(name, "").verdict(NO_ROUTES)).isEqualTo("pass");
        assertThat(CALLER.with(name, "").proposal(NO_ROUTES).keyed()).isFalse();
    }

    @Test
    void aHostThatNamesTheDestinationNeverCounts() {
        assertThat(Likeness.of(CALLER.with("Host", "CRM.test"), CALLER.with("Host", "crm.test:443")))
                .isEqualTo(SAME);
    }

    @Test
    void aTokenInItsUsualPlaceIsTheCredentialUnlessAHeaderIs() {
        Sample first = Sample.order("{\"api_key\":\"a\",\"n\":1}");
        Sample second = Sample.order("{\"api_key\":\"b\",\"n\":1}");

        assertThat(Likeness.of(first, second)).isEqualTo(ALIKE);
        assertThat(Likeness.of(
                        first.body(Sample.FORM, "auth_token=a&n=1"), first.body(Sample.FORM, "auth_token=b&n=1")))
                .isEqualTo(ALIKE);
        assertThat(Likeness.of(
                        Sample.of("POST crm.test/o?access_token=a"), Sample.of("POST crm.test/o?access_token=b")))
                .isEqualTo(ALIKE);
        assertThat(Likeness.of(first.with("X-Api-Key", "t"), second.with("X-Api-Key", "t")))
                .isEqualTo(DISTINCT);
    }

    @Test
    void aVendorsKeyMayServeTwoKindsOfCall() {
        assertThat(Likeness.of(
                        ORDER.with("PayPal-Request-Id", "k1"),
                        Sample.of("POST crm.test/orders/1/capture").json("{}").with("PayPal-Request-Id", "k1")))
                .isEqualTo(DISTINCT);
    }

    @Test
    void theActionOfAContentTypeCountsAndItsCharsetDoesNot() {
        Sample create = ORDER.body("application/soap+xml; action=\"urn:Create\"", "<a/>");

        assertThat(Likeness.of(create, ORDER.body("application/soap+xml; action=\"urn:Delete\"", "<a/>")))
                .isEqualTo(DISTINCT);
        assertThat(Likeness.of(create, ORDER.body("application/soap+xml;charset=utf-8;action=urn:Create", "<a/>")))
                .isEqualTo(SAME);
    }

    @Test
    void twoUsersAreTwoOperationsUnlessTheRouteSaysOtherwise() {
        Sample other = CALLER.with("Authorization", "Bearer u");

        assertThat(Likeness.of(CALLER, other)).isEqualTo(ALIKE);
        assertThat(Likeness.of(orders("account: single"), CALLER, other)).isEqualTo(SAME);
        assertThat(Likeness.of(
                        orders("approval: required"), CALLER.with("Cookie", "a=1"), CALLER.with("Cookie", "a=2")))
                .isEqualTo(SAME);
    }

    @Test
    void aRouteCanIgnoreAHeaderOrCallItACredential() {
        Policy ignoring = orders("ignore: ['.headers[\"X-Run\"]', '.headers[\"if-match\"]']");
        Sample first = CALLER.with("X-Run", "1").with("If-Match", "1");
        Sample second = CALLER.with("X-Run", "2").with("If-Match", "2");

        assertThat(Likeness.of(ignoring, first, second)).isEqualTo(SAME);
        assertThat(first.digest(ignoring)).as("what an approver consents to").isNotEqualTo(second.digest(ignoring));
        assertThat(Likeness.of(
                        orders("credentials: '.headers[\"x-run\"]'", "account: single"),
                        CALLER.with("X-Run", "1"),
                        CALLER.with("X-Run", "2")))
                .isEqualTo(SAME);
    }

    @Test
    void theOrderAndCaseOfHeadersNeverCount() {
        Random random = new Random(13);
        for (int round = 0; round < 200; round++) {
            List<String> names = new ArrayList<>(arguments());
            names.addAll(incidentals());
            names.addAll(contexts());
            names.addAll(keys());
            names.removeIf(name -> random.nextInt(5) > 0);
            Proposal first = withAll(names, false);
            Collections.shuffle(names, random);
            Proposal second = withAll(names, true);

            assertThat(second.slot()).as("%s", names).isEqualTo(first.slot());
            assertThat(second.revision().digest()).isEqualTo(first.revision().digest());
            assertThat(second.revision().hashes()).isEqualTo(first.revision().hashes());
        }
        assertThat(Likeness.of(CALLER.with("Cookie", "a=1; b=2"), CALLER.with("Cookie", "b=2;a=1")))
                .isEqualTo(SAME);
    }

    private static Proposal withAll(List<String> names, boolean shouted) {
        Headers headers = CALLER.call().headers();
        for (String name : names) {
            headers = headers.plus(shouted ? name.toUpperCase(Locale.ROOT) : name, "v" + name.length());
        }
        return new Sample(CALLER.call().withHeaders(headers)).proposal(NO_ROUTES);
    }

    @Test
    void theSameBytesAreExactlyTheSameUnderEveryRoute() {
        Sample sample = CALLER.with("X-Shop", "7").with("Cookie", "a=1");
        RequestHashes unrouted = traits(sample, NO_ROUTES);
        List<String> rules = new ArrayList<>(List.of(unrouted.rules()));
        for (String setting : List.of(
                "key: .body.invoice",
                "key: .body.total",
                "ignore: .body.memo",
                "scope: sale",
                "account: single",
                "account: .body.invoice",
                "client-key: per-attempt",
                "credentials: .body.memo",
                "approval: required")) {
            RequestHashes routed = traits(sample, orders(setting));
            assertThat(routed.exact()).as(setting).isEqualTo(unrouted.exact());
            rules.add(routed.rules());
        }

        assertThat(rules).doesNotHaveDuplicates();
        assertThat(traits(sample, orders("timeout: 5s", "summary: .body.memo")).rules())
                .isEqualTo(unrouted.rules());
        assertThat(traits(sample.with("X-Shop", "8"), NO_ROUTES).exact()).isNotEqualTo(unrouted.exact());
        assertThat(traits(sample.with("Cookie", "a=2").with("Authorization", "Bearer u"), NO_ROUTES)
                        .exact())
                .isEqualTo(unrouted.exact());
    }

    private static RequestHashes traits(Sample sample, Policy policy) {
        return sample.proposal(policy).revision().hashes();
    }
}

package dev.semel.policy;

import static dev.semel.policy.Format1Requests.NO_ROUTES;
import static dev.semel.policy.Format1Requests.ORDER;
import static dev.semel.policy.Sample.order;
import static dev.semel.policy.Sample.orders;
import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Admission;
import dev.semel.operation.Aliases;
import dev.semel.operation.Aliases.Alias;
import dev.semel.operation.Arrival;
import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** A stored operation is named again just as its request would be, or not at all. */
class ReidentificationTest {
    private static final Policy KEYED = orders("key: .body.invoice", "ignore: .body.memo");
    private static final Policy IGNORING = orders("ignore: .body.memo");

    @Test
    void anyEditGivesTheNameThatTheRequestHasNow() {
        List<Policy> policies = List.of(
                NO_ROUTES,
                KEYED,
                IGNORING,
                orders("key: [.body.total, .query.shop]"),
                orders("account: .body.invoice"),
                orders("scope: sale", "account: single"),
                orders("approval: required"));
        Sample json = Sample.of("POST crm.test/orders?shop=caf%C3%A9&a[b]=1+2")
                .json("{\"invoice\":\"A-17\",\"memo\":\"é\\n\",\"total\":1.50e3,\"lines\":[{},null,[1]]}")
                .with("Authorization", "Bearer t")
                .with("X-Shop", "7");
        Sample form = json.body(Sample.FORM, "invoice=A-17&memo=a+b&total=1&lines[0][n]=2");
        for (Sample sample : List.of(json, form)) {
            for (Policy before : policies) {
                for (Policy after : policies) {
                    assertThat(renamed(sample, before, after))
                            .isEqualTo(before.equals(after) ? Optional.empty() : name(sample, after));
                }
            }
        }
    }

    @Test
    void aKeyInAHeaderIsFoundAgain() {
        Policy after = orders("account: .body.invoice", "ignore: .body.memo");
        for (String header : List.of("Semel-Intent", "Idempotency-Key", "PayPal-Request-Id")) {
            Sample sample = ORDER.with(header, "a\\b \"1\"");

            assertThat(renamed(sample, NO_ROUTES, after)).as(header).isEqualTo(name(sample, after));
        }
    }

    @Test
    void aKeyOutlastsAMaskUnlessItIsMadeFromOne() {
        Sample sample = order("{\"invoice\":\"A-17\",\"password\":\"hunter2\"}");

        assertThat(renamed(sample, NO_ROUTES, KEYED).map(Alias::slot)).contains(sample.slot(KEYED));
        assertThat(renamed(sample, NO_ROUTES, orders("key: .body.password"))).isEmpty();
        assertThat(renamed(sample, NO_ROUTES, orders("key: .body.password | length")))
                .isEmpty();
        assertThat(renamed(sample, NO_ROUTES, IGNORING)).isEmpty();
    }

    @Test
    void whatTheRecordLacksIsNotGuessed() {
        Sample cut = order("{\"invoice\":\"A-17\",\"text\":\"" + "x".repeat(100_000) + "\"}");
        Sample shop = ORDER.with("X-Shop", "7");

        assertThat(renamed(cut, NO_ROUTES, KEYED)).isEmpty();
        assertThat(renamed(ORDER.with("X-HTTP-Method-Override", "DELETE"), NO_ROUTES, IGNORING))
                .isEmpty();
        for (String setting : List.of("key: %s // 1", "account: %s // 1", "when: %s == null\nkey: .body.invoice")) {
            assertThat(renamed(shop, NO_ROUTES, orders(setting.formatted(".headers[\"x-shop\"]"))))
                    .as(setting)
                    .isEmpty();
        }
        assertThat(renamed(ORDER, NO_ROUTES, orders("key: .body.absent"))).isEmpty();
        assertThat(renamed(ORDER, NO_ROUTES, orders("action: pass", "key: .body.invoice")))
                .isEmpty();
    }

    @Test
    void onlyWhatAnEditLeavesWithoutANameIsLeftBehind() {
        Sample cut = order("{\"invoice\":\"A-17\",\"text\":\"" + "x".repeat(100_000) + "\"}");
        for (Operation open : List.of(Sample.operation(cut.write(NO_ROUTES)), inFormat1(cut.proposal(NO_ROUTES)))) {
            assertThat(KEYED.reidentification().isLeftBehind(open)).isTrue();
            assertThat(NO_ROUTES.reidentification().isLeftBehind(open)).isFalse();
        }
        assertThat(KEYED.reidentification().isLeftBehind(inFormat1(ORDER.proposal(NO_ROUTES))))
                .isFalse();
    }

    @Test
    void aRecordOfFormat1IsNamedAgainToo() {
        Sample retry =
                order("{\"invoice\":\"A-17\",\"memo\":\"Other\",\"total\":40}").with("Cookie", "a=1");
        Operation old = inFormat1(ORDER.proposal(NO_ROUTES));

        assertThat(KEYED.reidentification().alias(old)).isEqualTo(name(retry, KEYED));
        Alias alias = IGNORING.reidentification().alias(old).orElseThrow();
        Operation adopted = Aliases.adopt(old, alias, 1).orElseThrow();
        assertThat(Aliases.continues(retry.proposal(IGNORING), adopted, 1)).isTrue();
        assertThat(retry.proposal(IGNORING).hasParametersOf(adopted)).isTrue();
    }

    @Test
    void underTheSameRulesAllThatTheRouteCountsIsAParameter() {
        Policy plain = orders("protocol: http");
        Sample first =
                order("{\"jsonrpc\":\"2.0\",\"method\":\"pay\",\"id\":1}").with("Semel-Intent", "r/1");
        Sample second = first.json("{\"jsonrpc\":\"2.0\",\"method\":\"pay\",\"id\":2}");

        assertThat(second.proposal(plain).hasParametersOf(Sample.operation(first.write(plain))))
                .isFalse();
    }

    @Test
    void aScopesCapturesArePartOfItsRules() {
        String route = "routes: [{match: 'POST crm.test/%s', scope: sale, key: .body.invoice}]";
        Policy after = Sample.policy(route.formatted("{kind}"));

        assertThat(renamed(ORDER, Sample.policy(route.formatted("*")), after)).isEqualTo(name(ORDER, after));
    }

    @Test
    void anEditIsNoticedOnlyIfItBearsOnKeys() {
        Proposal keyed = ORDER.proposal(KEYED);
        for (Operation stored : List.of(Sample.operation(ORDER.write(KEYED)), inFormat1(keyed))) {
            assertThat(orders("key: .body.total").reidentification().isEditedSince(stored))
                    .isTrue();
            assertThat(orders("key: .body.invoice", "ignore: .body.memo", "approval: required", "timeout: 9s")
                            .reidentification()
                            .isEditedSince(stored))
                    .isFalse();
        }
    }

    private static Optional<Alias> renamed(Sample sample, Policy before, Policy after) {
        return after.reidentification().alias(Sample.operation(sample.write(before)));
    }

    private static Optional<Alias> name(Sample sample, Policy policy) {
        Proposal now = sample.proposal(policy);
        return Optional.of(new Alias(now.slot(), now.keyed(), now.revision().fingerprint()));
    }

    static Operation inFormat1(Proposal ordinary) {
        Revision now = ordinary.revision();
        Revision then = new Revision(
                now.digest(),
                now.fingerprint(),
                now.credential(),
                now.method(),
                now.path(),
                null,
                null,
                now.parameters(),
                RequestHashes.NONE);
        Proposal old = new Proposal(
                ordinary.slot(),
                ordinary.keyed(),
                ordinary.subject(),
                then,
                ordinary.terms(),
                1,
                false,
                1,
                false,
                1,
                1,
                0,
                true,
                0,
                null,
                "",
                null);
        return Admission.first(old, Arrival.at(0), 0, new Random(1)).operation();
    }
}

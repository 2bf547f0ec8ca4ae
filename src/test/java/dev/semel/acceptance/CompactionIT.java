package dev.semel.acceptance;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Fault;
import dev.semel.harness.Patience;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.harness.Scratch;
import dev.semel.harness.Semel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What requests and operators get once {@code keep-record} has ended. All share one wait for that. */
class CompactionIT extends Scenario {
    private static final String ROUTES = """
            defaults: {keep-answer: 100ms, keep-record: 100ms, missed-window: 100ms}
            routes:
              - {name: limited, match: POST localhost/limited, retry: {limit: 2}}
              - {name: tenants, match: POST localhost/tenants, account: '.headers["x-shop"]'}
            """;
    private static final String EDITED = ROUTES + """
              - {name: edited, match: POST localhost/edited, key: .body.customer}
              - {name: ignoring, match: POST localhost/ignoring, ignore: .body.total}
              - {name: customers, match: POST localhost/customers, key: .body.customer}
              - {name: shops, match: POST localhost/shops, account: '.headers["x-shop"]'}
            """;

    private final List<String> old = new ArrayList<>();

    @AutoClose
    private RedisServer redis;

    @AutoClose
    private Semel semel;

    @Override
    Semel semel() {
        return semel;
    }

    @ParameterizedTest
    @EnumSource
    void aCompactRecordDecidesAsTheWholeOneDid(Deployment ledger) throws IOException {
        Path routes = Files.writeString(Scratch.folder().resolve("semel.yaml"), ROUTES);
        Semel.Setup setup = Semel.with().flag("--config", routes).flag("--home", Scratch.folder());
        redis = ledger == Deployment.REDIS ? RedisServer.start() : null;
        setup = redis == null ? setup : setup.redis(redis).flag("--redis-timeout", "30s");
        semel = setup.start();
        List<Runnable> later = List.of(
                repeats(),
                tenants(),
                events(),
                keyBroughtIntoAnEvent(),
                stateSetAgain(),
                refusals(),
                superseding(),
                corrections(),
                edits(),
                firstRouteOfAnEventsWrite());
        semel.close();
        Files.writeString(routes, EDITED);
        semel = setup.start();
        Patience.until(
                "all are compact",
                () -> old.stream()
                        .allMatch(id -> semel.operation(id).path("compact").asBoolean()));

        later.forEach(Runnable::run);

        assertThat(semel.log()).doesNotContain("Exception");
        assertThat(semel.metrics())
                .containsPattern("semel_ledger_memory_used_bytes\\S* " + (redis == null ? "NaN" : "[1-9]"));
    }

    private Runnable repeats() {
        Request order = unkeyed("/orders").intent("order-1").bearer("ada");
        Reply first = sendOld(order);
        return () -> {
            assertDone(order, first);
            assertRefused(order.json(CHANGED_ORDER), 422, "parameters_changed");
            assertRefused(order.bearer("bob"), 409, "credential_changed");
            assertRefused(order.without("Authorization"), 409, "credential_changed");
            JsonNode status = status(first.operation()).json();
            assertThat(List.of(
                            status.path("state").asText(),
                            status.path("destination").asText()))
                    .containsExactly("completed", "");
            assertThat(semel.api("/api/operations").text()).doesNotContain(first.operation());
        };
    }

    private Runnable tenants() {
        Request order = keyed("/tenants").with("X-Shop", "a").bearer("old");
        Reply first = sendOld(order);
        return () -> {
            assertDone(order.bearer("refreshed"), first);
            assertCreated(send(order.with("X-Shop", "b")));
        };
    }

    private Runnable events() {
        Request plain = unkeyed("/orders").with("Semel-Event", "ticket-1").bearer("ada");
        Request minted = unkeyed("/tenants")
                .with("X-Shop", "a")
                .with("Semel-Event", "ticket-2")
                .key(UUID.randomUUID().toString());
        Reply first = sendOld(plain);
        Reply second = sendOld(minted);
        return () -> {
            assertDone(plain, first);
            assertRefused(plain.bearer("bob"), 409, "credential_changed");
            assertDone(minted.key(UUID.randomUUID().toString()), second);
            assertRefused(minted.json(CHANGED_ORDER), 422, "parameters_changed");
            assertDone(minted.with("Semel-Event", "ticket-3"), second);
        };
    }

    private Runnable keyBroughtIntoAnEvent() {
        Request order = unkeyed("/tenants").with("X-Shop", "a");
        Request soon = order.key(UUID.randomUUID().toString());
        Request late = order.key(UUID.randomUUID().toString());
        Request vendors = order.with("PayPal-Request-Id", UUID.randomUUID().toString());
        Reply first = sendOld(late);
        Reply second = sendOld(vendors);
        String id = send(soon).operation();
        assertThat(send(soon.with("Semel-Event", "ticket-5")).operation()).isEqualTo(id);
        return () -> {
            assertDone(late.with("Semel-Event", "ticket-6"), first);
            assertDone(vendors.with("Semel-Event", "ticket-7"), second);
            assertCreated(send(late.with("Semel-Event", "ticket-6").with("X-Shop", "b")));
        };
    }

    private Runnable stateSetAgain() {
        target.on("PATCH /issues/1", request -> Reply.json(200, "{}"));
        Request close = Request.of("PATCH", target.url("/issues/1"))
                .json("{\"state\":\"closed\"}")
                .with("Semel-Event", "ticket-4");
        send(close);
        return () -> {
            int before = target.writes().size();
            send(close.json("{\"state\":\"open\"}"));
            assertThat(send(close).status()).isEqualTo(200);
            assertThat(target.writes()).hasSize(before + 2);
        };
    }

    private Runnable refusals() {
        Request exhausted = unkeyed("/limited").intent("exhausted");
        Request declined = unkeyed("/limited").intent("declined");
        target.script(Fault.refuse(402), Fault.refuse(402), Fault.refuse(402));
        send(exhausted);
        sendOld(exhausted);
        String id = sendOld(declined).operation();
        return () -> {
            assertRefused(exhausted, 409, "attempts_exhausted");
            assertCreated(send(exhausted.json(CHANGED_ORDER)));
            assertCreated(send(declined));
            assertThat(semel.operation(id).path("sends").asInt()).isEqualTo(2);
        };
    }

    private Runnable superseding() {
        Request done = unkeyed("/orders").intent("quote/v2").with("Semel-Supersedes", "quote/v1");
        Reply first = sendOld(done);
        Request withdrawn = unkeyed("/orders").intent("quote/v1");
        sendOld(withdrawn);
        Request declined = unkeyed("/orders").intent("offer/v1");
        target.script(Fault.refuse(402));
        sendOld(declined);
        return () -> {
            assertRefused(withdrawn, 409, "cancelled");
            assertCreated(send(unkeyed("/orders").intent("quote/v3").with("Semel-Supersedes", "quote/v2")));
            assertDone(done, first);
            assertCreated(send(unkeyed("/orders").intent("offer/v2").with("Semel-Supersedes", "offer/v1")));
            assertRefused(declined, 409, "cancelled");
        };
    }

    private Runnable corrections() {
        Request order = unkeyed("/orders").intent("corrected");
        String id = sendOld(order).operation();
        return () -> {
            assertThat(semel.operation(id).path("explanation").asText())
                    .startsWith("An old operation took effect at its target.");
            assertThat(resolve(id, "completed", "ord_other").status()).isEqualTo(200);
            assertThat(send(order).json().path("result_id").asText()).isEqualTo("ord_other");
            assertThat(semel.api("/api/operations").text()).contains(id);
            assertThat(resolve(id, "not_applied", null).status()).isEqualTo(200);
            assertCreated(send(order));
            assertThat(semel.operation(id).path("path").asText()).isEqualTo("/orders");
        };
    }

    private Runnable edits() {
        Request renamed = unkeyed("/edited").intent("edited");
        Request rehashed = unkeyed("/ignoring").intent("ignoring");
        Reply first = sendOld(renamed);
        Reply second = sendOld(rehashed);
        return () -> {
            assertDone(renamed, first);
            assertDone(renamed.without("Semel-Intent"), first);
            assertDone(rehashed, second);
        };
    }

    private Runnable firstRouteOfAnEventsWrite() {
        Map<Request, Reply> firsts = Stream.of("/customers", "/ignoring", "/shops")
                .map(path -> unkeyed(path).with("X-Shop", "a").with("Semel-Event", "ticket-8"))
                .collect(Collectors.toMap(order -> order, this::sendOld));
        return () -> {
            firsts.forEach(this::assertDone);
            assertCreated(send(unkeyed("/shops").with("X-Shop", "b").with("Semel-Event", "ticket-8")));
            assertCreated(send(unkeyed("/ignoring").with("X-Shop", "a").with("Semel-Event", "ticket-9")));
        };
    }

    private Reply sendOld(Request request) {
        Reply reply = send(request);
        old.add(reply.operation());
        return reply;
    }

    private void assertDone(Request repeat, Reply first) {
        assertThat(refused(repeat, 409, "already_completed")
                        .json()
                        .path("result_id")
                        .asText())
                .isEqualTo(first.json().path("id").asText())
                .startsWith("ord_");
    }

    private void assertRefused(Request request, int status, String code) {
        assertThat(refused(request, status, code).text()).doesNotContain("ord_");
    }

    private Reply refused(Request request, int status, String code) {
        int before = target.writes().size();
        Reply reply = send(request);
        assertError(reply, status, code);
        assertThat(target.writes()).hasSize(before);
        return reply;
    }
}

package dev.semel.acceptance;

import dev.semel.harness.FaultLink;
import dev.semel.harness.RedisServer;
import dev.semel.harness.Semel;
import java.security.SecureRandom;
import java.util.HexFormat;

/** Two Semels on one Redis, for the tests of preconditions and pauses. The second reaches Redis through a link that can fail. */
final class CheckedFleet {
    private static final String CONFIG = """
            defaults:
              redact: .body.iban
            routes:
              - name: refund
                match: POST localhost/refunds
                approval: {value: .body.total, above: 100}
                precondition: &paid
                  url: '@uri "/orders/\\(.body.order)"'
                  holds: .body.status == "paid"
              - {name: saved, match: POST localhost/saved, deliver: true, approval: {value: .body.total, above: 100}, precondition: *paid}
              - {name: retried, match: POST localhost/retried, retry: {attempts: 3, backoff: 1ms}, precondition: *paid}
              - name: charge
                match: POST localhost/charges
                provider-key: {header: Idempotency-Key, valid-for: 23h}
                precondition: *paid
              - {name: tool, match: localhost/mcp, protocol: mcp, precondition: {url: '"/orders/41"', holds: .body.status == "paid"}}
              - {name: watched, match: POST localhost/watched, action: observe, precondition: *paid}
              - {name: orders/all kinds, match: localhost/orders/**}
              - {name: reports, match: localhost/reports, action: pass}
            operators:
              - {name: viewer, token: token-of-the-operator-viewer, can: [view]}
              - {name: finance, token: token-of-the-operator-finance, can: [view, approve], routes: [refund]}
              - {name: acme, token: token-of-the-operator-acme, can: [view, approve], accounts: [acme]}
            """;

    private static final String LEDGER_KEY = HexFormat.of().formatHex(SecureRandom.getSeed(32));

    static final RedisServer REDIS = RedisServer.start();
    static final FaultLink LINK = FaultLink.to(REDIS.port());
    static final Semel FIRST = setup().redis(REDIS).start();
    static final Semel SECOND =
            setup().flag("--redis", LINK.redisUrl()).flag("--role", "sidecar").start();

    private CheckedFleet() {}

    static Semel.Setup setup() {
        return Semel.with()
                .config(CONFIG)
                .flag("--redis-timeout", "30s")
                .flag("--max-body", "64KiB")
                .env("SEMEL_LEDGER_KEY", LEDGER_KEY);
    }
}

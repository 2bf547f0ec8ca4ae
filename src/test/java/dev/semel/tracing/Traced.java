package dev.semel.tracing;

import java.util.UUID;

/** The routes and the agent's trace that these tests share. */
final class Traced {
    static final String AGENTS_SPAN = "00f067aa0ba902b7";
    static final String ROUTES = """
            routes:
              - name: looked-up
                match: POST localhost/looked-up
                account: single
                stamp: .body.external_id = $reference
                lookup:
                  url: '@uri "/orders?external_id=\\($reference)"'
                  found: .body.items[] | select(.external_id == $reference)
              - name: keyed
                match: POST localhost/keyed
                provider-key: {header: Idempotency-Key, valid-for: 23h}
              - name: refund
                match: POST 127.0.0.1/refunds
                account: single
                approval: required
                precondition: {url: '"/orders"', holds: '.body.items == []'}
                deliver: true
            """;

    private Traced() {}

    static String newTrace() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    static String traceparent(String trace) {
        return "00-" + trace + "-" + AGENTS_SPAN + "-01";
    }
}

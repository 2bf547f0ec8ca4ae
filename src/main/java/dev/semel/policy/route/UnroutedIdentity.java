package dev.semel.policy.route;

import dev.semel.operation.parts.Subject;
import dev.semel.policy.protocol.RpcEnvelope;
import dev.semel.request.InvalidRequest;

/** How an event named a write before it had a route. A compact record has no index entry, so only its slot finds it. */
final class UnroutedIdentity {
    private UnroutedIdentity() {}

    /** Empty if the route changes nothing, or if no event would name the request. */
    static String slot(RequestView routed, Route fallback, RpcEnvelope envelope, String namespace) {
        if (routed.event() == null || routed.route().rules.equals(fallback.rules)) {
            return "";
        }
        try {
            RequestView view = routed.under(fallback);
            Identity identity = new Identity(view, envelope.tool(), namespace, Identity.account(view));
            Fingerprints fingerprints = new Fingerprints(view, envelope);
            Subject.InEvent event = EventTraits.of(view, envelope.tool(), identity, fingerprints);
            return event != null && event.identifies() ? identity.slot(fingerprints.fingerprint(), event) : "";
        } catch (InvalidRequest refusedWithoutRoute) {
            return "";
        }
    }
}

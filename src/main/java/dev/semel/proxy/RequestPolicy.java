package dev.semel.proxy;

import dev.semel.gate.Handover;
import dev.semel.http.Request;
import dev.semel.operation.Proposal;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Write;
import io.vertx.core.Future;

/**
 * The policy of one request, which is the one that it began with. The exception is a write that a reload has given
 * another name before it is reserved: its retries will come under the new name, so it must not be sent under the old.
 * Each future completes in the turn in which its answer is true.
 */
final class RequestPolicy {
    private final ClientRequest client;
    private final ProxyContext context;

    /** The latest policy that the request has been tried against. */
    private Policy tried;

    private boolean renamed;

    RequestPolicy(ClientRequest client) {
        this.client = client;
        context = client.context();
        tried = context.policy();
    }

    Policy tried() {
        return tried;
    }

    Future<RouteDecision> route(Request whole) {
        return rule(tried, whole).compose(decision -> settle(decision, whole));
    }

    private Future<RouteDecision> settle(RouteDecision decision, Request whole) {
        if (!(decision instanceof RouteDecision.Protect protect)) {
            return Future.succeededFuture(decision);
        }
        if (tried != context.policy()) {
            tried = context.policy();
            return rule(tried, whole)
                    .compose(latest -> settle(renames(latest, protect.write()) ? latest : decision, whole));
        }
        Handover handover = context.gate().handover();
        Policy outgoing = handover.outgoing();
        if (outgoing == null) {
            return Future.succeededFuture(decision);
        }
        return rule(outgoing, whole).compose(earlier -> {
            if (renames(earlier, protect.write())) {
                return handover.over().compose(over -> settle(decision, whole));
            }
            return tried == context.policy() ? Future.succeededFuture(decision) : settle(decision, whole);
        });
    }

    /** For a write that has waited in the gate. */
    Future<Boolean> isRenamed(Write write) {
        if (tried == context.policy()) {
            return Future.succeededFuture(renamed);
        }
        tried = context.policy();
        return rule(tried, write.call()).compose(latest -> {
            renamed = renames(latest, write);
            return isRenamed(write);
        });
    }

    private Future<RouteDecision> rule(Policy policy, Request whole) {
        return client.offload(() -> policy.rule(whole));
    }

    private static boolean renames(RouteDecision other, Write write) {
        if (!(other instanceof RouteDecision.Protect protect)) {
            return false;
        }
        Proposal one = write.proposal();
        Proposal two = protect.write().proposal();
        return !one.slot().equals(two.slot())
                || !one.revision().fingerprint().equals(two.revision().fingerprint())
                || !one.revision()
                        .hashes()
                        .rules()
                        .equals(two.revision().hashes().rules());
    }
}

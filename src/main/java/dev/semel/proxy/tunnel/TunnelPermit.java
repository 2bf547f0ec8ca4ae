package dev.semel.proxy.tunnel;

import dev.semel.operation.Reason;
import dev.semel.policy.HostRule;
import dev.semel.policy.Policy;
import java.lang.ref.WeakReference;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Whether a client may go on sending through a tunnel that Semel does not read. It is asked only when the client sends,
 * so that a reload never cuts off the answer to a write that is already on its way.
 */
final class TunnelPermit implements BooleanSupplier {
    private final Tunnel tunnel;
    private final Predicate<HostRule> allowed;

    /** Weak, because an idle tunnel must not keep old routes in memory. */
    private WeakReference<Policy> allowedBy = new WeakReference<>(null);

    private boolean withdrawn;

    TunnelPermit(Tunnel tunnel, Predicate<HostRule> allowed) {
        this.tunnel = tunnel;
        this.allowed = allowed;
    }

    @Override
    public boolean getAsBoolean() {
        Policy policy = tunnel.context().policies().get();
        if (!withdrawn && !allowedBy.refersTo(policy)) {
            allowedBy = new WeakReference<>(policy);
            withdrawn = !allowed.test(policy.host(tunnel.destination()));
            if (withdrawn) {
                String why = "the tunnel was closed, because reloaded routes protect this host";
                tunnel.log(Reason.DESTINATION_DENIED, 0, why);
            }
        }
        return !withdrawn;
    }
}

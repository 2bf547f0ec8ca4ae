package dev.semel.suggest;

import dev.semel.http.Request;
import dev.semel.observe.Observation;
import dev.semel.operation.Operation;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.State;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Identity;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.request.secrets.Secrets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** What some routes would have made of recorded writes. It sends nothing and changes no record. */
public final class DryRun {
    private static final int MOST_ENDPOINTS = 200;

    private final Policy policy;
    private final Map<String, Map<Finding, Tally>> byEndpoint = new TreeMap<>();
    private final Map<String, Holder> slots = new HashMap<>();

    /** What would be different. One that {@code stops} keeps a recorded write from its target. */
    private record Finding(String text, boolean stops) {}

    private record Tally(int count, String example) {}

    /** The hashes of the first write that was seen with an identity. */
    private record Holder(long work, long was, long fingerprint, long credential) {}

    /** One line of the report. */
    public record Line(String endpoint, int count, String text, String example, boolean stops) {}

    public DryRun(Policy policy) {
        this.policy = policy;
    }

    public void add(Operation operation) {
        add(operation, operation.state().mayHaveEffect(), "semel ops show " + operation.id());
    }

    /** Under the id of the operation that it would have joined, a write shows its key header, and whose retry it is. */
    public void add(Observation observation) {
        Observation.Finding finding = observation.finding();
        OperationId work = finding.operation();
        State state = finding.state();
        add(
                work == null ? observation.stored() : observation.stored().withId(work),
                state == null || state.mayHaveEffect(),
                "semel ops observed");
    }

    private void add(Operation operation, boolean mayHaveEffect, String example) {
        Revision revision = operation.revision();
        if (revision.method().isEmpty()) {
            return;
        }
        String endpoint = Endpoint.of(revision.method(), operation.subject().destination(), revision.path())
                .pattern();
        boolean room = byEndpoint.size() < MOST_ENDPOINTS || byEndpoint.containsKey(endpoint);
        Map<Finding, Tally> tallies =
                byEndpoint.computeIfAbsent(room ? endpoint : "Other endpoints", first -> new LinkedHashMap<>());
        for (Finding finding : findings(operation, mayHaveEffect)) {
            tallies.merge(finding, new Tally(1, example), (old, one) -> new Tally(old.count() + 1, old.example()));
        }
    }

    public List<Line> lines() {
        List<Line> lines = new ArrayList<>();
        byEndpoint.forEach((endpoint, tallies) -> tallies.forEach((finding, tally) ->
                lines.add(new Line(endpoint, tally.count(), finding.text(), tally.example(), finding.stops()))));
        return lines;
    }

    private List<Finding> findings(Operation operation, boolean mayHaveEffect) {
        if (policy.reidentification().needsHeaders(operation)) {
            return List.of(unknown("the route reads a header, and a record keeps none"));
        }
        Request call = policy.reidentification().request(operation).orElse(null);
        if (call == null) {
            return List.of(unknown("the request is not on record whole"));
        }
        RouteDecision decision = policy.decide(call);
        if (decision instanceof RouteDecision.Observe observe) {
            return List.of(new Finding(
                    "would only be observed by " + route(observe.route()) + ", so every repeat reaches the target",
                    false));
        }
        if (decision instanceof RouteDecision.Protect protect) {
            return findings(operation, protect.write(), mayHaveEffect);
        }
        if (decision instanceof RouteDecision.Refuse refusal) {
            return List.of(new Finding(
                    "would be refused with " + refusal.reason().code() + " by " + route(refusal.route()), true));
        }
        String route = ((RouteDecision.Pass) decision).route();
        return List.of(new Finding("would pass by " + route(route) + ", so every repeat reaches the target", false));
    }

    private List<Finding> findings(Operation operation, Write write, boolean mayHaveEffect) {
        Proposal proposal = write.proposal();
        List<Finding> findings = new ArrayList<>();
        String route = proposal.subject().route();
        note(findings, !route.equals(operation.subject().route()), "would be protected by " + route(route));
        boolean edited = !proposal.revision()
                .hashes()
                .rules()
                .equals(operation.revision().hashes().rules());
        note(findings, edited && operation.revision().hashes().areKnown(), "would be identified under other settings");
        note(findings, proposal.needsApproval() && operation.approval() == null, "would wait for an approval");
        note(findings, !proposal.needsApproval() && operation.approval() != null, "would no longer need an approval");
        boolean settles = write.lookUp().isPresent() || proposal.providerKeyLasts() > 0;
        boolean settled = operation.terms().reconcilable();
        note(
                findings,
                settles && !settled,
                write.lookUp().isPresent()
                        ? "would be looked up if the answer were lost"
                        : "would be resent under a provider key if the answer were lost");
        note(findings, settled && !settles, "would wait for an operator if the answer were lost");
        if (proposal.terms().stamped()) {
            try {
                write.outgoing(operation);
                note(findings, !operation.terms().stamped(), "would be stamped");
            } catch (UnusableRequest unfit) {
                findings.add(new Finding("would be refused, because the stamp fails", true));
            }
        }
        collision(operation, proposal, edited && mayHaveEffect).ifPresent(findings::add);
        note(findings, findings.isEmpty(), "would be treated as before");
        return findings;
    }

    /** Two operations that would have one identity, of which only one would be sent. */
    private Optional<Finding> collision(Operation operation, Proposal proposal, boolean matters) {
        if (!matters || !proposal.keyed()) {
            return Optional.empty();
        }
        boolean byEvent = proposal.subject().isNamedByEvent();
        String intent = String.valueOf(proposal.subject().intent());
        if (intent.startsWith(Identity.HIDDEN)
                || intent.contains(Secrets.MASK)
                || operation.revision().path().contains(Secrets.MASK)) {
            return Optional.of(unknown("its identity would rest on a masked value"));
        }
        Revision recorded = operation.revision();
        Holder own = new Holder(
                Writes.hash(operation.id().toString()),
                Writes.hash(recorded.fingerprint()),
                Writes.hash(proposal.revision().fingerprint()),
                proposal.subject().account() == null ? Writes.hash(recorded.credential()) : Writes.NONE);
        Holder other = slots.putIfAbsent(proposal.slot(), own);
        // In an event, like writes were told apart by their headers, and still would be.
        if (other == null
                || other.work() == own.work()
                || (byEvent && (other.was() == own.was() || other.credential() != own.credential()))) {
            return Optional.empty();
        }
        if (other.credential() != own.credential()) {
            return Optional.of(new Finding(
                    "would be refused with credential_changed, because another write has the same key", true));
        }
        return Optional.of(
                other.fingerprint() == own.fingerprint()
                        ? new Finding(
                                "would not be sent, and would get the answer of another write with the same identity",
                                true)
                        : new Finding(
                                "would be refused with parameters_changed, because another write has the same key",
                                true));
    }

    private static void note(List<Finding> findings, boolean holds, String text) {
        if (holds) {
            findings.add(new Finding(text, false));
        }
    }

    private static Finding unknown(String why) {
        return new Finding("cannot be judged, because " + why, false);
    }

    private static String route(String name) {
        return name.equals(Subject.UNMATCHED) ? "the rule for unmatched requests" : "the route " + name;
    }
}

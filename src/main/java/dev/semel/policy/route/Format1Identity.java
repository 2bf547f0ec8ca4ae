package dev.semel.policy.route;

import com.fasterxml.jackson.core.JsonPointer;
import dev.semel.http.Request;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.policy.protocol.RpcEnvelope;
import dev.semel.request.Credentials;
import dev.semel.request.InvalidRequest;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How a record of format 1 names and hashes a request, so that such records go on protecting their writes. There no
 * header but a credential counts, nothing is known of vendors or signatures, only two headers hold keys,
 * and only an MCP tool call has an envelope.
 */
public final class Format1Identity {
    private final RequestView view;
    private final RpcEnvelope envelope;

    public Format1Identity(RequestView view, RpcEnvelope envelope) {
        this.view = view.of(view.request().inFormat1());
        this.envelope = envelope.tool() == null ? RpcEnvelope.NONE : envelope;
    }

    /** Null if the slot and the hashes are today's. */
    Proposal.@Nullable Former former(Identity identity, String slot, @Nullable String account, Revision now) {
        try {
            return under(identity, slot, account, now);
        } catch (InvalidRequest unfitForRawBytes) {
            // The route cannot have been there, or the request would have been refused.
            String unrouted = unroutedFingerprint();
            return new Proposal.Former(List.of(identity.bareSlot(unrouted, false)), now, List.of(unrouted));
        }
    }

    private Proposal.@Nullable Former under(Identity identity, String slot, @Nullable String account, Revision now) {
        Request call = view.call();
        Set<JsonPointer> incidental = Fingerprints.incidentalByRoute(view, envelope);
        Set<JsonPointer> ignored = Fingerprints.ignoredByRoute(view, envelope);
        ignored.addAll(incidental);
        String fingerprint = hashWithout(ignored, view.action(ignored));
        String credential = Credentials.of(call.headers(), view.secrets()).hash();
        String whole = hashWithout(incidental, call.method() + " " + view.pathWithout(incidental));
        String digest = Fingerprints.digest(call, whole, account, credential);
        String unrouted = view.route().isPlain() ? fingerprint : unroutedFingerprint();
        Set<String> slots = new LinkedHashSet<>();
        if (!identity.hasFormerKeyHeader()) {
            // The record may be older than the route's key, or than the route.
            slots.add(identity.bareSlot(fingerprint, true));
            slots.add(identity.bareSlot(unrouted, false));
        } else if (!view.route().key.isEmpty()) {
            slots.add(identity.headerSlot(true));
        }
        if (identity.isByEvent()
                && account != null
                && !now.hashes().headerSlot().isEmpty()) {
            // Outside an event, in either format, its random key named it within the account.
            slots.add(identity.headerSlot(true));
        }
        slots.remove("");
        slots.remove(slot);
        if (slots.isEmpty()
                && account == null
                && digest.equals(now.digest())
                && fingerprint.equals(now.fingerprint())
                && fingerprint.equals(unrouted)
                && credential.equals(now.credential())) {
            return null;
        }
        return new Proposal.Former(
                List.copyOf(slots),
                new Revision(
                        digest,
                        fingerprint,
                        credential,
                        now.method(),
                        now.path(),
                        null,
                        null,
                        null,
                        RequestHashes.NONE),
                List.of(unrouted, account == null ? digest : Fingerprints.digest(call, whole, null, credential)));
    }

    /** The fingerprint under no route. */
    public String unroutedFingerprint() {
        Set<JsonPointer> places = view.present(envelope.ids());
        places.addAll(view.present(envelope.continuation()));
        return hashWithout(places, view.call().method() + " " + view.request().path());
    }

    private String hashWithout(Set<JsonPointer> places, String action) {
        return view.contents().hash(view.contents().cut(places, List.of()), action);
    }
}

package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Headers;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.http.Text;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.policy.protocol.EventStream;
import dev.semel.policy.protocol.Mcp;
import dev.semel.policy.protocol.RpcCall;
import dev.semel.policy.protocol.RpcEnvelope;
import dev.semel.policy.protocol.ToolCall;
import dev.semel.request.Baggage;
import dev.semel.request.Credentials;
import dev.semel.request.Encodings;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Signatures;
import dev.semel.request.SignedHeaders;
import dev.semel.request.secrets.RecordedParameters;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A request that a route protects: which operation it is, what it asks for, and what is sent for it. */
public record RoutedWrite(
        Route route,
        Request call,
        Supplier<RequestView> freshView,
        ErrorDialect dialect,
        ResponseJudge responses,
        Optional<LookUp> lookUp,
        Credentials credentials,
        String identifiedBy,
        Proposal proposal,
        @Nullable Superseded supersedes)
        implements Write {
    static final int LONGEST_NOTE = 500;

    /** An approver should see all that is approved. */
    private static final int PARAMETERS_FOR_APPROVAL = 256 << 10;

    /** The most that a caller can ask for, unless its route waits longer by itself. */
    private static final long LONGEST_WAIT = TimeUnit.HOURS.toMillis(1);

    private static final Pattern WAIT = Pattern.compile("(?i)(?:^|,)\\s*+wait\\s*+=\\s*+\"?(\\d++)\"?\\s*+(?:[,;]|$)");

    /** Throws {@link InvalidRequest} if the request lacks what its route needs. */
    public static RoutedWrite of(RequestView view, Route fallback, ErrorDialect dialect, String namespace) {
        Route route = view.route();
        Request call = view.call();
        Credentials credentials = view.credentials();
        Supplier<RequestView> freshView = view.later();
        ResponseJudge responses =
                new ResponseJudge(view, freshView, credentials, dialect instanceof RpcCall rpc ? rpc : null);
        RpcEnvelope envelope = RpcEnvelope.of(dialect);
        String tenant = Identity.account(view);
        Identity identity = new Identity(view, envelope.tool(), namespace, tenant);
        String account = Identity.shownAccount(view, tenant);
        Fingerprints fingerprints = new Fingerprints(view, envelope);
        Subject.InEvent event = EventTraits.of(view, envelope.tool(), identity, fingerprints);
        Subject subject = new Subject(route.name, call.tls(), call.destination(), account, identity.intent(), event);
        String fingerprint = fingerprints.fingerprint();
        String credential = fingerprints.credential(credentials);
        RequestHashes hashes = fingerprints.traits(account, identity.mayChangeOnRetry());
        String slot = event != null && event.identifies()
                ? identity.slot(fingerprint, event)
                : identity.slot(fingerprint, hashes.context(), credential);
        String headerSlot = identity.heldHeaderSlot();
        OperationId id = identity.isKeyed() ? new OperationId(slot, "") : null;
        String path = view.shownPath();
        Revision revision = new Revision(
                fingerprints.digest(account, approvedCaller(view, fingerprints, event, credential)),
                fingerprint,
                credential,
                call.method(),
                path,
                note(view, route.summary, id),
                note(view, route.sourceRevision, id),
                view.parameters(
                        path, route.approval == null ? RecordedParameters.USUAL_LIMIT : PARAMETERS_FOR_APPROVAL),
                headerSlot.equals(slot) ? hashes : hashes.withHeaderSlot(headerSlot));
        Proposal.Former former = new Format1Identity(view, envelope).former(identity, slot, account, revision);
        Superseded supersedes = identity.superseded();
        Proposal proposal = new Proposal(
                slot,
                identity.isKeyed(),
                subject,
                revision,
                route.recordSettings,
                route.timeout,
                route.patient,
                route.sendLimit,
                route.approval != null && route.approval.needsApproval(view),
                route.approval == null ? ApprovalSettings.USUAL_EXPIRY : route.approval.expires(),
                route.approvers(),
                route.providerKey == null ? 0 : route.providerKey.validFor(),
                route.providerKey == null || route.providerKey.locks(),
                route.providerKey == null ? 0 : route.providerKey.length(),
                route.providerKey == null ? null : route.providerKey.clientsOwn(view),
                UnroutedIdentity.slot(view, fallback, envelope, namespace),
                former);
        Optional<LookUp> lookUp = RouteLookUp.of(route, List.of(route), view.limits());
        return new RoutedWrite(
                route,
                call,
                freshView,
                dialect,
                responses,
                lookUp,
                credentials,
                identity.identifiedBy(),
                proposal,
                supersedes);
    }

    /** An approval outlasts a refreshed JWT under a launcher, and where the write may wait for longer than a token lives. */
    private static String approvedCaller(
            RequestView view, Fingerprints fingerprints, Subject.@Nullable InEvent event, String credential) {
        if (event != null && !event.credential().isEmpty()) {
            return event.credential();
        }
        return view.route().deliver == null
                ? credential
                : fingerprints.caller().refreshable().hash();
    }

    /** The same for a route that is only observed. */
    public RoutedWrite asObserved() {
        return new RoutedWrite(
                route,
                call,
                freshView,
                dialect,
                responses,
                lookUp,
                credentials,
                identifiedBy,
                proposal.asObserved(),
                supersedes);
    }

    private static @Nullable String note(RequestView view, @Nullable Expression expression, @Nullable OperationId id) {
        String text = expression == null ? null : view.shown(expression, id);
        return text == null ? null : Text.shortened(text, LONGEST_NOTE);
    }

    @Override
    public boolean mayBeSentUnlike(Operation operation) {
        RequestHashes sent = operation.revision().hashes();
        String rules = proposal().revision().hashes().rules();
        return !operation.terms().stampsLike(route.recordSettings)
                || (sent.areKnown() && !IdentityRules.ofSending(sent.rules()).equals(IdentityRules.ofSending(rules)));
    }

    @Override
    public Distinctions distinctions() {
        return new Fingerprints(freshView.get(), RpcEnvelope.of(dialect)).distinctions();
    }

    @Override
    public List<String> traceparents() {
        Stream<String> inCall = dialect instanceof ToolCall tool ? Stream.of(tool.traceparent()) : Stream.empty();
        return Stream.concat(inCall, call.headers().all("traceparent").stream()).toList();
    }

    @Override
    public long waitMillis() {
        for (String preference : call.headers().all("Prefer")) {
            Matcher wait = WAIT.matcher(preference);
            if (wait.find()) {
                return (long) Math.min(
                        1_000 * Double.parseDouble(wait.group(1)), (double) Math.max(LONGEST_WAIT, route.wait));
            }
        }
        return route.wait;
    }

    @Override
    public Optional<Precondition> precondition() {
        PreconditionSettings settings = route.precondition;
        return settings == null || proposal.terms().observed()
                ? Optional.empty()
                : Optional.of(new RoutePrecondition(this, settings));
    }

    @Override
    public Retry retry() {
        return route.retry;
    }

    @Override
    public @Nullable DeliverySettings delivery() {
        return proposal.terms().observed() ? null : route.deliver;
    }

    @Override
    public Request outgoing(Operation reserved) throws UnusableRequest {
        ProviderKeySettings place = route.providerKey;
        String header = place == null ? null : place.header();
        AttemptHistory.ProviderKey key = reserved.sends().providerKey();
        String own = proposal.clientKey();
        if (key != null
                && header == null
                && own != null
                && !own.equals(key.value())
                && SignedHeaders.covers(call, "Host")) {
            throw new UnusableRequest("The request is signed, so it cannot take the key of an earlier attempt.");
        }
        Request sent = call;
        try {
            if (route.stamp != null || (place != null && header == null)) {
                RequestView view = freshView.get();
                JsonNode document = route.stamp == null ? view.document() : stamped(route.stamp, view, reserved);
                if (key != null && place != null && header == null) {
                    document = place.placed(document, key.value());
                }
                sent = view.request().rewritten(document);
            }
        } catch (InvalidRequest e) {
            throw new UnusableRequest(route.explain(e, freshView.get().request()));
        }
        sent = proposal.subject().event() == null ? sent : Baggage.withoutEventInBody(sent);
        Headers headers = SignedHeaders.withoutSemels(sent);
        Headers readable = Encodings.acceptingOnlyReadable(headers);
        if (!readable.equals(headers) && !SignedHeaders.covers(sent, "Accept-Encoding")) {
            headers = readable;
        }
        if (key != null && header != null && !key.value().equals(headers.first(header))) {
            headers = headers.with(header, key.value());
        }
        return sent.withHeaders(headers);
    }

    private static JsonNode stamped(Expression stamp, RequestView view, Operation reserved) {
        JsonNode stamped = stamp.value(view.document(), view.bindings(reserved.id()));
        boolean isUpdate = Stream.of("method", "host", "path", "captures")
                .allMatch(name -> stamped.path(name).equals(view.document().get(name)));
        if (!isUpdate || !stamped.path("headers").isObject()) {
            throw stamp.fault("must only update the body, query or headers, as .body.external_id = $reference does");
        }
        return stamped;
    }

    @Override
    public Outcome judge(Response answer, boolean whole, Operation reserved, long now) {
        Outcome outcome = responses.judge(answer, whole, reserved, now);
        if (!reserved.isBeingDelivered()) {
            return outcome;
        }
        if (outcome instanceof Outcome.Applied applied && applied.evidence() == Evidence.REDIRECT) {
            // No agent is there to follow it, and to find that it leads to a login page.
            return new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, outcome.detail());
        }
        return outcome instanceof Outcome.Refused && mayBlameCredential(answer.status())
                ? new Outcome.Refused(outcome.detail(), true)
                : outcome;
    }

    /** How long a signature or a session lasts is for the target to say, so these are tried and not guessed at. */
    private boolean mayBlameCredential(int status) {
        return switch (status) {
            case 401 -> true;
            case 400, 403 ->
                !Signatures.of(freshView.get().request())
                        .steady(credentials)
                        .hash()
                        .equals(credentials.hash());
            case 404 -> Mcp.needsItsSession(call);
            default -> false;
        };
    }

    @Override
    public byte[] excerpt(Response answer) {
        return responses.excerpt(answer, proposal.revision());
    }

    @Override
    public boolean isJudgedByBody() {
        return responses.readsBody();
    }

    @Override
    public Predicate<byte[]> endOfAnswer() {
        return dialect instanceof ToolCall tool ? new EventStream(tool::isAnsweredBy) : chunk -> false;
    }

    @Override
    public @Nullable String callId() {
        return dialect instanceof RpcCall rpc ? rpc.callId() : null;
    }

    /** The rest stays out, because it may hold a credential. */
    @Override
    public String toString() {
        return call.toString();
    }
}

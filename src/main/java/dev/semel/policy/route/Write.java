package dev.semel.policy.route;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.Proposal;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.request.Credentials;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One protected request with its route's rules bound to it. It holds credentials, so it is never stored in clear. */
public interface Write {
    Proposal proposal();

    /** What names the operation, in words, such as "Semel-Intent". */
    String identifiedBy();

    /** Whether the operation's current parameters are this request's. */
    default boolean isRevisionOf(Operation operation) {
        return proposal().isRevisionOf(operation);
    }

    /** Whether its route has been edited, so that the provider key or the stamp may not go where they went before. */
    default boolean mayBeSentUnlike(Operation operation) {
        return false;
    }

    /** Names a JSON-RPC call within its destination and session, so that a cancellation can find it. */
    @Nullable
    String callId();

    /** The request as it arrived. */
    Request call();

    /** Where the request says that it belongs in its agent's trace, unchecked, and the most particular place first. */
    default List<String> traceparents() {
        return List.of();
    }

    /** The intent that {@code Semel-Supersedes} withdraws, if the header is there. */
    @Nullable
    Superseded supersedes();

    /** How long the caller will wait for another attempt or a decision: {@code Prefer: wait}, else the route's. */
    long waitMillis();

    Retry retry();

    /** Null unless Semel saves the request, to send it by itself. */
    default @Nullable DeliverySettings delivery() {
        return null;
    }

    ErrorDialect dialect();

    /**
     * The request to send for a reserved operation: the original bytes without {@code Semel-*} headers, with the stamp
     * and the operation's provider key. The same operation always gives the same bytes.
     *
     * @throws UnusableRequest if the stamp or key cannot be applied
     */
    Request outgoing(Operation reserved) throws UnusableRequest;

    /**
     * What the target's answer proves. Never throws: an expression that fails gives {@link Outcome.Lost}.
     *
     * @param whole false if the body was too large to keep, and is therefore empty here
     */
    Outcome judge(Response answer, boolean whole, Operation reserved, long now);

    /** What an operator may read of the answer, as JSON with secrets masked; null if nothing is to be kept. */
    default byte @Nullable [] excerpt(Response answer) {
        return null;
    }

    /** Whether the answer's status alone does not settle the outcome. */
    boolean isJudgedByBody();

    /** Sees a streamed answer's chunks in order, and says when one completes it although the stream is still open. */
    Predicate<byte[]> endOfAnswer();

    /** The route's look-up, if it has one. */
    Optional<LookUp> lookUp();

    /** What must hold at the target before it is sent, if its route asks for that. */
    default Optional<Precondition> precondition() {
        return Optional.empty();
    }

    /** What this request can lend to a look-up. It does not keep the body alive. */
    Credentials credentials();

    /** What tells this request from others, for {@code semel check}. */
    Distinctions distinctions();

    /**
     * Names of headers, and paths into the request.
     *
     * @param arguments the headers that count in the fingerprint
     * @param context what tells requests apart only if they have no key
     * @param leftOut what the request holds that does not count in the fingerprint
     */
    record Distinctions(List<String> arguments, List<String> context, List<String> leftOut) {}

    /** {@code headerSlots} are those that the intent gives as a key header, if an event may have set that aside. */
    record Superseded(String slot, String intent, List<String> headerSlots) {}

    /** Semel's own tries while the caller waits: at most {@code attempts} in all, the first pause in milliseconds. */
    record Retry(int attempts, long backoff) {}
}

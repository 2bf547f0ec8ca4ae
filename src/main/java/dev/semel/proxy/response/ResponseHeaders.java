package dev.semel.proxy.response;

import dev.semel.gate.CallerResult;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.OperationId;
import dev.semel.request.Encodings;
import dev.semel.request.InvalidRequest;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** Fits a target's answer for the caller of a protected write. */
public final class ResponseHeaders {
    private static final int LARGEST_DECODED = 8 << 20;

    private ResponseHeaders() {}

    public static Response original(Response answer, Operation operation) {
        return answer.withHeaders(naming(operation, answer.headers().without(Headers::isSemels)));
    }

    public static Response replay(Response stored, CallerResult.Replay replay) {
        Headers headers = original(stored, replay.operation()).headers().with("Idempotent-Replayed", "true");
        boolean reconciled = replay.evidence() == Evidence.PROVIDER_KEY || replay.evidence() == Evidence.LOOKUP;
        return stored.withHeaders(
                reconciled ? headers.plus("Semel-Reconciled", replay.evidence().code()) : headers);
    }

    static Headers naming(Operation operation, Headers headers) {
        Headers named = headers.plus("Semel-Operation", operation.id().toString())
                .plus("Semel-State", operation.state().code());
        OperationId earlier = operation.repeatOf();
        return earlier == null ? named : named.plus("Semel-Repeat-Of", earlier.toString());
    }

    /** The answer as it is if the request accepts its encoding, and otherwise without one. */
    public static Response decodedFor(Response answer, Headers request) {
        String coding = answer.headers().first("Content-Encoding");
        if (coding == null || accepts(request, coding.strip())) {
            return answer;
        }
        try {
            byte[] plain = Encodings.decode(answer.headers(), answer.body(), LARGEST_DECODED);
            return plain == null
                    ? answer
                    : answer.withHeaders(answer.headers().without("Content-Encoding"))
                            .withBody(plain);
        } catch (InvalidRequest tooLarge) {
            return answer;
        }
    }

    /** False for a coding that Semel cannot undo, which a target uses only if a signed Accept-Encoding asked for it. */
    public static boolean isReadableBy(Response decoded, Headers request) {
        String coding = decoded.headers().first("Content-Encoding");
        return coding == null
                || !List.of("br", "zstd").contains(coding.strip().toLowerCase(Locale.ROOT))
                || accepts(request, coding.strip());
    }

    private static boolean accepts(Headers request, String coding) {
        return request.all("Accept-Encoding").stream()
                .flatMap(field -> Arrays.stream(field.split(",")))
                .map(offer -> offer.split(";", 2))
                .anyMatch(offer -> offer[0].strip().equalsIgnoreCase(coding)
                        && (offer.length == 1 || !offer[1].matches("(?i)\\s*q=0(\\.0*)?\\s*")));
    }
}

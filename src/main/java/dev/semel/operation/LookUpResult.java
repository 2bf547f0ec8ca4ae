package dev.semel.operation;

import dev.semel.http.Response;
import dev.semel.operation.parts.RecordSettings;
import org.jspecify.annotations.Nullable;

/** What a look-up saw at the target. */
public sealed interface LookUpResult {
    /** Exactly one object, made into the answer that the lost one would have been. */
    record One(@Nullable Response answer, @Nullable String resultId) implements LookUpResult {}

    record Several(int count) implements LookUpResult {}

    /**
     * No object.
     *
     * @param provesAbsenceAfter the route's {@code absent-after} if its {@code absent} holds, else {@link RecordSettings#FOREVER}
     * @param detail what the answer held instead, with no secret and nothing of the request
     */
    record None(long provesAbsenceAfter, String detail) implements LookUpResult {}

    /** The target is down or busy. {@code retryAt} is when it asks for the next try, or 0. */
    record Unavailable(String detail, long retryAt) implements LookUpResult {}

    /** The look-up failed or could not be read. The detail says why, with no secret and nothing of the request. */
    record Inconclusive(String detail) implements LookUpResult {}
}

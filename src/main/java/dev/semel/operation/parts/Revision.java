package dev.semel.operation.parts;

import org.jspecify.annotations.Nullable;

/**
 * One set of parameters. The three hashes are 32 hex digits each.
 *
 * @param digest covers everything that an approver consents to
 * @param fingerprint covers what makes a request "the same", so not what the route ignores
 * @param credential the hash of the request's credentials; empty if it has none
 * @param path normalised, with credentials masked and without the query
 * @param parameters the request document as JSON, with credentials and redacted values masked; null once it expired
 * @param reading the latest of the route's precondition for these parameters, which is kept for as long as they are
 */
public record Revision(
        String digest,
        String fingerprint,
        String credential,
        String method,
        String path,
        @Nullable String summary,
        @Nullable String sourceRevision,
        byte @Nullable [] parameters,
        RequestHashes hashes,
        @Nullable Reading reading) {
    /** Stands in for the parameters of an intent that was withdrawn before any request named it. */
    public static final Revision NONE = new Revision("", "", "", "", "", null, null, null, RequestHashes.NONE);

    public Revision(
            String digest,
            String fingerprint,
            String credential,
            String method,
            String path,
            @Nullable String summary,
            @Nullable String sourceRevision,
            byte @Nullable [] parameters,
            RequestHashes hashes) {
        this(digest, fingerprint, credential, method, path, summary, sourceRevision, parameters, hashes, null);
    }

    public Revision with(Reading latest) {
        return new Revision(
                digest, fingerprint, credential, method, path, summary, sourceRevision, parameters, hashes, latest);
    }

    public boolean isSameAs(Revision other) {
        return digest.equals(other.digest);
    }
}

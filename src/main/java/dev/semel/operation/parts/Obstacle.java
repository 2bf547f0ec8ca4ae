package dev.semel.operation.parts;

import java.util.Locale;

/** Why Semel does not send a {@link SavedRequest}. The names are stored. */
public enum Obstacle {
    SETTLED("the saved request was erased when the operation was completed, refused, denied or cancelled"),
    FAILED("the saved request was erased when its delivery failed"),
    NOT_SAVED("a request is not saved if it is over 256 KiB, or logs in by NTLM or Kerberos"),
    CREDENTIAL_EXPIRED("the request's token has expired"),
    CREDENTIAL_REFUSED("the target no longer accepts the request's credential, signature or session"),
    TOO_OLD("the saved request passed its route's max-age"),
    TRIES_USED("it was tried as often as its route allows"),
    ROUTE_CHANGED("the routes have changed, and the saved request no longer belongs to this operation alone"),
    SIMILAR_WRITE(
            "another request has its key, or another run of its event has a similar write, which may be the same action"),
    LEDGER_LOST("the ledger has lost records, which may have cancelled or completed it"),
    NO_ROUTE("no running Semel has a route that delivers this request as this operation"),
    NO_KEY("no running Semel has both its route and the ledger key that it was saved under"),
    UNCLAIMED("for ten minutes no running Semel had both its route and its ledger key");

    private final String code = name().toLowerCase(Locale.ROOT);
    private final String clause;

    Obstacle(String clause) {
        this.clause = clause;
    }

    public String code() {
        return code;
    }

    /** Continues "Semel does not send it by itself, because ...". */
    public String clause() {
        return clause;
    }

    /** Otherwise the request is kept, because a Semel that can send it may yet come. */
    public boolean erases() {
        return this != NO_ROUTE && this != NO_KEY;
    }
}

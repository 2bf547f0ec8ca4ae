package dev.semel.operation.parts;

/** What completed an operation. */
public enum Evidence {
    ANSWER("answer"),
    PROVIDER_KEY("provider-key"),
    LOOKUP("lookup"),
    OPERATOR("operator"),
    /** The target answered 301 or 302, which does not show whether it acted. */
    REDIRECT("redirect"),
    /** The target accepted it, and its answer does not show the result. */
    ACCEPTED("accepted");

    private final String code;

    Evidence(String code) {
        this.code = code;
    }

    public boolean provesEffect() {
        return this != REDIRECT && this != ACCEPTED;
    }

    public String code() {
        return code;
    }
}

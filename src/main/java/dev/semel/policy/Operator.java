package dev.semel.policy;

import java.util.Set;

/**
 * A person or program that may use the operator API.
 *
 * @param routes the names of the routes that the rights cover; empty for all
 * @param accounts the accounts that the rights cover; empty for all
 */
public record Operator(String name, String token, Set<Right> can, Set<String> routes, Set<String> accounts) {
    /** The operator who has every right, and whose token is the admin token. */
    public static final String BUILT_IN = "admin";

    public enum Right {
        VIEW,
        APPROVE,
        RESOLVE
    }

    boolean mayApprove(String route) {
        return can.contains(Right.APPROVE) && (routes.isEmpty() || routes.contains(route));
    }

    /** The token stays out, so that it cannot reach a log. */
    @Override
    public String toString() {
        return name;
    }
}

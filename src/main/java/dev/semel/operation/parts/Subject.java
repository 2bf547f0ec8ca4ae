package dev.semel.operation.parts;

import dev.semel.http.Destination;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an operation is about.
 *
 * @param route the route's name when the operation was last revised
 * @param account the tenant, if the route names one; {@code single} counts as a name
 * @param intent the key as its author wrote it, or null without one
 * @param event the piece of work that it is part of, if one was named
 * @param trace the span of the request that made it, or last revised or sent it, if that was traced
 */
public record Subject(
        String route,
        boolean tls,
        Destination destination,
        @Nullable String account,
        @Nullable String intent,
        @Nullable InEvent event,
        @Nullable TraceLink trace) {
    /** The route name of requests that no route matches. */
    public static final String UNMATCHED = "unmatched";

    /** The account of a route that has only one tenant. */
    public static final String SINGLE = "single";

    public Subject(
            String route, boolean tls, Destination destination, @Nullable String account, @Nullable String intent) {
        this(route, tls, destination, account, intent, null);
    }

    public Subject(
            String route,
            boolean tls,
            Destination destination,
            @Nullable String account,
            @Nullable String intent,
            @Nullable InEvent event) {
        this(route, tls, destination, account, intent, event, null);
    }

    /**
     * A write's place in its event. Each hash is empty if there is nothing to hash.
     *
     * @param identifies false if a key names the write, and the event only groups it
     * @param headers the hash of its unfamiliar headers, less those in {@code randomHeaders}
     * @param randomHeaders the hash of those that look as if they were made anew for each call
     * @param caller the hash of whom its credentials name, where they show that
     * @param credential under a launcher's event, the hash of its credentials as they stay when a JWT is refreshed
     * @param fields the hashes of the members that it sets at its URL; none if it may set any
     * @param toggle what it switches on or off, if its name says so
     * @param runs the latest launches that have sent it or been told its result, and after a "!" one that has only sent its
     *     opposite; a request has its own, if that is known
     * @param replays when the latest requests came for its result
     */
    public record InEvent(
            String name,
            boolean identifies,
            String headers,
            String randomHeaders,
            String caller,
            String credential,
            Change change,
            List<String> fields,
            @Nullable Toggle toggle,
            List<String> runs,
            List<Long> replays) {

        public InEvent seenBy(List<String> newRuns, List<Long> newReplays) {
            return new InEvent(
                    name,
                    identifies,
                    headers,
                    randomHeaders,
                    caller,
                    credential,
                    change,
                    fields,
                    toggle,
                    newRuns,
                    newReplays);
        }
    }

    /**
     * One of two calls that undo each other, such as stop and start.
     *
     * @param pair the hash that both have, which includes their event
     */
    public record Toggle(String pair, boolean on) {
        public Toggle opposite() {
            return new Toggle(pair, !on);
        }
    }

    /** What a write does to the object at its URL, which decides what a later write there means for it. */
    public enum Change {
        /** It acts, or adds something, and no later write undoes that. */
        ACTS,
        /** It sets a state, so sending it again does no harm. */
        SETS,
        /** It may set a state or add something. */
        UNCLEAR,
        REMOVES
    }

    public @Nullable String eventName() {
        return event == null || event.name().isEmpty() ? null : event.name();
    }

    public @Nullable Toggle toggle() {
        return event == null ? null : event.toggle();
    }

    /** The destination as {@code host:port}; empty in a compact record, which has none. */
    public String authority() {
        return destination.host().isEmpty() ? "" : destination.authority();
    }

    /** Whether its event and its content name it, in place of a key. */
    public boolean isNamedByEvent() {
        return event != null && event.identifies();
    }

    public Subject withRoute(String changed) {
        return new Subject(changed, tls, destination, account, intent, event, trace);
    }

    public Subject withEvent(@Nullable InEvent changed) {
        return new Subject(route, tls, destination, account, intent, changed, trace);
    }

    public Subject withTrace(@Nullable TraceLink changed) {
        return changed == null && trace == null
                ? this
                : new Subject(route, tls, destination, account, intent, event, changed);
    }
}

package dev.semel.operation;

import dev.semel.http.Destination;
import dev.semel.http.Headers;
import dev.semel.http.Response;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.RequestHashes;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.Subject;
import dev.semel.operation.parts.UnknownCause;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.random.RandomGenerator;

/** Operations at each point of their lives, all reached through the real transitions. Everything begins at {@link #T}. */
public final class Lives {
    public static final String SLOT = "0123456789abcdef0123456789abcdef";

    static final long T = 1_800_000_000_000L;
    static final long TIMEOUT = 10_000;
    static final long HOUR = 3_600_000;
    static final Outcome APPLIED = new Outcome.Applied(
            new Response(201, "Created", Headers.of("Location", "/orders/1"), bytes("{\"id\":1}")),
            "1",
            "201",
            Evidence.ANSWER,
            null);
    static final Outcome REFUSED = new Outcome.Refused("400");
    static final Outcome UNSENT = new Outcome.Unsent("connection refused");
    static final Outcome LOST = new Outcome.Lost(UnknownCause.TIMEOUT, "timeout");
    static final OperatorTransitions.By BY = new OperatorTransitions.By("finance", "checked", T, null);
    static final RandomGenerator RANDOM = new Random(1);

    private Lives() {}

    /** A request to vary: keyed, for 500, under a provider key that lasts an hour, with approval above 1,000. */
    static final class Ask {
        boolean keyed = true;
        int amount = 500;
        int approvers = 1;
        String memo = "";
        String credential = "alice";
        String account;
        String clientKey;
        int sendLimit = Integer.MAX_VALUE;
        long repeatWindow;
        String route = "orders";
        String slot = SLOT;
        String path = "/orders";
        String rules = "rules";
        String context = "";
        List<String> figures = List.of();
        boolean locks = true;
        Subject.InEvent event;

        Proposal proposal() {
            return new Proposal(
                    slot,
                    keyed,
                    new Subject(
                            route, true, new Destination("crm.example.com", 443), account, keyed ? "731" : null, event),
                    new Revision(
                            path + amount + memo + (account == null ? credential : account),
                            path.replace("/orders", "") + amount,
                            credential,
                            "POST",
                            path,
                            "An order",
                            null,
                            bytes("{\"amount\":" + amount + "}"),
                            new RequestHashes(
                                    path + amount + memo,
                                    rules,
                                    context,
                                    keyed && event == null ? "" : path,
                                    figures,
                                    path)),
                    new RecordSettings(24 * HOUR, 90 * 24 * HOUR, HOUR, repeatWindow, true, ""),
                    TIMEOUT,
                    false,
                    sendLimit,
                    amount > 1_000,
                    HOUR,
                    approvers,
                    HOUR,
                    locks,
                    0,
                    clientKey,
                    "",
                    null);
        }

        Operation first() {
            return Admission.first(proposal(), Arrival.at(T), T, RANDOM).operation();
        }

        Admission meets(Operation found, long now) {
            return Admission.next(found, proposal(), Arrival.at(now), now, RANDOM);
        }

        /** Its first attempt has ended like this. */
        Operation after(Outcome outcome) {
            return ended(first(), outcome);
        }

        Operation resent(Operation unknown) {
            return ReconcileTransitions.resend(unknown, proposal(), T, RANDOM).orElseThrow();
        }
    }

    static Operation ended(Operation attempt, Outcome outcome) {
        return AttemptTransitions.settle(attempt, attempt, outcome, T).orElseThrow();
    }

    static Operation approved(Operation waiting) {
        return OperatorTransitions.approve(waiting, waiting.revision().digest(), BY)
                .orElseThrow();
    }

    static Operation released(Operation unknown) {
        return OperatorTransitions.resolveNotApplied(unknown, unknown.version(), BY)
                .orElseThrow();
    }

    /** Approved for an hour, sent under a provider key, and then left in doubt. */
    public static Operation approvedAndLost() {
        Ask large = new Ask();
        large.amount = 5_000;
        return ended(large.meets(approved(large.first()), T).operation(), LOST);
    }

    public static List<Operation> oneOfEachState() {
        Ask usual = new Ask();
        Ask large = new Ask();
        large.amount = 5_000;
        Operation waiting = large.first();
        return List.of(
                waiting,
                OperatorTransitions.deny(waiting, waiting.revision().digest(), BY)
                        .orElseThrow(),
                OperatorTransitions.supersede(waiting, T).orElseThrow(),
                approved(waiting),
                usual.resent(usual.after(LOST)),
                usual.after(APPLIED),
                usual.after(REFUSED),
                usual.after(LOST));
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}

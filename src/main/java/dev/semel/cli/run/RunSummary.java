package dev.semel.cli.run;

import dev.semel.cli.options.ServiceOptions;
import dev.semel.observe.Duplicate;
import dev.semel.operation.Reason;
import dev.semel.policy.Policy;
import dev.semel.telemetry.Reporter;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** The last line of {@code semel run}: what came through, and what to do next. */
final class RunSummary {
    private static final String FIND_THE_CLIENT = "its client goes round the proxy: see docs/clients.md.";

    private RunSummary() {}

    static String of(Reporter reporter, ServiceOptions options, Policy policy, boolean inEvent) {
        Map<String, Long> parts = new LinkedHashMap<>();
        for (Reason reason : Reason.values()) {
            parts.merge(wording(reason), reporter.count(reason), Long::sum);
        }
        parts.values().removeIf(number -> number == 0);
        long total = parts.values().stream().mapToLong(Long::longValue).sum();
        if (total == 0) {
            return "warning: no request came through Semel, so nothing was protected. If the command made any, "
                    + FIND_THE_CLIENT;
        }
        return parts.entrySet().stream()
                        .map(part -> part.getValue() + " " + part.getKey())
                        .collect(Collectors.joining(", ", total + (total == 1 ? " request: " : " requests: "), ". "))
                + observed(reporter)
                + advice(reporter, total, ledgerFlags(options), inEvent)
                + saved(reporter, policy);
    }

    /** The program may have been told that it need not repeat a write, and this Semel has just stopped. */
    private static String saved(Reporter reporter, Policy policy) {
        boolean waiting = sum(
                        reporter,
                        Reason.APPROVAL_REQUIRED,
                        Reason.NOT_SENT,
                        Reason.PAUSED,
                        Reason.ABANDONED,
                        Reason.OUTCOME_UNKNOWN)
                > 0;
        return waiting && policy.deliveringRoute().isPresent()
                ? " (Saved writes are delivered only while a Semel runs on this ledger with these routes, as `semel serve` does.)"
                : "";
    }

    /** What the observed writes showed; empty if there were none. */
    private static String observed(Reporter reporter) {
        long recorded = reporter.count("observed.writes");
        long dropped = reporter.count("observations.dropped");
        if (recorded + dropped == 0) {
            return "";
        }
        long replayed = reporter.count("observed.writes", "would", Reason.REPLAYED.code());
        long held = recorded - replayed - reporter.count("observed.writes", "would", Reason.FORWARDED.code());
        return "Observed writes were NOT protected. Duplicates: "
                + reporter.count("observed.duplicates", "kind", Duplicate.CERTAIN.code()) + " certain, "
                + reporter.count("observed.duplicates", "kind", Duplicate.POSSIBLE.code()) + " possibly intended. "
                + "Semel would have replayed " + replayed + " and held " + held + ". "
                + (dropped == 0 ? "" : dropped + " could not be recorded. ");
    }

    /** The most pressing thing alone. */
    private static String advice(Reporter reporter, long total, String ledger, boolean inEvent) {

        if (sum(reporter, Reason.CA_DISTRUSTED) > 0) {
            return "A client refused Semel's CA: find it under \"Other clients\" in docs/clients.md.";
        }
        if (sum(reporter, Reason.LEDGER_UNAVAILABLE) > 0) {
            return "The ledger did not take every write; to see why, run: semel doctor" + ledger;
        }
        if (sum(reporter, Reason.OUTCOME_UNKNOWN, Reason.APPROVAL_REQUIRED) > 0) {
            return "To see what waits for your decision, run: semel ops list --waiting" + ledger;
        }
        if (reporter.count("observed.writes") + reporter.count("observations.dropped") > 0) {
            return "To see them, run: semel ops observed" + ledger;
        }
        // A model's SDK finds the proxy by itself, so its calls prove nothing about the tools' clients.
        if (sum(reporter, Reason.PASSED, Reason.PASSED_BY_NAME, Reason.TUNNELLED) == total) {
            String seen = reporter.sawGet()
                    ? "No write was recorded."
                    : "Warning: only model calls or other passed requests came through, so no write was protected.";
            return seen + " If the command made any, " + FIND_THE_CLIENT;
        }
        if (sum(reporter, Reason.UNPROTECTED) > 0) {
            return "Some requests could not be protected: see \"What Semel cannot protect\" in docs/proxy.md.";
        }
        return (inEvent ? "" : "To make it safe to run again, add --event NAME. ")
                + "To see what was recorded, run: semel ops list" + ledger;
    }

    private static long sum(Reporter reporter, Reason... reasons) {
        return Arrays.stream(reasons).mapToLong(reporter::count).sum();
    }

    /** What another command needs to find this run's ledger. A Redis URL may hold a password. */
    private static String ledgerFlags(ServiceOptions options) {
        String home = options.home.home().toString();
        String word = home.matches("[\\w/.-]+") ? home : "'" + home.replace("'", "'\\''") + "'";
        String namespace = options.policy.namespace();
        return (options.home.isNamed() ? " --home " + word : "")
                + (namespace.equals("default") ? "" : " --namespace " + namespace)
                + (options.ledger.redis(true).isPresent() ? " --redis URL" : "");
    }

    private static String wording(Reason reason) {
        return switch (reason) {
            case FORWARDED, REPLAYED, RECONCILED, PASSED, PASSED_BY_NAME, TUNNELLED, UNPROTECTED, ABANDONED, OBSERVED ->
                reason.code();
            case CA_DISTRUSTED -> "distrusted the CA";
            case OUTCOME_UNKNOWN -> "unknown";
            case APPROVAL_REQUIRED -> "needed approval";
            case UPSTREAM_FAILED -> "failed";
            default -> "not sent";
        };
    }
}

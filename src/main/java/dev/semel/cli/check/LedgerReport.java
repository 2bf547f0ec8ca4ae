package dev.semel.cli.check;

import dev.semel.suggest.DryRun;
import java.util.List;

/** What {@code semel check --against-ledger} prints. */
final class LedgerReport {
    private LedgerReport() {}

    /** Gives whether every recorded write would still be sent. */
    static boolean print(DryRun dryRun, List<String> source) {
        source.forEach(sentence -> CheckReport.say("Ledger", sentence));
        List<DryRun.Line> lines = dryRun.lines();
        String endpoint = "";
        for (DryRun.Line line : lines) {
            if (!line.endpoint().equals(endpoint)) {
                endpoint = line.endpoint();
                CheckReport.say("Traffic", endpoint);
            }
            CheckReport.say(
                    line.stops() ? "Warning" : "",
                    line.count() + " " + line.text() + (line.stops() ? "; see " + line.example() : ""));
        }
        int stopped = lines.stream()
                .filter(DryRun.Line::stops)
                .mapToInt(DryRun.Line::count)
                .sum();
        CheckReport.say(
                "Result",
                stopped == 0
                        ? "of the writes that could be judged, this file would stop none"
                        : "this file would stop " + stopped
                                + " of the recorded writes. Make sure that none was real work");
        return stopped == 0;
    }
}

package dev.semel.cli;

import dev.semel.app.LedgerScan;
import dev.semel.cli.options.HomeOptions;
import dev.semel.cli.options.PolicyOptions;
import dev.semel.cli.options.ScanOptions;
import dev.semel.http.Limits;
import dev.semel.suggest.Draft;
import dev.semel.suggest.RecordedWrite;
import dev.semel.suggest.Traffic;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code semel suggest}. It reads no configuration, because the shell may have just emptied that file for its output. */
@RegisterForReflection
@Command(
        name = "suggest",
        description = {
            "Prints a draft of semel.yaml, from the traffic that the ledger has seen.",
            "It reads no configuration, so --config and --mode have no effect."
        })
final class Suggest implements Callable<Integer> {
    @Mixin
    private ScanOptions scan = new ScanOptions();

    @Mixin
    private HomeOptions home = new HomeOptions();

    @Mixin
    private PolicyOptions policy = new PolicyOptions();

    @Override
    public Integer call() {
        Traffic traffic = new Traffic();
        Limits limits = policy.limits();
        List<String> source = LedgerScan.read(
                scan,
                home,
                policy,
                new LedgerScan.Readers(
                        operation -> traffic.add(RecordedWrite.of(operation, limits)),
                        observation -> traffic.add(RecordedWrite.of(observation, limits)),
                        traffic::add));
        System.out.print(Draft.of(traffic, source));
        return 0;
    }
}

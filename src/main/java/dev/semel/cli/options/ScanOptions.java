package dev.semel.cli.options;

import io.quarkus.runtime.annotations.RegisterForReflection;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Which recorded traffic a command reads. */
@RegisterForReflection
public final class ScanOptions {
    /** What is learnt from so many operations fits in the native executable's heap. */
    private static final int MOST = 20_000;

    @Option(
            names = "--newest",
            paramLabel = "N",
            description = "Reads only the newest N operations, and as many observed writes (20000).")
    private int newest = MOST;

    @Mixin
    public LedgerOptions ledger = new LedgerOptions();

    public int newest() {
        if (newest < 1 || newest > MOST) {
            throw new CommandFailure("--newest must be from 1 to " + MOST + ".");
        }
        return newest;
    }
}

package dev.semel.cli.doctor;

import dev.semel.app.EventLoop;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.HomeOptions;
import dev.semel.cli.options.InheritedEnvironment;
import dev.semel.cli.options.LedgerOptions;
import dev.semel.cli.options.PolicyOptions;
import dev.semel.cli.options.ProxyAddress;
import dev.semel.cli.options.UnknownVariables;
import dev.semel.http.Limits;
import dev.semel.ledger.Ledger;
import dev.semel.ledger.LedgerKey;
import dev.semel.ledger.LedgerUnavailable;
import dev.semel.ledger.Query;
import dev.semel.ledger.SecretHandling;
import dev.semel.operation.parts.EncryptedFields;
import dev.semel.operation.parts.State;
import dev.semel.policy.Policy;
import dev.semel.policy.yaml.ConfigurationError;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.Future;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code semel doctor}. */
@RegisterForReflection
@Command(
        name = "doctor",
        description = {
            "Checks proxy, trust, ledger and Redis settings from where it runs.",
            "It sends nothing to any target, and exits with 1 if a check fails."
        })
public final class Doctor implements Callable<Integer> {
    private static final int SAMPLE = 200;

    @Mixin
    private ProxyAddress proxy = new ProxyAddress();

    @Mixin
    private HomeOptions home = new HomeOptions();

    @Mixin
    private LedgerOptions ledger = new LedgerOptions();

    @Mixin
    private PolicyOptions policy = new PolicyOptions();

    private final Findings findings = new Findings();

    @Override
    public Integer call() {
        check("config", this::checkConfiguration);
        DoctorClients clients = new DoctorClients(new InheritedEnvironment(System.getenv()), findings);
        check("proxy", () -> clients.check(proxy.url()));
        check("ledger", this::checkLedger);
        return findings.exitStatus();
    }

    /** One failure does not hide the checks after it. */
    private void check(String topic, Runnable check) {
        try {
            check.run();
        } catch (CommandFailure | ConfigurationError | LedgerUnavailable failure) {
            findings.fail(topic, String.valueOf(failure.getMessage()));
        }
    }

    private void checkConfiguration() {
        Policy loaded = policy.load();
        findings.ok("config", policy.file().map(file -> file + " is valid.").orElse("There is no semel.yaml here."));
        UnknownVariables.warnings(System.getenv(), loaded.referencedVariables())
                .forEach(warning -> findings.warn("config", warning));
        findings.observing(
                "With these settings, Semel", loaded.observed().scope().code());
    }

    private void checkLedger() {
        // An agent's container has none.
        if (!ledger.exists(home)) {
            return;
        }
        ledger.check();
        SecretHandling secrecy = ledger.secrecy(home, Limits.DEFAULTS);
        try (EventLoop loop = EventLoop.standalone()) {
            Ledger open = loop.await(() ->
                    ledger.open(loop.vertx(), home, policy.namespace(), secrecy, true, warning -> {}, nanos -> {}));
            Ledger.Condition condition = loop.await(open::condition);
            List<String> missingKeys = loop.await(() -> missingKeys(open));
            loop.await(open::close);
            String problem = condition.problem();
            if (problem == null) {
                findings.ok("ledger", ledger.describe(home) + " accepts writes.");
            } else {
                findings.fail("ledger", problem);
            }
            condition.warnings().forEach(warning -> findings.warn("ledger", warning));
            missingKeys.forEach(id -> findings.fail("key", EncryptedFields.explain(id)));
        }
        LedgerKey key = secrecy.key();
        if (key != null) {
            findings.ok("key", "New records are encrypted under the key with the id " + key.id() + ".");
        } else if (ledger.redis(true).isPresent()) {
            findings.warn(
                    "key",
                    "Without --ledger-key, whoever can read Redis can read parameters and answers, and an answer that"
                            + " holds a secret cannot be replayed.");
        }
    }

    /** The ids of the keys that the newest records, and the oldest that are waiting, need and the ledger lacks. */
    private static Future<List<String>> missingKeys(Ledger ledger) {
        Set<State> waiting = Set.of(State.AWAITING_APPROVAL, State.READY, State.UNKNOWN);
        Future<?> newest = ledger.list(Query.inStates(Set.of(), false, null, SAMPLE));
        Future<?> oldest = ledger.list(Query.inStates(waiting, true, null, SAMPLE));
        return Future.join(newest, oldest).otherwiseEmpty().map(read -> ledger.missingKeys());
    }
}

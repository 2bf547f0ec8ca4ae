package dev.semel.cli.check;

import static dev.semel.cli.check.CheckReport.say;

import dev.semel.app.EventLoop;
import dev.semel.app.LedgerScan;
import dev.semel.app.RouteEdits;
import dev.semel.app.ServedRoutes;
import dev.semel.cli.options.CommandFailure;
import dev.semel.cli.options.EventOptions;
import dev.semel.cli.options.HomeOptions;
import dev.semel.cli.options.PolicyOptions;
import dev.semel.cli.options.ScanOptions;
import dev.semel.cli.options.UpstreamOptions;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.operation.parts.OperationId;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.HostRule;
import dev.semel.policy.Policy;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.route.Precondition;
import dev.semel.policy.route.UnusableRequest;
import dev.semel.policy.route.Write;
import dev.semel.reconcile.LookUpRounds;
import dev.semel.runtime.Resources;
import dev.semel.suggest.DryRun;
import dev.semel.upstream.AttemptListener;
import dev.semel.upstream.SendResult;
import dev.semel.upstream.Sender;
import dev.semel.upstream.Upstream;
import io.quarkus.runtime.annotations.RegisterForReflection;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code semel check}. It never sends the sample request. */
@RegisterForReflection
@Command(
        name = "check",
        description = {
            "Validates the configuration, and explains what would happen to a sample request.",
            "Give the request as you would to curl. It is never sent."
        })
public final class Check implements Callable<Integer> {

    @Mixin
    private CheckSample sample = new CheckSample();

    @Option(names = "--look-up", description = "Makes the route's look-up for the sample, against its real target.")
    private boolean lookUp;

    @Option(
            names = "--precondition",
            description = "Reads the route's precondition for the sample, at its real target.")
    private boolean precondition;

    @Option(
            names = "--operation",
            paramLabel = "ID",
            description = "With --look-up, for a sample without a key: the Semel-Operation header of its answer.")
    private @Nullable String operationId;

    @Option(names = "--schema", description = "Prints the configuration's JSON Schema, for editors.")
    private boolean schema;

    @Option(names = "--against-ledger", description = "Shows what the configuration would change for recorded traffic.")
    private boolean againstLedger;

    @Mixin
    private ScanOptions scan = new ScanOptions();

    @Mixin
    private PolicyOptions options = new PolicyOptions();

    @Mixin
    private HomeOptions home = new HomeOptions();

    @Mixin
    private UpstreamOptions upstream = new UpstreamOptions();

    @Mixin
    private EventOptions event = new EventOptions();

    @Override
    public Integer call() {
        if (schema) {
            System.out.print(Resources.text("semel.schema.json").orElseThrow());
            return 0;
        }
        Policy policy = options.load();
        Optional<Request> request = sample.request(options.limits())
                .map(call -> call.withLaunch(event.newRun(options.limits().keyCharacters())));
        if (request.isEmpty() && (lookUp || precondition)) {
            throw new CommandFailure((lookUp ? "--look-up" : "--precondition")
                    + " needs a sample request; give its URL and data as you would to curl.");
        }
        if (request.isPresent() && againstLedger) {
            throw new CommandFailure("--against-ledger takes its requests from the ledger; leave out the sample.");
        }
        Optional<String> valid = options.file().map(file -> file + " is valid");
        say("Config", valid.orElse("there is no semel.yaml here, so the defaults apply"));
        policy.deliveringRoute()
                .ifPresent(route ->
                        say("Note", "\"" + route + "\" has deliver, so on Redis every Semel needs a --ledger-key"));
        for (String route : policy.shortOfApprovers()) {
            say(
                    "Warning",
                    "\"" + route
                            + "\" needs two approvers, but fewer operators with a token here may approve it, and admin does not count");
        }
        List<String> edited = new ServedRoutes(home.home(), options.namespace(), policy).editedOrNew();
        if (!edited.isEmpty()) {
            say("Warning", RouteEdits.warning(edited));
        }
        if (againstLedger) {
            DryRun dryRun = new DryRun(policy);
            List<String> source = LedgerScan.read(
                    scan, home, options, new LedgerScan.Readers(dryRun::add, dryRun::add, search -> {}));
            return LedgerReport.print(dryRun, source) ? 0 : 1;
        }
        if (request.isEmpty()) {
            policy.routeNames().stream()
                    .filter(name -> !name.equals(Subject.UNMATCHED))
                    .forEach(name -> say("Route", name));
            return 0;
        }
        return explain(policy, request.get()) ? 0 : 1;
    }

    /** Gives false if it would be refused, or if a look-up or precondition that was asked for fails. */
    private boolean explain(Policy policy, Request call) {
        RouteDecision decision = policy.decide(call);
        if (decision instanceof RouteDecision.Observe observe) {
            say("Observed", "it is sent unchanged and is not protected. With protection, this would apply:");
            Write write = observe.write();
            if (write != null) {
                return explain(policy, write);
            }
            RouteDecision.Observe.Refusal refusal = Objects.requireNonNull(observe.refusal());
            return refused(
                    observe.route(),
                    refusal.reason(),
                    refusal.request().revision().summary());
        }
        if (decision instanceof RouteDecision.Protect protect) {
            return explain(policy, protect.write());
        }
        if (decision instanceof RouteDecision.Refuse refusal) {
            return refused(refusal.route(), refusal.reason(), refusal.detail());
        }
        boolean tunnelled = call.tls() && policy.host(call.destination()) == HostRule.TUNNEL;
        RouteDecision.Pass pass = (RouteDecision.Pass) decision;
        say("Route", pass.route());
        say("Decision", tunnelled ? "passed, in a tunnel that is not decrypted" : wording(pass.reason()));
        return !lookUp && !precondition;
    }

    private static boolean refused(String route, Reason reason, @Nullable String detail) {
        say("Route", route);
        say("Decision", "refused with " + reason.code() + ". " + detail);
        return false;
    }

    private static String wording(Reason passed) {
        return passed.code() + ": "
                + switch (passed) {
                    case PASSED_BY_NAME ->
                        "its name is that of a read, so every repeat reaches the target. If it writes, give it a key or a route";
                    case UNPROTECTED ->
                        "Semel cannot read it as one write, so every repeat reaches the target. With a key or a route it is refused";
                    default -> "every repeat reaches the target";
                };
    }

    private boolean explain(Policy policy, Write write) {
        CheckReport report = new CheckReport(
                write, operationId == null ? null : operation(operationId), policy.referencedVariables());
        if (lookUp && write.lookUp().isPresent() && !write.proposal().keyed() && operationId == null) {
            throw new CommandFailure(
                    "A request without a key has a random reference; give the Semel-Operation of its answer as --operation.");
        }
        try {
            Optional<Request> question = report.explain();
            boolean holds = !precondition || holds(write, report);
            boolean found =
                    !lookUp || (question.isPresent() && report.found(ask(question.get(), write, report.operation())));
            return holds && found;
        } catch (UnusableRequest unusable) {
            say("Fault", String.valueOf(unusable.getMessage()));
            return false;
        }
    }

    private boolean holds(Write write, CheckReport report) throws UnusableRequest {
        Precondition asked = write.precondition()
                .orElseThrow(() -> new UnusableRequest("The route has no precondition, or is only observed."));
        OperationId id = report.operation().id();
        Request call = asked.call(id);
        Response answer =
                read("precondition", (loop, sender) -> sender.send(call, asked.timeout(), AttemptListener.BACKGROUND));
        return report.holds(asked.read(id, answer, System.currentTimeMillis()));
    }

    private static OperationId operation(String id) {
        return OperationId.parse(id.strip())
                .orElseThrow(() -> new CommandFailure(
                        "--operation must be an id such as a Semel-Operation header gives: op_ and hex digits."));
    }

    private Response ask(Request question, Write write, Operation operation) throws UnusableRequest {
        return read(
                "look-up",
                (loop, sender) -> new LookUpRounds(
                                sender,
                                AttemptListener.BACKGROUND,
                                loop.vertx()::executeBlocking,
                                write.lookUp().orElseThrow())
                        .ask(question, operation, write, null)
                        .recover(failure -> failure instanceof UnusableRequest
                                ? Future.succeededFuture(new SendResult.NotSent(
                                        String.valueOf(failure.getMessage()).replaceFirst("\\.$", ""), false))
                                : Future.failedFuture(failure)));
    }

    private Response read(String what, BiFunction<EventLoop, Sender, Future<SendResult>> asking)
            throws UnusableRequest {
        Upstream.Settings settings = upstream.settings(options.limits());
        try (EventLoop loop = EventLoop.standalone()) {
            SendResult result =
                    loop.await(() -> asking.apply(loop, new Upstream(loop.vertx(), settings, System.err::println)));
            if (result instanceof SendResult.Answered answered && answered.whole()) {
                return answered.answer();
            }
            String cause = result instanceof SendResult.Answered
                    ? "its answer is larger than --max-stored-answer"
                    : "no answer came";
            throw new UnusableRequest("The " + what + " failed: "
                    + (result instanceof SendResult.NotSent unsent ? unsent.detail() : cause) + ".");
        }
    }
}

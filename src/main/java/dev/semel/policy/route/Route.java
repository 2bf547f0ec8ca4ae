package dev.semel.policy.route;

import dev.semel.http.Destination;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.AttemptHistory;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.expression.Selector;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.yaml.Section;
import dev.semel.policy.yaml.Setting;
import dev.semel.policy.yaml.SettingLayers;
import dev.semel.request.Hash;
import dev.semel.request.InvalidRequest;
import dev.semel.request.ParsedRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One route, with the defaults filled in. Durations are in milliseconds. */
public final class Route {
    /** Those that {@code defaults} may hold too. */
    public static final List<String> SETTINGS = List.of("""
            action when key require-key client-key scope account ignore credentials redact summary source-revision
            result-id timeout wait missed-window repeat-window keep-answer keep-record keep-key outcomes retry
            provider-key stamp lookup precondition approval deliver errors too-large protocol""".split("\\s"));

    private static final int MOST_TRIES = 100;
    private static final int STAMP_DIGITS = 8;

    public enum Action {
        PROTECT,
        PASS,
        DENY,
        OBSERVE
    }

    public enum Protocol {
        DETECTED,
        MCP,
        JSON_RPC,
        HTTP
    }

    public final String name;
    public final List<RoutePattern> matches;
    /** Never {@link Action#OBSERVE}: such a route reads a request just as if it protected it. */
    public final Action action;

    public final boolean observed;
    public final List<Expression> conditions;
    public final List<Expression> key;
    final boolean requireKey;
    final boolean keyPerAttempt;
    final @Nullable String scope;
    public final boolean singleAccount;
    public final @Nullable Expression account;
    final Selector ignore;
    final Selector credentials;
    final Selector redact;
    final @Nullable Expression summary;
    final @Nullable Expression sourceRevision;
    final long timeout;

    /** Whether it sets no timeout, so that an attempt goes on for as long as its caller waits. */
    final boolean patient;

    final long wait;
    final RecordSettings recordSettings;
    final OutcomeRules outcomes;
    final Write.Retry retry;
    final int sendLimit;
    final @Nullable ProviderKeySettings providerKey;
    final @Nullable Expression stamp;
    public final @Nullable LookUpSettings lookUp;
    public final @Nullable PreconditionSettings precondition;
    public final @Nullable ApprovalSettings approval;
    public final @Nullable DeliverySettings deliver;
    public final @Nullable Expression errors;
    public final Protocol protocol;

    /** Whether it lets a body that Semel cannot read go out unprotected, as no route would. */
    public final boolean passesTooLarge;

    /** See {@link IdentityRules}. */
    public final String rules;

    /** See {@link GuardDigest}. */
    public final String guardDigest;

    public Route(String name, List<RoutePattern> matches, SettingLayers layers) {
        this.name = name;
        this.matches = matches;
        Action chosen =
                layers.one("action").map(value -> value.choice(Action.values())).orElse(Action.PROTECT);
        observed = chosen == Action.OBSERVE;
        action = observed ? Action.PROTECT : chosen;
        conditions = layers.all("when").stream().map(Expression::onRequest).toList();
        key = layers.one("key").stream()
                .flatMap(list -> list.someItems().stream())
                .map(Expression::onRequest)
                .toList();
        Optional<DeliverySettings> delivery = layers.one("deliver").flatMap(DeliverySettings::read);
        requireKey = layers.one("require-key").map(Setting::flag).orElse(false) || delivery.isPresent();
        keyPerAttempt = layers.one("client-key")
                .map(value -> value.choice(List.of("intent", "per-attempt")))
                .equals(Optional.of("per-attempt"));
        scope = layers.read("scope", Setting::text);
        singleAccount =
                layers.one("account").filter(value -> value.is(Subject.SINGLE)).isPresent();
        account = singleAccount ? null : layers.read("account", Expression::onRequest);
        ignore = Selector.read(layers.all("ignore"));
        credentials = Selector.read(layers.all("credentials"));
        redact = Selector.read(layers.all("redact"));
        summary = layers.read("summary", Expression::onRequest);
        sourceRevision = layers.read("source-revision", Expression::onRequest);
        timeout = layers.one("timeout").map(Setting::positiveDuration).orElse(TimeUnit.SECONDS.toMillis(120));
        patient = layers.one("timeout").isEmpty();
        wait = layers.one("wait").map(Setting::duration).orElse(0L);
        outcomes = new OutcomeRules(layers);
        Optional<Section> tries =
                layers.one("retry").map(value -> value.section(List.of("attempts", "backoff", "limit")));
        retry = new Write.Retry(
                tries.flatMap(section -> section.optional("attempts"))
                        .map(value -> value.count(MOST_TRIES))
                        .orElse(1),
                tries.flatMap(section -> section.optional("backoff"))
                        .map(Setting::duration)
                        .orElse(TimeUnit.SECONDS.toMillis(1)));
        sendLimit = tries.flatMap(section -> section.optional("limit"))
                .map(value -> value.count(1_000_000))
                .orElse(Integer.MAX_VALUE);
        providerKey = layers.read("provider-key", ProviderKeySettings::read);
        stamp = layers.read("stamp", Expression::onRequest);
        lookUp = layers.read("lookup", LookUpSettings::read);
        refuseUnusableEvidence(layers);
        precondition = layers.read("precondition", PreconditionSettings::read);
        approval = layers.read("approval", ApprovalSettings::read);
        refuseObservedApproval(layers);
        errors = layers.read("errors", Expression::onAnswer);
        protocol = layers.one("protocol")
                .map(value -> value.choice(Protocol.values()))
                .orElse(Protocol.DETECTED);
        passesTooLarge = layers.one("too-large")
                        .map(value -> value.choice(List.of("refuse", "pass")))
                        .equals(Optional.of("pass"))
                && action != Action.DENY
                && !checksWrites()
                && !asksForKeys();
        recordSettings = recordSettings(layers);
        deliver = delivery.isEmpty() ? null : delivery.get().within(recordSettings);
        rules = IdentityRules.of(this, layers);
        guardDigest = GuardDigest.of(this, layers);
    }

    private RecordSettings recordSettings(SettingLayers layers) {
        RecordSettings terms = new RecordSettings(
                layers.one("keep-answer").map(Setting::lifetime).orElse(TimeUnit.HOURS.toMillis(24)),
                layers.one("keep-key").map(Setting::lifetime).orElse(TimeUnit.DAYS.toMillis(90)),
                layers.one("missed-window").map(Setting::duration).orElse(TimeUnit.HOURS.toMillis(1)),
                layers.one("repeat-window").map(Setting::duration).orElse(0L),
                providerKey != null || lookUp != null,
                layers.one("stamp")
                        .map(value ->
                                new Hash().add(value.text().strip()).finish().substring(0, STAMP_DIGITS))
                        .orElse(""));
        Setting given = layers.one("keep-record").orElse(null);
        if (given == null) {
            // The other two may be longer or shorter than this default, and then they decide.
            return terms.withKeepRecord(TimeUnit.DAYS.toMillis(14));
        }
        long keepRecord = given.lifetime();
        if (keepRecord < terms.keepAnswer()) {
            throw given.error("is shorter than the keep-answer of \"" + name + "\", and an answer needs its record."
                    + " Raise it, or lower keep-answer.");
        }
        if (keepRecord != RecordSettings.FOREVER && keepRecord > Math.max(terms.keepKey(), terms.keepAnswer())) {
            throw given.error("is longer than the keep-key of \"" + name + "\", which ends the record. Raise keep-key,"
                    + " or write keep-record: forever to keep records whole until then.");
        }
        return terms.withKeepRecord(keepRecord);
    }

    /** Whether it is the route of the writes that no other matches. */
    public boolean isFallback() {
        return matches.isEmpty();
    }

    public boolean asksForKeys() {
        return requireKey || !key.isEmpty();
    }

    /** Whether it denies requests, or holds them for an approval or a precondition. */
    public boolean isGuard() {
        return action == Action.DENY || (action == Action.PROTECT && checksWrites());
    }

    /** Whether its writes must pass an approver or a precondition, so that none may slip by unprotected. */
    public boolean checksWrites() {
        return approval != null || precondition != null;
    }

    /** How many operators must approve a write that it holds. */
    public int approvers() {
        return approval == null ? 1 : approval.approvers();
    }

    /** The requests that it makes of its own accord. */
    public List<String> methodsOfReads() {
        List<String> methods = new ArrayList<>();
        if (lookUp != null) {
            methods.add(lookUp.request().method());
            if (lookUp.each() != null) {
                methods.add("GET");
            }
        }
        if (precondition != null) {
            methods.add(precondition.request().method());
        }
        return methods;
    }

    /** Whether it may change a request after the routes have judged it. */
    public boolean rewrites() {
        return stamp != null || providerKey != null;
    }

    /** Whether it names and hashes a request just as no route does. */
    public boolean isPlain() {
        return key.isEmpty()
                && account == null
                && scope == null
                && !keyPerAttempt
                && ignore.isEmpty()
                && credentials.isEmpty();
    }

    private void refuseObservedApproval(SettingLayers layers) {
        if (observed && approval != null) {
            throw layers.one("approval")
                    .orElseThrow()
                    .error("would be switched off by action: observe. Protect the route, or give it approval: none.");
        }
    }

    private void refuseUnusableEvidence(SettingLayers layers) {
        if (action != Action.PROTECT) {
            return;
        }
        if (providerKey != null) {
            Setting setting = layers.one("provider-key").orElseThrow();
            if (providerKey.validFor() <= timeout) {
                throw setting.error(
                        "allows no resend, which must end within valid-for. Set a timeout well below that.");
            }
            if (!providerKey.locks() && providerKey.validFor() - timeout - AttemptHistory.TRANSIT_MARGIN <= timeout) {
                throw setting.error("allows no resend: with locks: false, valid-for must be longer than twice the"
                        + " timeout plus two minutes. Set a shorter timeout.");
            }
        }
        if (lookUp != null && lookUp.absent() != null && lookUp.usesReference() && stamp == null) {
            throw layers.one("lookup")
                    .orElseThrow()
                    .error("searches for $reference, which no write carries, so absent would cause duplicates."
                            + " Add a stamp, such as stamp: .body.external_id = $reference.");
        }
    }

    /** What the caller is told of a fault that this route found. The request is null if it could not be read. */
    public String explain(InvalidRequest fault, @Nullable ParsedRequest request) {
        if (fault.isOverLimit()) {
            return fault.detail() + " Whoever runs Semel can simplify that expression, in the route \"" + name + "\".";
        }
        return request == null ? fault.detail() : request.explain(fault);
    }

    public @Nullable RoutePattern matchFor(Operation operation) {
        return matchFor(
                operation.revision().method(),
                operation.subject().destination(),
                operation.revision().path());
    }

    public @Nullable RoutePattern matchFor(String method, Destination destination, String path) {
        for (RoutePattern match : matches) {
            if (match.fits(method, destination, path)) {
                return match;
            }
        }
        return null;
    }

    public boolean covers(Destination destination) {
        return matches.stream().anyMatch(match -> match.covers(destination));
    }

    public boolean passesWholeHost(Destination destination) {
        return action == Action.PASS
                && conditions.isEmpty()
                && matches.stream().anyMatch(match -> match.covers(destination) && match.coversWholeHost());
    }
}

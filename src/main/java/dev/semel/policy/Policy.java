package dev.semel.policy;

import dev.semel.http.Destination;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.operation.Operation;
import dev.semel.operation.parts.Subject;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.match.Catalogue;
import dev.semel.policy.match.ReadDetector;
import dev.semel.policy.match.RoutePattern;
import dev.semel.policy.protocol.ReadOnlyTools;
import dev.semel.policy.route.Identity;
import dev.semel.policy.route.LookUp;
import dev.semel.policy.route.RequestSketch;
import dev.semel.policy.route.RequestView;
import dev.semel.policy.route.Route;
import dev.semel.policy.route.Route.Action;
import dev.semel.policy.route.RouteLookUp;
import dev.semel.policy.yaml.ConfigurationError;
import dev.semel.request.Credentials;
import dev.semel.request.InvalidRequest;
import dev.semel.request.UrlPath;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The routes: what each request means. It may be asked from any thread. */
public final class Policy {
    private static final long LARGEST_FILE = 1 << 20;

    final Configuration configuration;
    final Limits limits;
    final String namespace;
    ReadDetector reads = new ReadDetector();
    ReadOnlyTools tools;

    /** The routes whose look-ups can use what a passed request lends. */
    private final RouteIndex borrowers;

    private final RouteIndex byHost;
    private final RouteIndex withApproval;
    private final ObservedRoutes observed;

    /** The credentials that a request shows for an account. */
    public record Loan(String account, Credentials credentials) {}

    private Policy(Configuration configuration, Limits limits, String namespace, boolean observesAll) {
        Catalogue.load();
        observed = new ObservedRoutes(configuration, observesAll);
        this.configuration = configuration;
        this.limits = limits;
        this.namespace = namespace;
        tools = new ReadOnlyTools(limits);
        byHost = RouteIndex.byHost(configuration.routes());
        withApproval = RouteIndex.byHost(configuration.routes().stream()
                .filter(route -> route.approval != null && route.action == Action.PROTECT)
                .toList());
        borrowers = RouteIndex.byHost(configuration
                .routesAndFallback()
                .filter(route -> route.lookUp != null
                        && (route.singleAccount || (route.account != null && !route.account.mentions(Expression.BODY))))
                .toList());
    }

    /** Empty text gives the defaults. Throws {@link ConfigurationError} with the file, the line and the remedy. */
    public static Policy parse(
            String name, String text, Map<String, String> environment, Limits limits, String namespace) {
        return new Policy(Configuration.parse(name, text, environment), limits, namespace, false);
    }

    /** The file that it was made from; empty without one. */
    public String text() {
        return configuration.text();
    }

    /** Only before it is in force. What traffic has shown to be a read does not depend on the routes. */
    void keepWhatWasLearnt(Policy earlier) {
        reads = earlier.reads;
        tools = earlier.tools;
    }

    public static String read(Path file) {
        try {
            if (Files.size(file) > LARGEST_FILE) {
                throw new ConfigurationError(file + " is larger than 1 MiB. Check that --config names the routes.");
            }
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            throw new ConfigurationError(file + " does not exist. Check --config.");
        } catch (CharacterCodingException e) {
            throw new ConfigurationError(file + " is not UTF-8. Save it as UTF-8.");
        } catch (IOException e) {
            throw new ConfigurationError(
                    file + " cannot be read. Check that it is a file, and that this user may read it.");
        }
    }

    /** These routes under {@code --mode observe}. Throws {@link ConfigurationError} if they have an approval or a deny. */
    public Policy observingAll() {
        return new Policy(configuration, limits, namespace, true);
    }

    public ObservedRoutes observed() {
        return observed;
    }

    /** Whether a request is observed or passed, whatever its body holds. */
    public boolean onlyObserves(Request head) {
        if (observed.scope() != ObservedRoutes.Scope.SOME) {
            return observed.scope() == ObservedRoutes.Scope.ALL;
        }
        ObservedRoutes.Prospects may = observed.prospects(head, UrlPath.normalise(head.target()));
        return may.observed() && !may.enforced() && !may.unmatched() && !hasApprovals(head.destination());
    }

    /** What to note of an observed request whose body is past the limit. */
    public RouteDecision observeTooLarge(Request head) {
        return new Router(this, head, false).tooLarge();
    }

    /** A read as a record may show it, unless a route says to pass it. */
    public Optional<RequestSketch> sketch(Request head) {
        return new Router(this, head, false).sketchUnlessPassed();
    }

    public HostRule host(Destination destination) {
        boolean observes = false;
        for (Route route : byHost.find(destination)) {
            if (route.passesWholeHost(destination)) {
                return observes ? HostRule.INSPECT : HostRule.TUNNEL;
            }
            if (route.action != Action.PASS && route.covers(destination)) {
                if (!observed.include(route)) {
                    return HostRule.GUARD;
                }
                observes = true;
            }
        }
        return switch (configuration.unmatched()) {
            case DENY -> HostRule.GUARD;
            case PASS -> observes ? HostRule.INSPECT : HostRule.TUNNEL;
            case PROTECT, OBSERVE ->
                !observes && Catalogue.isTunnelled(destination) ? HostRule.TUNNEL : HostRule.INSPECT;
        };
    }

    boolean hasApprovals(Destination destination) {
        for (Route route : withApproval.find(destination)) {
            if (route.covers(destination)) {
                return true;
            }
        }
        return false;
    }

    /** What can be said before the body is read: never {@link RouteDecision.Protect}. */
    public RouteDecision screen(Request head) {
        return new Router(this, head, false).decide();
    }

    /** What to do with a whole request: never {@link RouteDecision.NeedsBody}. */
    public RouteDecision rule(Request whole) {
        return new Router(this, whole, true).decide();
    }

    /** Both steps, as the proxy takes them, for a request that is whole already. */
    public RouteDecision decide(Request call) {
        RouteDecision screened = screen(call.withBody(new byte[0]));
        return screened instanceof RouteDecision.NeedsBody || screened instanceof RouteDecision.Observe
                ? rule(call)
                : screened;
    }

    /** The look-up for an operation whose request is gone, if it is certain which route's that is. */
    public Optional<LookUp> lookUp(Operation operation) {
        String name = operation.subject().route();
        List<Route> possible = configuration.candidates(operation, route -> true);
        if (name.equals(Subject.UNMATCHED)) {
            // It may have been given its first route since.
            Route last = possible.get(possible.size() - 1);
            return last.isFallback() || last.action == Action.PROTECT
                    ? RouteLookUp.of(last, possible, limits)
                    : Optional.empty();
        }
        List<Route> candidates =
                configuration.candidates(operation, route -> route.name.equals(name) && route.action == Action.PROTECT);
        boolean certain = candidates.stream()
                        .map(route -> route.lookUp == null ? "" : route.lookUp.place())
                        .distinct()
                        .count()
                == 1;
        return certain ? RouteLookUp.of(candidates.get(0), possible, limits) : Optional.empty();
    }

    /** What a passed request can lend to the look-ups of its account, if any route there has both. */
    public @Nullable Loan loan(Request head) {
        for (Route route : borrowers.find(head.destination())) {
            Loan loan = route.isFallback() || route.covers(head.destination()) ? loan(route, head) : null;
            if (loan != null) {
                return loan;
            }
        }
        return null;
    }

    private @Nullable Loan loan(Route route, Request head) {
        String path = UrlPath.normalise(head.target());
        RoutePattern match = route.matches.stream()
                .filter(each -> !each.captures(path).isEmpty())
                .findFirst()
                .orElse(null);
        try {
            RequestView view = RequestView.reader(route, match, head.withBody(new byte[0]), path, limits)
                    .get();
            String account = Identity.shownAccount(view, Identity.account(view));
            Credentials credentials = view.credentials();
            return account == null || credentials.isEmpty() ? null : new Loan(account, credentials);
        } catch (InvalidRequest namesNoAccount) {
            return null;
        }
    }

    /** Every name that a request can be counted under, {@code unmatched} included. */
    public List<String> routeNames() {
        return Configuration.routeNames(configuration.routes());
    }

    /** The name of the first route whose requests are saved, if there is one. */
    public Optional<String> deliveringRoute() {
        return configuration
                .routesAndFallback()
                .filter(route -> route.deliver != null && route.action == Action.PROTECT && !observed.include(route))
                .map(route -> route.name)
                .findFirst();
    }

    /** The names of the routes that ask for two approvers, and have fewer. */
    public List<String> shortOfApprovers() {
        return configuration
                .routesAndFallback()
                .filter(route -> route.action == Action.PROTECT && route.approvers() > 1)
                .map(route -> route.name)
                .filter(name -> operators().stream()
                                .filter(operator -> operator.mayApprove(name))
                                .count()
                        < 2)
                .distinct()
                .toList();
    }

    /** The names of the routes whose writes it protects. */
    public List<String> protectedNames() {
        return configuration
                .routesAndFallback()
                .filter(this::protects)
                .map(route -> route.name)
                .distinct()
                .toList();
    }

    boolean protects(Route route) {
        return route.action == Action.PROTECT
                && (configuration.unmatched() == Action.PROTECT || !route.isFallback())
                && !observed.include(route);
    }

    public List<Route> routes() {
        return configuration.routes();
    }

    /** How stored operations stand to these routes. */
    public Reidentification reidentification() {
        return new Reidentification(this);
    }

    public List<Operator> operators() {
        return configuration.operators();
    }

    public Optional<WebhookSettings> webhook() {
        return Optional.ofNullable(configuration.webhook());
    }

    /** The environment variables that the configuration names, which may hold secrets. */
    public Set<String> referencedVariables() {
        return Set.copyOf(configuration.variables());
    }
}

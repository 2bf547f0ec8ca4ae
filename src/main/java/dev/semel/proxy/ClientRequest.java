package dev.semel.proxy;

import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Reason;
import dev.semel.policy.RouteDecision;
import dev.semel.policy.protocol.ErrorDialect;
import dev.semel.policy.protocol.Mcp;
import dev.semel.proxy.response.Problem;
import dev.semel.upstream.UnsupportedTarget;
import io.vertx.core.Future;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** A request whose head was understood, with the ways to answer it and to say so in the log. */
record ClientRequest(ProxyContext context, Request head, ResponseWriter writer) {
    ProxyServer server() {
        return writer.connection().proxy();
    }

    void log(String route, Reason reason, int status, @Nullable Operation operation, String detail) {
        context.telemetry().decided(route, head.method(), head.destination(), reason, status, operation, detail);
    }

    Future<Void> refuse(RouteDecision.Refuse decision) {
        return refuse(decision.route(), Problem.refusal(decision.reason(), decision.detail()), decision.dialect());
    }

    /** Completes once the answer is with the writer. */
    Future<Void> refuse(String route, Problem problem, ErrorDialect dialect) {
        return worded(problem, dialect)
                .map(answer -> writer.whole(told(route, problem, answer)))
                .onFailure(failure -> {
                    context.telemetry().bug(failure);
                    writer.abort();
                })
                .otherwiseEmpty()
                .mapEmpty();
    }

    /** Whether it is a write that would go out unprotected on a paused route. It does not wait for the ledger to know. */
    boolean isPaused(RouteDecision.Pass pass) {
        return context.services().attempts().stopSwitch().known().covers(pass.route())
                && (pass.reason() == Reason.UNPROTECTED
                        || head.method().equals("PUT")
                        || (head.method().equals("DELETE") && !Mcp.endsSession(head)))
                && context.policy().protectedNames().contains(pass.route())
                && !context.policy().onlyObserves(head);
    }

    /** Runs work that is of no use once the caller has left. */
    <T> Future<T> offload(Callable<T> work) {
        return context.offloader().call(work, writer.channel()::isActive);
    }

    /** Where a tunnel is allowed, the client must connect again to get one. */
    void met(UnsupportedTarget unsupported) {
        if (server().tunnels().learnt().learn(head, unsupported)) {
            writer.closeAfterwards();
        }
    }

    /** A problem the way that the client understands, or else in Semel's own shape. */
    Future<Response> worded(Problem problem, ErrorDialect dialect) {
        Response plain = problem.answer(head.headers());
        return offload(() -> dialect.error(plain)).otherwise(failure -> {
            if (!(failure instanceof CancellationException || failure instanceof OutOfMemoryError)) {
                context.telemetry().bug(failure);
            }
            return plain;
        });
    }

    /** Logs a problem that has been {@link #worded}, and gives what to respond with. */
    Response told(String route, Problem problem, Response answer) {
        // Stripe's Node SDK never reads an answer that it retries, and that open socket keeps its program alive.
        if (problem.retrySeconds() > 0
                && String.valueOf(head.headers().first("User-Agent")).startsWith("Stripe/")) {
            writer.closeAfterwards();
        }
        log(route, problem.reason(), answer.status(), problem.operation(), problem.cause());
        return placed(answer);
    }

    /** What to respond with, once an answer of Semel's own has been put where this client looks for it. */
    Response placed(Response answer) {
        return server().sessionStreams().deliver(head, answer);
    }
}

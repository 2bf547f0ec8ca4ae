package dev.semel.policy.route;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.http.Headers;
import dev.semel.http.Limits;
import dev.semel.http.Request;
import dev.semel.http.Response;
import dev.semel.operation.Operation;
import dev.semel.operation.Outcome;
import dev.semel.operation.parts.Evidence;
import dev.semel.operation.parts.Revision;
import dev.semel.operation.parts.UnknownCause;
import dev.semel.policy.expression.Expression;
import dev.semel.policy.match.GraphQlRequest;
import dev.semel.policy.protocol.AwsErrors;
import dev.semel.policy.protocol.GraphQlResponses;
import dev.semel.policy.protocol.GrpcResponses;
import dev.semel.policy.protocol.HttpResponses;
import dev.semel.policy.protocol.JsonErrors;
import dev.semel.policy.protocol.Judgement;
import dev.semel.policy.protocol.Proof;
import dev.semel.policy.protocol.ResponseBodies;
import dev.semel.policy.protocol.RpcCall;
import dev.semel.policy.protocol.XmlFaults;
import dev.semel.request.Credentials;
import dev.semel.request.Encodings;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.request.ParsedRequest;
import dev.semel.request.secrets.AnswerExcerpt;
import dev.semel.request.secrets.SecretsInContext;
import dev.semel.request.secrets.SentCredentials;
import java.nio.charset.StandardCharsets;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Says what the answers to one write prove: by its protocol, else by the status, and last by its route's rules. */
final class ResponseJudge {
    private static final Pattern MUTATION = Pattern.compile("\\s*+mutation\\b");

    private final Route route;
    private final Request call;
    private final Limits limits;
    private final Credentials credentials;
    private final Supplier<RequestView> freshView;
    private final @Nullable RpcCall rpc;
    private final boolean graphQl;

    ResponseJudge(RequestView view, Supplier<RequestView> freshView, Credentials credentials, @Nullable RpcCall rpc) {
        this.freshView = freshView;
        this.credentials = credentials;
        this.rpc = rpc;
        route = view.route();
        call = view.call();
        limits = view.limits();
        graphQl = rpc == null && isGraphQl(view.request());
    }

    /** A document that cannot be parsed, or that comes with files, is known by its first word or its endpoint. */
    private static boolean isGraphQl(ParsedRequest request) {
        return (request.call().method().equals("POST") && request.path().endsWith("/graphql"))
                || MUTATION.matcher(graphQlDocument(request)).lookingAt()
                || GraphQlRequest.isMessage(request);
    }

    boolean readsBody() {
        return rpc != null || graphQl || route.outcomes.readsBody();
    }

    Outcome judge(Response answer, boolean whole, Operation reserved, long now) {
        byte[] body = whole ? ResponseBodies.plainBody(answer, limits) : null;
        String detail = "HTTP " + answer.status();
        try {
            Judgement found = read(answer, body, whole);
            detail += found.proof().remark();
            Expression.Bindings bindings =
                    new Expression.Bindings(() -> freshView.get().document(), reserved.id());
            JsonNode document = route.outcomes.document(found, limits);
            Proof proof = route.outcomes.proof(found, document, bindings);
            return switch (proof.state()) {
                case COMPLETED ->
                    new Outcome.Applied(
                            found.replayable() ? toKeep(found, reserved) : null,
                            route.outcomes.resultId(document, found.body(), rpc, bindings),
                            detail,
                            proof.evidence(),
                            proof.evidence() == Evidence.REDIRECT ? HttpResponses.location(call, answer) : null);
                case FAILED -> new Outcome.Refused(detail);
                case READY -> new Outcome.TryLater(ResponseBodies.retryAt(answer, now), detail);
                default -> new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, detail, proof.relayed());
            };
        } catch (InvalidRequest e) {
            return new Outcome.Lost(UnknownCause.INCONCLUSIVE_ANSWER, detail + ". " + e.detail());
        }
    }

    byte[] excerpt(Response answer, Revision sent) {
        return Json.bytes(AnswerExcerpt.of(answer, sent.path(), sent.parameters(), request(), credentials));
    }

    private Response toKeep(Judgement found, Operation reserved) {
        Response answer = ResponseBodies.withoutCookies(found.answer());
        byte[] body = found.body();
        byte[] recorded = reserved.revision().parameters();
        return body == null || recorded == null
                ? answer
                : SecretsInContext.marked(
                        answer,
                        body,
                        reserved.revision().path(),
                        recorded,
                        this::request,
                        SentCredentials.of(call.headers(), credentials));
    }

    private Judgement read(Response answer, byte @Nullable [] body, boolean whole) {
        Proof byStatus = answer.status() == 409 && carriesKey()
                ? HttpResponses.conflictUnderKey(answer, body)
                : HttpResponses.proof(answer);
        if (rpc != null && whole) {
            return rpc.read(answer, body, byStatus);
        }
        // A status that says that the handler may still be running is not undone by what the body says.
        boolean open = byStatus.relayed() || answer.status() / 100 == 3;
        Proof byBody = body == null || open ? null : byBody(answer, body);
        if (body == null && !open && hasErrorsInBody(answer)) {
            byBody = graphQl && answer.status() == 400 ? Proof.DOUBT : byStatus.unread();
        }
        return new Judgement(byBody == null ? byStatus : byBody, answer, body, whole);
    }

    private boolean hasErrorsInBody(Response answer) {
        return graphQl
                || rpc != null
                || GrpcResponses.isType(Encodings.mediaType(answer.headers().first("Content-Type")));
    }

    private boolean carriesKey() {
        return route.providerKey != null
                || KeyHeaders.areIn(call.headers().without(Headers::isSemels))
                || HttpResponses.namesKey(call, request().content());
    }

    private @Nullable Proof byBody(Response answer, byte[] body) {
        int status = answer.status();
        String type = Encodings.mediaType(answer.headers().first("Content-Type"));
        Proof proof = status >= 400 ? AwsErrors.proof(call, answer, body) : null;
        if (proof != null) {
            return proof;
        }
        if (status == 200 && GrpcResponses.isType(type)) {
            return GrpcResponses.proof(type, answer, body, limits);
        }
        if ((status == 200 || status == 500) && type.endsWith("xml")) {
            return XmlFaults.proof(status, body);
        }
        if (graphQl) {
            return GraphQlResponses.proof(answer, body, () -> graphQlDocument(request()));
        }
        return status == 200 ? JsonErrors.proof(body, this::request) : null;
    }

    private ParsedRequest request() {
        return freshView.get().request();
    }

    private static String graphQlDocument(ParsedRequest request) {
        if (Encodings.mediaType(request.call().headers().first("Content-Type")).equals("application/graphql")) {
            return new String(request.content(), StandardCharsets.UTF_8);
        }
        byte[] message = request.protocolMessage();
        return message == null ? "" : Json.member(message, "query").asText();
    }
}

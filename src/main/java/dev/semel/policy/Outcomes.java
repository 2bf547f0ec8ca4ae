package dev.semel.policy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.semel.operation.Answer;
import dev.semel.operation.Cause;
import dev.semel.operation.Limits;
import dev.semel.operation.Outcome;
import dev.semel.operation.State;
import dev.semel.operation.Text;
import dev.semel.request.Json;
import dev.semel.request.RequestFault;
import java.time.DateTimeException;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** What a route takes an answer to prove, and where it finds the result's id. */
final class Outcomes {
    private static final int LONGEST_RESULT_ID = 255;
    private static final long LONGEST_PAUSE = TimeUnit.DAYS.toMillis(1);

    private record Rule(Expression when, State state) {}

    private final List<Rule> rules;
    private final @Nullable Expression resultId;

    Outcomes(Layers layers) {
        rules = layers.all("outcomes").stream().map(Outcomes::rule).toList();
        resultId = layers.read("result-id", value -> Expression.read(value, Expression.ANSWER));
    }

    private static Rule rule(Setting setting) {
        Section section = setting.named("an outcome").section(List.of("when", "state"));
        return new Rule(
                Expression.read(section.required("when", "'.body.ok == false'."), Expression.ANSWER),
                section.required("state", "failed.")
                        .choice(new State[] {State.COMPLETED, State.FAILED, State.READY, State.UNKNOWN}));
    }

    /** One answer to one write. Its body is read only as far as the route needs. */
    record Case(Answer answer, boolean whole, @Nullable Mcp mcp, Expression.Bindings bindings, Limits limits) {}

    boolean readsBody() {
        return rules.stream().anyMatch(rule -> rule.when().mentions(Expression.BODY));
    }

    Outcome judge(Case given, long now) {
        Answer answer = given.answer();
        String detail = "HTTP " + answer.status();
        State usual = usualState(answer.status());
        byte[] body = given.whole() ? Answers.plainBody(answer, given.limits()) : null;
        Mcp mcp = given.mcp();
        byte[] response = mcp == null || body == null ? null : mcp.response(answer.headers(), body);
        if (mcp != null && given.whole() && usual == State.COMPLETED) {
            usual = response == null ? State.UNKNOWN : Mcp.stateOf(response);
            detail += response == null
                    ? " without the call's response"
                    : usual == State.COMPLETED ? "" : " without a final result";
        }
        Answer read = response == null ? answer : Mcp.toKeep(answer, response);
        body = response == null ? body : response;
        try {
            JsonNode document = rules.isEmpty() && resultId == null
                    ? NullNode.getInstance()
                    : Answers.document(read, body, given.limits());
            return switch (state(document, body != null, usual, given.bindings())) {
                case COMPLETED ->
                    new Outcome.Applied(
                            given.whole() ? read.withHeaders(read.headers().without(Outcomes::isCookie)) : null,
                            body == null
                                    ? resultIdWithoutBody(document, given.bindings())
                                    : resultId(document, body, mcp != null, given.bindings()),
                            detail);
                case FAILED -> new Outcome.Refused(detail);
                case READY -> new Outcome.TryLater(retryAt(answer.headers().first("Retry-After"), now), detail);
                default -> new Outcome.Lost(Cause.INCONCLUSIVE_ANSWER, detail);
            };
        } catch (RequestFault e) {
            return new Outcome.Lost(Cause.INCONCLUSIVE_ANSWER, detail + ". " + e.detail());
        }
    }

    private State state(JsonNode document, boolean hasBody, State usual, Expression.Bindings bindings) {
        boolean blind = false;
        for (Rule rule : rules) {
            blind |= !hasBody && rule.when().mentions(Expression.BODY);
            if (rule.when().holds(document, bindings)) {
                usual = rule.state();
                break;
            }
        }
        // A rule that could not see the body has not ruled out an effect.
        return blind && usual != State.COMPLETED ? State.UNKNOWN : usual;
    }

    private static State usualState(int status) {
        if (status == 408 || status == 425 || status == 429) {
            return State.READY;
        }
        if (status == 307 || status == 308 || status / 100 == 4) {
            return State.FAILED;
        }
        return status / 100 == 2 || (status >= 301 && status <= 303) ? State.COMPLETED : State.UNKNOWN;
    }

    private static boolean isCookie(String header) {
        return header.equalsIgnoreCase("Set-Cookie") || header.equalsIgnoreCase("Set-Cookie2");
    }

    @Nullable
    String resultId(JsonNode document, byte[] body, boolean isMcp, Expression.Bindings bindings) {
        if (resultId != null) {
            return asId(resultId.values(document, bindings).stream().findFirst().orElse(NullNode.getInstance()));
        }
        return asId(isMcp ? Json.member(body, "result", "structuredContent", "id") : Json.member(body, "id"));
    }

    private @Nullable String resultIdWithoutBody(JsonNode document, Expression.Bindings bindings) {
        return resultId == null || resultId.mentions(Expression.BODY)
                ? null
                : resultId(document, new byte[0], false, bindings);
    }

    static @Nullable String asId(JsonNode value) {
        String text = value.isTextual() || value.isNumber() ? Json.text(value) : "";
        return text.isEmpty() ? null : Text.shortened(text, LONGEST_RESULT_ID);
    }

    private static long retryAt(@Nullable String retryAfter, long now) {
        if (retryAfter == null) {
            return 0;
        }
        try {
            long pause = retryAfter.matches("\\d{1,12}(\\.\\d+)?")
                    ? (long) (Double.parseDouble(retryAfter) * 1000)
                    : ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant()
                                    .toEpochMilli()
                            - now;
            return pause <= 0 ? 0 : now + Math.min(pause, LONGEST_PAUSE);
        } catch (DateTimeException e) {
            return 0;
        }
    }
}

package dev.semel.policy.expression;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.semel.operation.parts.OperationId;
import dev.semel.policy.yaml.Setting;
import dev.semel.request.InvalidRequest;
import dev.semel.request.Json;
import dev.semel.runtime.LruMap;
import dev.semel.runtime.Slice;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import net.thisptr.jackson.jq.JsonQuery;
import net.thisptr.jackson.jq.Scope;
import net.thisptr.jackson.jq.Versions;
import net.thisptr.jackson.jq.exception.JsonQueryException;
import org.jspecify.annotations.Nullable;

/** A compiled jq expression. It may be used from any thread. */
public final class Expression {
    public static final Pattern BODY = Pattern.compile("\\bbody\\b");

    private static final List<String> REQUEST =
            List.of("method", "host", "path", "captures", "query", "headers", "claims", "body");
    private static final int MOST_VALUES = 100_000;

    /** Routes share the programs of their defaults and presets. */
    private static final Map<String, JsonQuery> COMPILED = Collections.synchronizedMap(LruMap.map(200));

    /** The parts of jq's messages that cannot hold a request's content. */
    private static final Pattern CAUSE = Pattern.compile(
            "^Cannot (?:index|iterate over) [a-z]+(?: with [a-z]+)?|cannot be (?:added|subtracted|multiplied|divided|matched|parsed)");

    private final String text;
    private final String written;
    private final String label;
    private final JsonQuery query;

    /** What {@code $request} and {@code $reference} stand for. The request is only read if it is asked for. */
    public record Bindings(
            Supplier<JsonNode> request, @Nullable OperationId id) {}

    private Expression(Setting setting, String program) {
        text = setting.text();
        written = setting.written();
        label = setting.toString();
        try {
            query = compiled(program);
        } catch (JsonQueryException | IllegalArgumentException | StackOverflowError e) {
            Matcher place = Pattern.compile("line \\d+, column \\d+").matcher(String.valueOf(e.getCause()));
            throw setting.error(
                    "is not valid jq" + (place.find() ? ", at its " + place.group() : "")
                            + ". A field starts with a dot, as in .body.id, and text needs double quotes inside single ones: '\"Order \\(.body.id)\"'.");
        }
    }

    public static Expression onRequest(Setting setting) {
        return read(setting, REQUEST);
    }

    public static Expression onAnswer(Setting setting) {
        return read(setting, List.of("status", "headers", "body"));
    }

    /** The input is given by its members: none if it may be anything. */
    public static Expression read(Setting setting, List<String> input) {
        Expression expression = new Expression(setting, setting.text());
        ExpressionNames.check(setting, input, Builtins.NAMES);
        return expression;
    }

    /** An expression that gives the paths of the values that the setting selects. */
    static Expression paths(Setting setting) {
        onRequest(setting);
        return new Expression(setting, "path(" + setting.text() + "\n)");
    }

    private static JsonQuery compiled(String program) throws JsonQueryException {
        JsonQuery query = COMPILED.get(program);
        if (query == null) {
            // The library finds the mistakes, at their places in the text as it was written.
            JsonQuery.compile(program, Versions.JQ_1_7);
            query = JsonQuery.compile(MeteredSource.of(program), Versions.JQ_1_7);
            COMPILED.put(program, query);
        }
        return query;
    }

    /** Its text before variables were filled in. */
    public String written() {
        return written;
    }

    /** Whether its text has one of these words, as it must to read a member of that name. */
    public boolean mentions(Pattern words) {
        return words.matcher(text).find();
    }

    /**
     * Everything that it gives.
     *
     * @throws InvalidRequest if it fails, or reaches a limit of the {@link Meter}
     */
    public List<JsonNode> values(JsonNode input, Bindings bindings) {
        List<JsonNode> values = new ArrayList<>();
        try (Meter meter = Meter.start(input);
                Meter.Kept kept = meter.keep()) {
            query.apply(scope(bindings, meter), input, value -> {
                if (values.size() == MOST_VALUES) {
                    throw new Meter.OverLimit("gives more than " + MOST_VALUES + " values");
                }
                kept.add(value);
                values.add(value);
            });
            return values;
        } catch (InvalidRequest | Slice.Exceeded e) {
            throw e;
        } catch (Meter.OverLimit limit) {
            throw overLimit(limit);
        } catch (StackOverflowError e) {
            throw overLimit(Meter.tooDeep());
        } catch (JsonQueryException | RuntimeException e) {
            Matcher cause = CAUSE.matcher(String.valueOf(e.getMessage()));
            throw fault(cause.find() ? "failed (jq: " + cause.group() + ")" : "failed");
        }
    }

    private static Scope scope(Bindings bindings, Meter meter) {
        Scope scope = Scope.newChildScope(Builtins.SCOPE);
        List<JsonNode> request = new ArrayList<>(1);
        scope.setValue("request", () -> {
            if (request.isEmpty()) {
                request.add(bindings.request().get());
                meter.addInput(request.get(0));
            }
            return request.get(0);
        });
        scope.setValue(
                "reference",
                bindings.id() == null
                        ? NullNode.getInstance()
                        : TextNode.valueOf(bindings.id().reference()));
        return scope;
    }

    private InvalidRequest overLimit(Meter.OverLimit limit) {
        return InvalidRequest.overLimit(
                fault(String.valueOf(limit.getMessage())).detail());
    }

    public JsonNode value(JsonNode input, Bindings bindings) {
        List<JsonNode> values = values(input, bindings);
        if (values.size() != 1) {
            throw fault("must give one value, and gave " + values.size());
        }
        return values.get(0);
    }

    /** Its first value as text, or null if that is null or there is none. */
    public @Nullable String text(JsonNode input, Bindings bindings) {
        List<JsonNode> values = values(input, bindings);
        return values.isEmpty() || values.get(0).isNull() ? null : Json.text(values.get(0));
    }

    public boolean holds(JsonNode input, Bindings bindings) {
        return values(input, bindings).stream().anyMatch(Expression::isTrue);
    }

    public static boolean isTrue(JsonNode value) {
        return value.isBoolean() ? value.booleanValue() : !value.isNull();
    }

    public InvalidRequest fault(String complaint) {
        return InvalidRequest.bad("The route's " + label + " " + complaint + ".");
    }

    @Override
    public String toString() {
        return label;
    }
}

package dev.semel.console;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A decision's body, checked.
 *
 * @param version the version that the operator was shown, if it was sent
 */
record DecisionBody(
        Choice choice, String revision, @Nullable Long version, String resultId, String note) {
    static final int MAX_NOTE = 1_000;
    static final int MAX_NAME = 255;
    private static final ObjectReader JSON = new ObjectMapper()
            .reader()
            .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    static DecisionBody of(Decision decision, byte[] bytes) {
        JsonNode body = parse(bytes);
        allowOnly(decision.members(), body, decision.code());
        Choice choice = choice(decision, body);
        DecisionBody checked = new DecisionBody(
                choice,
                text(body, "revision", MAX_NAME).toLowerCase(Locale.ROOT),
                version(text(body, "version", MAX_NAME)),
                text(body, "result_id", MAX_NAME),
                text(body, "note", MAX_NOTE));
        for (String name : choice.required()) {
            if (text(body, name, MAX_NOTE).isEmpty()) {
                throw ApiError.badRequest(name + " is required: " + purposeOf(name));
            }
        }
        if (choice == Choice.NOT_APPLIED && !checked.resultId().isEmpty()) {
            throw ApiError.badRequest("A result_id means that it took effect, which not_applied denies.");
        }
        return checked;
    }

    /** Of a body that may hold nothing else. */
    static String noteOf(byte[] bytes) {
        JsonNode body = parse(bytes);
        allowOnly(List.of("note"), body, "The body");
        return text(body, "note", MAX_NOTE);
    }

    static void allowOnly(List<String> members, JsonNode object, String what) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (!members.contains(member.getKey())) {
                throw ApiError.badRequest(
                        what + " has no member " + member.getKey() + ". It takes " + String.join(", ", members) + ".");
            }
        }
    }

    static JsonNode parse(byte[] bytes) {
        try {
            JsonNode body = JSON.readTree(bytes);
            if (body.isObject() || body.isMissingNode()) {
                return body;
            }
        } catch (IOException e) {
            throw ApiError.badRequest("The body is not valid JSON, or names a member twice.");
        }
        throw ApiError.badRequest("The body must be a JSON object.");
    }

    static Choice choice(Decision decision, JsonNode body) {
        if (decision != Decision.RESOLVE) {
            return Choice.valueOf(decision.name());
        }
        String outcome = text(body, "outcome", MAX_NAME);
        if (outcome.isEmpty()) {
            throw ApiError.badRequest("outcome is required: completed or not_applied.");
        }
        return ApiCodes.parse(new Choice[] {Choice.COMPLETED, Choice.NOT_APPLIED}, "outcome", outcome);
    }

    private static String purposeOf(String name) {
        return switch (name) {
            case "revision", "version" -> "send back the one that you were shown.";
            case "result_id" -> "the id under which the target holds the result.";
            default -> "say what you checked.";
        };
    }

    /** A whole number counts as its digits, because ids often are numbers. */
    static String text(JsonNode body, String name, int limit) {
        JsonNode value = body.path(name);
        if (value.isMissingNode() || value.isNull()) {
            return "";
        }
        if (!value.isTextual() && !value.isIntegralNumber()) {
            throw ApiError.badRequest(name + " must be a string or a whole number.");
        }
        String text = value.asText().strip();
        if (text.codePointCount(0, text.length()) > limit) {
            throw ApiError.badRequest(name + " is longer than " + limit + " characters.");
        }
        return text;
    }

    static @Nullable Long version(String text) {
        if (text.isEmpty()) {
            return null;
        }
        if (!text.matches("\\d{1,18}")) {
            throw ApiError.badRequest("version must be the whole number that you were shown.");
        }
        return Long.valueOf(text);
    }
}

package dev.semel.console;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON object that a caller sent. A member that cannot be used is refused by its name. */
record JsonMembers(JsonNode object) {
    private static final int MAX_NOTE = 1_000;
    private static final int MAX_TEXT = 255;

    private static final ObjectReader JSON = new ObjectMapper()
            .reader()
            .with(JsonParser.Feature.STRICT_DUPLICATE_DETECTION)
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    /** An empty body is an empty object. */
    static JsonMembers parse(byte[] bytes) {
        try {
            JsonNode body = JSON.readTree(bytes);
            if (body.isObject() || body.isMissingNode()) {
                return new JsonMembers(body);
            }
        } catch (IOException e) {
            throw ApiError.badRequest("The body is not valid JSON, or names a member twice.");
        }
        throw ApiError.badRequest("The body must be a JSON object.");
    }

    JsonMembers allowOnly(List<String> members, String what) {
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            if (!members.contains(member.getKey())) {
                throw ApiError.badRequest(
                        what + " has no member " + member.getKey() + ". It takes " + String.join(", ", members) + ".");
            }
        }
        return this;
    }

    /** Empty if it is missing. A whole number counts as its digits, because ids often are numbers. */
    String text(String name) {
        if (!object.hasNonNull(name)) {
            return "";
        }
        JsonNode value = object.get(name);
        if (!value.isTextual() && !value.isIntegralNumber()) {
            throw ApiError.badRequest(name + " must be a string or a whole number.");
        }
        String text = value.asText().strip();
        int limit = name.equals("note") ? MAX_NOTE : MAX_TEXT;
        if (text.codePointCount(0, text.length()) > limit) {
            throw ApiError.badRequest(name + " is longer than " + limit + " characters.");
        }
        return text;
    }

    /** False if it is missing. */
    boolean flag(String name) {
        if (object.has(name) && !object.get(name).isBoolean()) {
            throw ApiError.badRequest(name + " must be true or false.");
        }
        return object.path(name).asBoolean();
    }

    @Nullable
    Long version() {
        String text = text("version");
        if (text.isEmpty()) {
            return null;
        }
        if (!text.matches("\\d{1,18}")) {
            throw ApiError.badRequest("version must be the whole number that you were shown.");
        }
        return Long.valueOf(text);
    }
}

package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.cli.options.CommandFailure;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * One decision on many operations, each at the version that was shown.
 *
 * @param decision the API's {@code decision}, {@code outcome} and {@code note}
 * @param items the API's items, each with the {@code reference} and {@code title} by which a person knows it
 */
record BulkPlan(ObjectNode decision, List<ObjectNode> items) {
    /** So many fit in a body even with the longest result ids. */
    private static final int BATCH = 40;

    static BulkPlan load(Path file) {
        try {
            JsonNode saved = new ObjectMapper().readTree(file.toFile());
            if (saved.path("plan") instanceof ObjectNode decision
                    && saved.path("items").isArray()
                    && saved.path("items").valueStream().allMatch(JsonNode::isObject)) {
                return new BulkPlan(
                        decision,
                        saved.path("items")
                                .valueStream()
                                .map(ObjectNode.class::cast)
                                .toList());
            }
            throw notAPlan(file);
        } catch (IOException e) {
            throw notAPlan(file);
        }
    }

    private static CommandFailure notAPlan(Path file) {
        return new CommandFailure(
                file + " cannot be read as a plan; `semel ops settle` or `semel ops check` saves one.");
    }

    void save(Path file) {
        ObjectNode saved = JsonNodeFactory.instance.objectNode().set("plan", decision);
        saved.putArray("items").addAll(items);
        try {
            new ObjectMapper().writeValue(file.toFile(), saved);
        } catch (IOException e) {
            throw new CommandFailure("The plan cannot be saved in " + file + ".");
        }
    }

    /** The items, as {@code done} or {@code skipped}. If a later call fails, what came before it is still told. */
    ObjectNode run(OpsClient api, boolean preview) {
        ObjectNode result = JsonNodeFactory.instance.objectNode();
        ArrayNode done = result.putArray("done");
        ArrayNode skipped = result.putArray("skipped");
        int at = 0;
        try {
            do {
                List<ObjectNode> batch = items.subList(at, Math.min(items.size(), at + BATCH));
                JsonNode answer = api.post("decisions", body(batch, preview)).orRefusal();
                result.set("consequence", answer.get("consequence"));
                answer.path("done")
                        .forEach(one -> done.add(itemOf(one, batch)
                                .put(
                                        "shares_result_id",
                                        one.path("shares_result_id").asBoolean())));
                answer.path("skipped")
                        .forEach(one -> skipped.add(itemOf(one, batch).set("detail", one.get("detail"))));
                at += BATCH;
            } while (at < items.size());
        } catch (CommandFailure | OpsClient.Refusal e) {
            if (preview || at == 0) {
                throw e;
            }
            String why = e instanceof OpsClient.Refusal refusal
                    ? refusal.reply.document().path("detail").asText()
                    : e.getMessage();
            for (int i = at; i < items.size(); i++) {
                skipped.add(
                        items.get(i).put("detail", i < at + BATCH ? why : "It was not tried. Apply the plan again."));
            }
        }
        return result;
    }

    private JsonNode body(List<ObjectNode> batch, boolean preview) {
        ObjectNode body = decision.deepCopy().put("preview", preview);
        ArrayNode list = body.putArray("items");
        batch.forEach(item -> list.add(item.deepCopy().retain("operation_id", "version", "result_id")));
        return body;
    }

    private static ObjectNode itemOf(JsonNode answered, List<ObjectNode> batch) {
        return batch.stream()
                .filter(item -> item.path("operation_id").equals(answered.path("operation_id")))
                .findFirst()
                .orElseThrow();
    }

    static void printSkipped(JsonNode result, PrintWriter out) {
        List<List<String>> rows = new ArrayList<>();
        for (JsonNode item : result.path("skipped")) {
            String line = item.has("line") ? "line " + item.get("line") + " " : "";
            rows.add(List.of(
                    line + OpsText.of(item, "reference"), OpsText.of(item, "title"), OpsText.of(item, "detail")));
        }
        if (!rows.isEmpty()) {
            out.println("Skipped: " + rows.size());
            OpsText.table(out, "  ", rows);
        }
    }
}

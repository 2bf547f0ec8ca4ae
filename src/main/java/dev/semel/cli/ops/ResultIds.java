package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.semel.cli.options.CommandFailure;
import dev.semel.http.Text;
import dev.semel.outage.ResultFile;
import dev.semel.outage.ResultFile.ResultRow;
import dev.semel.outage.UnreadableFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The rows of an operator's file, to be matched with the operations that they name. */
record ResultIds(List<ResultRow> rows) {
    private static final int MOST_MIB = 12;

    static ResultIds in(Path file) {
        try (InputStream stream = Files.newInputStream(file)) {
            byte[] bytes = stream.readNBytes((MOST_MIB << 20) + 1);
            if (bytes.length > MOST_MIB << 20) {
                throw new CommandFailure(
                        file + " is larger than " + MOST_MIB + " MiB; keep only the columns reference and result_id.");
            }
            // UTF-16 begins with one of these two bytes, and UTF-8 never does.
            boolean wide = bytes.length > 0 && (bytes[0] & 0xfe) == 0xfe;
            String text = new String(bytes, wide ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8);
            return new ResultIds(ResultFile.readWhole(text));
        } catch (IOException e) {
            throw new CommandFailure(file + ", which --file names, cannot be read.");
        } catch (UnreadableFile e) {
            throw new CommandFailure(file + ": " + Text.visible(String.valueOf(e.getMessage())));
        }
    }

    /** The operations that get a result id. A row that is repeated counts once, and rows that disagree not at all. */
    List<ObjectNode> giveTo(List<ObjectNode> operations, ArrayNode skipped) {
        Map<String, ObjectNode> byReference = new HashMap<>();
        operations.forEach(item -> byReference.put(item.path("reference").asText(), item));
        Map<String, Set<String>> ids = new HashMap<>();
        rows.forEach(row -> ids.computeIfAbsent(String.valueOf(row.reference()), unused -> new HashSet<>())
                .add(row.resultId()));
        List<ObjectNode> given = new ArrayList<>();
        for (ResultRow row : rows) {
            ObjectNode item = byReference.get(row.reference());
            String problem = row.problem();
            if (problem == null && item == null) {
                problem = "It is not among the operations that were chosen. It may be settled already.";
            } else if (problem == null
                    && ids.getOrDefault(row.reference(), Set.of()).stream()
                                    .filter(id -> !id.isEmpty())
                                    .count()
                            > 1) {
                problem = "Another line gives it another result id.";
            }
            if (problem != null) {
                skipped.addObject()
                        .put("line", row.line())
                        .put("reference", row.reference())
                        .put("detail", problem);
            } else if (item != null && !item.has("result_id")) {
                given.add(item.put("result_id", row.resultId()));
            }
        }
        return given;
    }
}

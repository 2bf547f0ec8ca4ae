package dev.semel.deploy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Message;
import dev.semel.harness.Unchecked;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** The dashboard's queries, with its variables and legends filled in as Grafana fills them. */
record Dashboard(Prometheus prometheus, String ledger, String route) {
    private static final Pattern LABEL = Pattern.compile("\\{\\{(\\w+)}}");
    private static final JsonNode MODEL = Message.parse(
            Unchecked.get(() -> Files.readString(Manifests.DEPLOY.resolve("monitoring/semel-dashboard.json"))));

    static List<String> titles() {
        return MODEL.findParents("targets").stream()
                .map(panel -> panel.get("title").asText())
                .toList();
    }

    static List<String> queries() {
        return MODEL.findValuesAsText("expr");
    }

    /** A panel's values by legend, for the period between two moments. */
    Map<String, Double> panel(String title, long from, long to) {
        JsonNode panel = MODEL.findParents("targets").get(titles().indexOf(title));
        Map<String, Double> values = new TreeMap<>();
        for (JsonNode target : panel.get("targets")) {
            String query = fill(target.get("expr").asText()).replaceAll("\\$__(range|rate_interval)", to - from + "ms");
            for (JsonNode series : prometheus.query(query, to)) {
                String legend = LABEL.matcher(target.get("legendFormat").asText())
                        .replaceAll(
                                label -> series.at("/metric/" + label.group(1)).asText());
                if (values.put(legend, Double.valueOf(series.at("/value/1").asText())) != null) {
                    throw new AssertionError(title + " shows two series as " + legend);
                }
            }
        }
        return values;
    }

    /** What a variable offers. */
    List<String> choices(String variable, long at) {
        String query = Manifests.named(MODEL.at("/templating/list"), variable)
                .get("query")
                .asText()
                .replaceFirst("label_values\\((.*), (\\w+)\\)", "group by ($2) ($1)");
        return prometheus.query(fill(query), at).findValuesAsText(variable);
    }

    private String fill(String query) {
        return query.replace("$ledger", ledger).replace("$route", route);
    }
}

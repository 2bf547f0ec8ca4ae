package dev.semel.console;

import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.newIntent;
import static dev.semel.console.Desk.resolution;
import static dev.semel.console.Desk.revisionOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.semel.harness.Reply;
import dev.semel.harness.Request;
import dev.semel.operation.parts.JournalEntry;
import io.vertx.ext.web.Router;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Holds the published document to what the API really does. */
class OpenApiIT {
    private final Desk desk = SharedDesk.DESK;
    private final JsonNode document = desk.get("viewer", "/api/openapi.json").json();

    private List<String> documentedRoutes() {
        return document.get("paths")
                .propertyStream()
                .flatMap(path -> path.getValue()
                        .propertyStream()
                        .map(method -> method.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey()))
                .toList();
    }

    @Test
    void itListsExactlyTheRoutesThatAreMounted() {
        Router router = Router.router(null);
        Api api = new Api(router, null, null, null);
        new PauseEndpoints(null, null, null).addTo(api);
        Endpoints.addTo(api, null, null, null, null);
        assertThat(router.getRoutes().stream()
                        .filter(route -> route.methods() != null)
                        .map(route -> route.methods().iterator().next() + " "
                                + route.getPath().replaceAll(":(\\w+)", "{$1}")))
                .containsExactlyInAnyOrderElementsOf(documentedRoutes());
    }

    @Test
    void noRouteWorksWithoutAToken() {
        String id = id(desk.heldPayment());
        assertThat(documentedRoutes()).hasSizeGreaterThan(10).allSatisfy(route -> {
            String[] parts = route.split(" ");
            conforms(
                    route,
                    401,
                    desk.semel()
                            .admin(Request.of(
                                    parts[0], desk.semel().adminUrl() + parts[1].replaceAll("\\{\\w+}", id))));
        });
    }

    @Test
    void answersHaveTheDocumentedShape() {
        String intent = newIntent();
        desk.held(desk.payment(intent, 500));
        JsonNode held = desk.held(desk.payment(intent, 600));
        JsonNode lost = desk.lost(desk.order(4).intent(newIntent()));
        String decision = "POST /api/operations/{id}/";

        conforms("GET /api/operations/{id}", 200, desk.get("viewer", "/api/operations/" + id(held)));
        conforms("GET /api/operations/{id}", 200, desk.get("viewer", "/api/operations/" + id(lost)));
        conforms(decision + "deny", 200, desk.decide("bot", held, "deny", revisionOf(held)));
        conforms(decision + "approve", 200, desk.decide("bot", held, "approve", revisionOf(held)));
        conforms(decision + "approve", 409, desk.decide("admin", held, "approve", revisionOf(held)));
        conforms(decision + "cancel", 200, desk.decide("admin", held, "cancel", ""));
        conforms("GET /api/outages", 200, desk.get("viewer", "/api/outages"));
        conforms("GET /api/counts", 200, desk.get("viewer", "/api/counts"));
        conforms("GET /api/references", 200, desk.get("viewer", "/api/references?state=unknown"));
        conforms("POST /api/result-rows", 200, desk.semel().api("/api/result-rows", id(lost) + ",a\nb,c"));
        ObjectNode both = OutageIT.bulk("completed", List.of(lost, held)).put("preview", true);
        conforms("POST /api/decisions", 200, desk.semel().api("/api/decisions", both.toString()));
        conforms(decision + "resolve", 200, desk.decide("admin", lost, "resolve", resolution(lost, "completed")));
        conforms("GET /api/operations", 200, desk.get("viewer", "/api/operations?limit=200"));
        conforms("GET /api/observations", 200, desk.get("viewer", "/api/observations"));
        conforms("GET /api/pauses", 200, desk.get("viewer", "/api/pauses"));
        conforms("GET /api/ledger", 200, desk.get("viewer", "/api/ledger"));
        conforms("POST /api/ledger/accept-loss", 409, desk.semel().api("/api/ledger/accept-loss", ""));
        conforms("GET /api/session", 200, desk.get("pair", "/api/session"));
        conforms("POST /api/session", 200, desk.semel().api("/api/session", ""));
    }

    @Test
    void noMemberParameterOrNameIsLeftOut() {
        JsonNode schemas = document.at("/components/schemas");
        assertThat(desk.heldPayment().fieldNames())
                .toIterable()
                .containsExactlyInAnyOrderElementsOf(Stream.of("/Receipt", "/Item/allOf/1", "/Operation/allOf/1")
                        .flatMap(part -> schemas.at(part + "/properties").propertyStream())
                        .map(Map.Entry::getKey)
                        .toList());
        assertThat(document.at("/paths/~1api~1operations/get/parameters").findValuesAsText("name"))
                .containsExactlyInAnyOrderElementsOf(ListFilter.NAMES);
        assertThat(schemas.at("/JournalEntry/properties/event/enum")
                        .valueStream()
                        .map(JsonNode::asText))
                .containsExactlyInAnyOrderElementsOf(Arrays.stream(JournalEntry.Kind.values())
                        .map(JournalEntry.Kind::code)
                        .toList());
        for (Decision decision : Decision.values()) {
            JsonNode body = document.get("paths")
                    .get("/api/operations/{id}/" + decision.code())
                    .at("/post/requestBody/content/application~1json/schema");
            assertThat(resolved(body).get("properties").fieldNames())
                    .toIterable()
                    .containsExactlyInAnyOrderElementsOf(decision.members());
        }
    }

    private void conforms(String route, int status, Reply reply) {
        String[] parts = route.split(" ");
        assertThat(reply.status()).as("%s: %s", route, reply).isEqualTo(status);
        JsonNode response = document.get("paths")
                .get(parts[1])
                .get(parts[0].toLowerCase(Locale.ROOT))
                .at("/responses/" + status);
        ObjectNode schema =
                resolved(response).at("/content/application~1json/schema").deepCopy();
        schema.set("components", document.get("components"));
        assertThat(SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12)
                        .getSchema(schema)
                        .validate(reply.json()))
                .as(route)
                .isEmpty();
    }

    private JsonNode resolved(JsonNode node) {
        return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
    }
}

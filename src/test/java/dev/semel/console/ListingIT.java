package dev.semel.console;

import static dev.semel.console.Desk.assertRefused;
import static dev.semel.console.Desk.id;
import static dev.semel.console.Desk.newIntent;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.semel.harness.Patience;
import dev.semel.harness.Reply;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ListingIT {
    private final Desk desk = SharedDesk.DESK;

    @Test
    void pagesGiveEveryOperationOnceInOrder() {
        String account = newIntent();
        List<String> made = new ArrayList<>();
        for (int i = 0; i < 7; i++) {
            made.add(id(desk.held(desk.payment(newIntent(), "{\"amount\":500}", account))));
            Patience.sleep(2);
        }
        String sent =
                desk.send(desk.payment(newIntent(), "{\"amount\":5}", account)).operation();

        assertThat(walk("state=Awaiting_Approval,unknown&order=oldest&account=" + account))
                .isEqualTo(made);
        made.add(sent);
        Collections.reverse(made);
        assertThat(walk("state=&route=pay&intent=&account=" + account)).isEqualTo(made);
    }

    private List<String> walk(String query) {
        List<String> ids = new ArrayList<>();
        String cursor = "";
        do {
            JsonNode page = desk.get(
                            "viewer",
                            "/api/operations?limit=3&" + query + "&cursor="
                                    + URLEncoder.encode(cursor, StandardCharsets.UTF_8))
                    .json();
            assertThat(page.get("items").size()).isLessThanOrEqualTo(3);
            ids.addAll(page.findValuesAsText("operation_id"));
            cursor = page.get("next").textValue();
        } while (cursor != null);
        return ids;
    }

    @Test
    void searchTakesAnIntentAnOperationIdOrAResultId() {
        String intent = "request-731/a+b&c;d=" + newIntent();
        Reply created = desk.send(desk.order(3).intent(intent));
        for (String text : List.of(
                intent,
                " " + created.operation() + " ",
                created.json().get("id").asText())) {
            assertThat(desk.listed("viewer", "q=" + URLEncoder.encode(text, StandardCharsets.UTF_8)))
                    .containsExactly(created.operation());
        }
        assertThat(search("request-731/a")).containsExactly(created.operation());
        // This needs Unicode's tables, which the native executable must hold too.
        assertThat(search("R\u00c9quest-731/a")).containsExactly(created.operation());
    }

    private List<String> search(String text) {
        return desk.listed("viewer", "q=" + URLEncoder.encode(text, StandardCharsets.UTF_8));
    }

    @Test
    void searchFindsWordsOfTheSummaryAndParametersButNothingMasked() {
        String body =
                "{\"to\":\"Zoë Müller-Quist, Łódź, Ørstedstraße\",\"amount\":7340021.5,\"city\":\"東京都港区\",\"card\":\"cardsecret\"}";
        String id = id(desk.held(desk.payment(newIntent(), body, "acme").with("Semel-Event", "nightly-zebra")));

        assertThat(List.of(
                        "Quist",
                        "zoe MULLER",
                        "lodz orstedstrasse",
                        "“Müll”",
                        "$7340021",
                        "7340021.5 payment",
                        "港区",
                        "zebra",
                        id.substring(0, 14)))
                .allSatisfy(text -> assertThat(search(text)).as(text).containsExactly(id));
        assertThat(List.of("uist", "340021", "Quist Ada", "cardsecret", "Quist city"))
                .allSatisfy(text -> assertThat(search(text)).as(text).isEmpty());
        assertThat(desk.listed("viewer", "q=Quist&route=pay&state=awaiting_approval&from=1h"))
                .containsExactly(id);
        assertThat(List.of("route=order", "state=unknown", "to=1h"))
                .allSatisfy(filter ->
                        assertThat(desk.listed("viewer", "q=Quist&" + filter)).isEmpty());
    }

    @Test
    void searchFindsAReferenceWithOrWithoutAKey() {
        for (Reply sent : List.of(desk.send(desk.order(1).intent(newIntent())), desk.send(desk.order(newIntent())))) {
            String reference =
                    desk.semel().operation(sent.operation()).get("reference").asText();
            assertThat(search(reference.toUpperCase(Locale.ROOT))).containsExactly(sent.operation());
            assertThat(desk.listed("finance", "q=" + reference)).isEmpty();
        }
    }

    @Test
    void wholeNamesComeFirstAndNoMatchComesTwice() {
        String name = newIntent();
        List<String> made = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
            made.add(
                    0,
                    desk.send(desk.order(i).intent(name + "/" + i).with("Semel-Event", "e" + name))
                            .operation());
            Patience.sleep(2);
        }
        String named = desk.send(desk.order(5).intent(name)).operation();
        Patience.sleep(2);
        String newest = desk.send(desk.order(name).intent(newIntent())).operation();

        assertThat(walk("q=e" + name)).isEqualTo(made);
        made.addAll(0, List.of(named, newest));
        assertThat(walk("q=" + name)).isEqualTo(made);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            state=lost          | awaiting_approval, denied
            status=unknown      | no parameter status
            limit=0             | from 1 to 200
            limit=201           | from 1 to 200
            view=mine           | suppressed
            view=approved,suppressed | waiting
            order=up            | newest, oldest
            cursor=nonsense     | cursor must be
            account=a&account=b | only once
            q=a&intent=b        | cannot be combined
            cause=storm         | connection_lost, timeout
            from=03/04/2026     | such as 2026-03-03
            from=1h&to=2h       | later than to
            """)
    void aWrongQueryIsNamed(String query, String cause) {
        assertRefused(desk.get("admin", "/api/operations?" + query), 400, "bad_request", cause);
    }

    @Test
    void aMalformedEscapeIsTheCallersFault() {
        assertThat(desk.get("admin", "/api/operations?intent=100%").status()).isEqualTo(400);
        assertThat(desk.get("admin", "/api/operations/op_1?intent=100%").status())
                .isEqualTo(400);
    }

    @Test
    void wrongPathsAndMethodsAreNamed() {
        assertRefused(desk.get("admin", "/api/operations/op_1"), 404, "not_found", "no such operation");
        assertRefused(desk.get("admin", "/api/operation"), 404, "not_found", "openapi.json");
        assertRefused(desk.get("admin", "/api/operations/op_1/approve"), 405, "method_not_allowed", "POST");
    }
}

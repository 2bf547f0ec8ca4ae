package dev.semel.policy;

import static dev.semel.policy.Format1Requests.NO_ROUTES;
import static dev.semel.policy.Likeness.ALIKE;
import static dev.semel.policy.Likeness.DISTINCT;
import static dev.semel.policy.Sample.order;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.semel.operation.parts.RequestHashes;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which differences may be a rewording, and which are new work at once. The labels are model-labelled. */
class OutlineTest {
    /** The ways in which a member with a name and a text reaches a target. */
    private static final List<Function<String[], Sample>> CARRIERS = List.of(
            pair -> order(json(pair)),
            pair -> order("{\"data\":{\"rows\":[" + json(pair) + "]},\"n\":1}"),
            pair -> order("{\"MessageBody\":" + quoted(json(pair)) + "}"),
            pair -> order("{}").body(Sample.FORM, "a=1&" + pair[0] + "=" + escaped(pair[1])),
            pair -> order("{}").body(Sample.FORM, "issue[" + pair[0] + "]=" + escaped(pair[1])),
            pair -> order("{}").body(Sample.FORM, "payload=" + escaped(json(pair))),
            pair -> Sample.of("POST crm.test/orders?" + pair[0] + "=" + escaped(pair[1])),
            pair -> order("{}")
                    .body(
                            "multipart/form-data; boundary=b",
                            "--b\r\nContent-Disposition: form-data; name=\"%s\"\r\n\r\n%s\r\n--b--"
                                    .formatted(pair[0], pair[1])),
            pair -> order("{}").body("text/xml", "<s:Body><m:%s>%s</m:%1$s></s:Body>".formatted(pair[0], pair[1])),
            pair -> order("{\"query\":\"mutation($in: In!) { add(in: $in) { id } }\",\"variables\":{\"in\":"
                    + json(pair) + "}}"),
            pair -> order("{\"query\":"
                    + quoted("mutation { add(in: {" + pair[0] + ": " + quoted(pair[1]) + "}) { id } }") + "}"),
            pair -> order("{\"jsonrpc\":\"2.0\",\"id\":" + pair[1].length()
                    + ",\"method\":\"tools/call\",\"params\":{\"name\":\"add\",\"arguments\":" + json(pair) + "}}"));

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            text | Hello | Hi there!
            Body | Your order 731 has shipped. | Order #731 is on its way
            title | Login Fails On Safari | Safari Login Bug
            commit_message | fix typo | Fix a typo in the readme
            note | Refund of $1,200.50 approved | Approved: refund 1200.5 dollars
            description | See you at 3pm | We meet at 3:00.
            comments | Mail ada@example.com. | Please write to ada@example.com
            content | Deploy is done | Deploy of v2 is done
            reason | The customer asked for a refund | Customer wants the money back.
            remarks_de | Die Lieferung ist leider verspätet. | Leider kommt die Ware später an
            anything | Заказ отправлен сегодня утром. | Мы отправили ваш заказ
            anything | ご注文の商品を発送しました。 | 商品は本日発送されました。
            text | Select a plan from the list, please | Update your plan today
            """)
    void aRewordingKeepsTheOutline(String name, String first, String second) {
        assertEverywhere(name, first, second, ALIKE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            to | ada@example.com | bob@example.com
            recipients | the board of the trust | the staff of the trust
            name | Ludwig van der Rohe | Maria de la Cruz
            insured | Acme Holdings International Ltd. | Apex Holdings International Ltd.
            address | 12 rue de la Paix | 12 rue de la Gare
            line1 | flat two, the old mill | flat six, the old mill
            message_id | abc | abd
            amount | 40 | 41
            status | in progress | on hold
            reason | duplicate | fraudulent
            message | ORDER_PAID | ORDER_SHIPPED
            subject | orders.created | orders.deleted
            content | aGVsbG8= | d29ybGQ=
            body | https://a.test/x | https://a.test/y
            path | /docs/my first new file | /docs/my other new file
            command | git push origin main | git push origin next
            text | DELETE FROM users WHERE role = 'guest' | DELETE FROM users WHERE role = 'admin'
            input | update users set active = false where banned | update users set active = true where banned
            text | Your order 731 has shipped. | Your order 732 has shipped.
            text | Refund of $40 approved | Refund of $400 approved
            text | Invoice INV-7 is due | Invoice INV-8 is due
            text | Please review this, @ada | Please review this, @bob
            text | Write to ada@example.com | Write to bob@example.com
            text | See https://a.test/one. | See https://a.test/two.
            """)
    void anotherRecipientIdOrAmountIsNewWork(String name, String first, String second) {
        assertEverywhere(name, first, second, DISTINCT);
    }

    private static void assertEverywhere(String name, String first, String second, Likeness expected) {
        for (Function<String[], Sample> carrier : CARRIERS) {
            Sample one = carrier.apply(new String[] {name, first});
            assertThat(Likeness.of(one, carrier.apply(new String[] {name, second})))
                    .as("%s %s", one.call().target(), Sample.text(one.call().body()))
                    .isEqualTo(expected);
        }
    }

    @Test
    void namesAndOperationsAreData() {
        assertThat(Likeness.of(order("{\"title\":\"Hi\"}"), order("{\"text\":\"Hi\"}")))
                .isEqualTo(DISTINCT);
        assertThat(Likeness.of(
                        order("{\"query\":\"mutation Do { close it now { id } }\"}"),
                        order("{\"query\":\"mutation Do { open it now { id } }\"}")))
                .isEqualTo(DISTINCT);
    }

    @Test
    void aPlainBodyIsProseButAFileIsNot() {
        Sample plain = order("{}");

        assertThat(Likeness.of(plain.body("text/plain", "Backup done"), plain.body("text/plain", "The backup ran")))
                .isEqualTo(ALIKE);
        assertThat(Likeness.of(plain.body("application/pdf", "It is done."), plain.body("application/pdf", "It ran.")))
                .isEqualTo(DISTINCT);
    }

    @Test
    void theLastOfManyFiguresStillCounts() {
        String many = IntStream.range(100, 140).mapToObj(n -> "row " + n).collect(Collectors.joining(", "));
        Sample first = order(json("text", many + " and 998"));

        assertThat(traits(first).figures()).hasSize(16);
        assertThat(Likeness.of(first, order(json("text", many + " and 999")))).isEqualTo(DISTINCT);
        assertThat(Likeness.of(first, order(json("text", "998, then " + many)))).isEqualTo(ALIKE);
    }

    @Test
    void aLargeBodyIsItsOwnOutline() {
        String padding = "word ".repeat(60_000);

        assertThat(Likeness.of(order(json("text", padding + "a")), order(json("text", padding + "b"))))
                .isEqualTo(DISTINCT);
    }

    @Test
    void noTextFailsARequestOrGivesTwoRequestsOneSlot() {
        List<String> pieces = List.of(
                "\"",
                "\"\"\"",
                "\\",
                "{",
                "}",
                "[",
                ":",
                " ",
                "\n",
                "<a>",
                "</a>",
                "mutation ",
                "text",
                "1,2.",
                "@",
                "é",
                "the cat sat on it.",
                "{\"text\":",
                "&#1;",
                "select ",
                "😀",
                "--b",
                "=",
                "a".repeat(3000),
                "a.".repeat(3000));
        Random random = new Random(13);
        for (int round = 0; round < 400; round++) {
            String text = random.ints(random.nextInt(12), 0, pieces.size())
                    .mapToObj(pieces::get)
                    .collect(Collectors.joining());
            Function<String[], Sample> carrier = CARRIERS.get(round % CARRIERS.size());
            Sample sample = carrier.apply(new String[] {"text", text});

            assertThat(traits(sample).outline()).hasSize(32);
            assertThat(sample.slot(NO_ROUTES))
                    .isNotEqualTo(
                            carrier.apply(new String[] {"text", text + "!"}).slot(NO_ROUTES));
        }
    }

    private static RequestHashes traits(Sample sample) {
        return sample.proposal(NO_ROUTES).revision().hashes();
    }

    private static String json(String... pair) {
        return "{\"" + pair[0] + "\":" + quoted(pair[1]) + "}";
    }

    private static String quoted(String text) {
        return TextNode.valueOf(text).toString();
    }

    private static String escaped(String text) {
        return URLEncoder.encode(text, StandardCharsets.UTF_8);
    }
}

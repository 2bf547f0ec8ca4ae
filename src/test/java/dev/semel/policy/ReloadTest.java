package dev.semel.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.http.Limits;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which edits a running Semel takes. */
class ReloadTest {
    private static final Map<String, String> VARIABLES =
            Map.of("CRM", "crm.test", "TOKEN", "s3cret-one", "OTHER", "s3cret-two");
    private static final String FILE = """
            defaults: {timeout: 60s}
            operators: [{name: ann, token: "${ANN:-}", can: [view]}, {name: bo, token: b, can: [view], routes: [notes]}]
            notify: {url: "https://review.test/", secret: abc}
            routes:
              #first
              - {name: no-admin, match: shop.test/admin/**, action: deny, when: .query.force}
              - {name: pay, match: POST bank.test/pay, approval: {value: .body.total, above: 10}, summary: .body.to}
              - {name: quote, match: POST bank.test/quote, key: .body.id}
              - {name: cart, match: shop.test/**}
              - {name: crm, match: "POST ${CRM}/a", lookup: {url: '"/a"', found: .body, headers: {X-Key: "${TOKEN}"}}}
              - {name: ship, match: POST post.test/ship, precondition: {url: '"/paid"', holds: .body.paid}}
              #last
              - name: notes
                match: POST notes.test/notes
                key: .body.note
                ignore:
                  - .body.sent
                  - .body.trace
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            #first       | - {match: POST other.test/x, action: pass}
            #first       | - {match: POST other.test/x, approval: required}
            #first       | - {match: '*/internal/**', action: deny}
            #first       | - {match: POST shop.test/orders/*, key: .body.id}
            #first       | - {preset: stripe}
            #last        | - {match: shop.test, action: pass}
            #last        | - {match: "POST ${CRM}/b"}
            #first       | - {match: POST post.test/label, precondition: {url: '"/x"', holds: .body.ok}}
            name: ship,  | name: ship, key: .body.parcel,
            60s          | 30s
            .body.id     | .body.reference
            .body.note   | .body.number
            name: crm,   | name: crm, key: .body.id,
            {value: .body.total, above: 10} | {above: 10, value: '.body.total'}
            """)
    void harmlessEditsAreTaken(String from, String to) {
        assertThat(judge(FILE, FILE.replace(from, to))).isInstanceOf(Reload.Taken.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            above: 10     | above: 11                                 | changes the approval of "pay"
            .body.to}     | .body.from}                               | changes the approval of "pay"
            bank.test/pay | bank.test/pay2                            | changes the approval of "pay"
            name: pay,    | name: pay, when: .body.x,                 | changes the approval of "pay"
            timeout: 60s  | redact: .body.to                          | changes the approval of "pay"
            timeout: 60s  | when: 'false'                             | changes the deny of "no-admin"
            action: deny  | action: observe                           | changes the deny of "no-admin"
            #first        | - {match: shop.test, action: observe}     | get round the deny
            name: quote,  | name: quote, action: observe,             | get round the approval
            action: deny  | action: pass                              | changes the deny of "no-admin"
            .query.force  | .query.never                              | changes the deny of "no-admin"
            #first        | - {match: '*', action: pass}              | get round the deny
            #first        | - {match: POST *.test/*/users}            | get round the deny
            #first        | - {match: shop.test/**}                   | get round the deny
            #first        | - {preset: stripe, match: bank.test}      | get round the approval
            #last         | - {match: POST bank.test/pay.json}        | get round the approval
            #last         | - {match: '**.test:443/x', action: pass}  | get round the approval
            name: quote,  | name: quote, too-large: pass,             | get round the approval
            name: quote,  | name: quote, action: pass,                | get round the approval
            name: quote,  | name: quote, lookup: {url: '"/pay"', body: ., found: .}, | get round the approval
            name: cart,   | name: cart, lookup: {url: '"/admin"', found: .},         | get round the deny
            name: cart,   | name: cart, stamp: .query.force = "1",    | get round the deny
            `, precondition: {url: '"/paid"', holds: .body.paid}` | `` | changes the precondition of "ship"
            .body.paid    | true                                      | changes the precondition of "ship"
            name: ship,   | name: ship, action: observe,              | changes the precondition of "ship"
            #first        | - {match: post.test/*}                    | get round the precondition
            name: quote,  | name: quote, precondition: {url: '"/pay"', body: ., holds: .}, | get round the approval
            name: cart,   | name: cart, precondition: {url: '"/admin"', holds: .},   | get round the deny
            token: b,     | token: c,                                 | changes operators
            name: ann     | name: eve                                 | changes operators
            notes.test/notes | notes.test/**                          | rights over other requests
            review.test   | elsewhere.test                            | changes notify
            {TOKEN}       | {OTHER}                                   | variable OTHER
            ${CRM}/a      | elsewhere.test/a                          | variable TOKEN
            '"/a"'        | '"/echo"'                                 | variable TOKEN
            .body.note    | ${TOKEN}                                  | variable TOKEN
            #last         | - {match: "${TOKEN} a.test"}              | variable TOKEN
            """)
    void whatCouldLoosenNeedsARestart(String from, String to, String why) {
        assertRefused(judge(FILE, FILE.replace(from, to)), Reload.Cause.NEEDS_RESTART, why);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {unmatched: deny}                | {unmatched: protect}                                 | changes unmatched
            {unmatched: deny}                | {unmatched: deny, routes: [{match: a.test}]}         | unmatched: deny
            {routes: [{name: a, match: a.test, approval: {approvers: 2}}]} | {routes: [{name: a, match: a.test, approval: {approvers: 1}}]} | changes the approval of "a"
            {defaults: {approval: required}} | {defaults: {approval: required}, unmatched: pass}    | changes unmatched
            {defaults: {approval: required}} | {defaults: {approval: required}, routes: [{match: a.test, approval: none}]} | get round
            {defaults: {precondition: {url: '"/${TOKEN}"', holds: .}}} | {defaults: {precondition: {url: '"/${TOKEN}"', holds: .}}, routes: [{match: a.test}]} | variable TOKEN
            {defaults: {stamp: '.body.a = "${TOKEN}"'}} | {defaults: {stamp: '.body.a = "${TOKEN}"'}, routes: [{match: GET a.test}]} | variable TOKEN
            """)
    void guardsOfTheWholeFileCountToo(String before, String after, String why) {
        assertRefused(judge(before, after), Reload.Cause.NEEDS_RESTART, why);
    }

    @Test
    void noBeginningOfTheFileIsTaken() {
        for (int length = 0; length < FILE.length(); length++) {
            assertThat(judge(FILE, FILE.substring(0, length)))
                    .as("%d characters", length)
                    .isInstanceOf(Reload.Refused.class);
        }
    }

    @Test
    void anEndMarkVouchesForTheFileAndIsThenRequired() {
        String shorter = FILE.replace("      - .body.trace\n", "");

        assertRefused(judge(FILE, shorter), Reload.Cause.WRONG, "three dots");
        assertThat(judge(FILE, shorter + "...\n")).isInstanceOf(Reload.Taken.class);
        assertRefused(judge(shorter + "...\n", FILE), Reload.Cause.WRONG, "three dots");
    }

    @Test
    void aWrongFileIsExplained() {
        assertRefused(judge(FILE, FILE.replace("60s", "60")), Reload.Cause.WRONG, "semel.yaml:1: timeout");
        assertRefused(judge("", "routes: &loop [{match: *loop}]"), Reload.Cause.WRONG, "semel.yaml:1:");
    }

    @Test
    void whatWasLearntOfReadsIsKept() {
        Policy first = parse(FILE);
        LivePolicy live = new LivePolicy(first);

        live.replace(parse("routes: []"));

        assertThat(live.current()).isNotSameAs(first);
        assertThat(live.current().tools).isSameAs(first.tools);
        assertThat(live.current().reads).isSameAs(first.reads);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | notes     | {name: memos, match: POST notes.test/**}
            true  | notes     | {name: notes, match: POST notes.test/**, action: pass}
            true  | notes     | {name: notes, match: POST notes.test/**, action: observe}
            true  | notes     | {name: notes, match: POST notes.test/**, when: .query.a}
            true  | notes     | {name: notes, match: POST notes.test/a}
            true  | notes     | {match: POST notes.test/a}, {name: notes, match: POST notes.test/**}
            true  | notes     | {match: POST other.test/a}
            true  | unmatched | {name: notes, match: POST notes.test/**}, {match: POST other.test/a}
            true  | .*        | {name: notes, match: POST notes.test/**, action: pass}
            false | .*        | {name: memos, match: POST notes.test/**}
            false | notes     | {name: notes, match: POST notes.test/**, key: .body.id, approval: required}
            false | notes     | {name: no, match: POST notes.test/**, action: deny}
            false | notes     | {match: POST other.test/a}, {name: notes, match: POST notes.test/**}
            false | other     | {name: memos, match: POST notes.test/**}
            """)
    void noEditLetsAPausedWriteOut(boolean waits, String paused, String routes) {
        String file = "routes: [{name: drafts, match: POST notes.test/drafts, action: pass}, %s]\n...\n";
        Policy before = parse(file.formatted("{name: notes, match: POST notes.test/**}"));

        Reload reload = Reload.judge(
                before, "semel.yaml", file.formatted(routes), ReloadTest::parse, route -> route.matches(paused));

        if (waits) {
            assertRefused(reload, Reload.Cause.PAUSED, "could send the writes of");
        } else {
            assertThat(reload).isInstanceOf(Reload.Taken.class);
        }
    }

    private static void assertRefused(Reload reload, Reload.Cause cause, String why) {
        assertThat(reload).isInstanceOfSatisfying(Reload.Refused.class, refused -> {
            assertThat(refused.sentence()).contains(why).doesNotContainIgnoringCase("s3cret");
            assertThat(refused.cause()).isEqualTo(cause);
        });
    }

    private static Reload judge(String before, String after) {
        assertThat(after).isNotEqualTo(before);
        return Reload.judge(parse(before), "semel.yaml", after, ReloadTest::parse, route -> false);
    }

    private static Policy parse(String text) {
        return Policy.parse("semel.yaml", text, VARIABLES, Limits.DEFAULTS, "test");
    }
}

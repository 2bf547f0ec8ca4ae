package dev.semel.policy;

import static dev.semel.policy.Sample.orders;
import static dev.semel.policy.Sample.policy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.semel.http.Limits;
import dev.semel.operation.Proposal;
import dev.semel.operation.parts.RecordSettings;
import dev.semel.policy.yaml.ConfigurationError;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            timout: 5s                                  ¦ Did you mean timeout?
            Keep_Answer: 5s                             ¦ Did you mean keep-answer?
            timeout: 5                                  ¦ with its unit
            timeout: 0s                                 ¦ longer than 0s
            timeout: forever                            ¦ with its unit
            name: other                                 ¦ already set on line 2
            action: allow                               ¦ protect, pass, deny
            approval:                                   ¦ must be required
            approval: {approvers: 3}                    ¦ from 1 to 2
            approval: {value: .body.total}              ¦ Give both
            approval: {value: .body.n, above: '1,000'}  ¦ plain number
            key:                                        ¦ has no value
            key: []                                     ¦ empty list
            key: request_id                             ¦ A field starts with a dot
            key: .request_id                            ¦ write .body.request_id
            key: .headers.x-request                     ¦ hyphen
            key: .headers["X-Id"]                       ¦ lower case
            key: .body.id | ascii_downcas               ¦ Did you mean ascii_downcase?
            key: .body.[                                ¦ not valid jq
            key: env.HOME                               ¦ uses env
            key: ${UNSET}                               ¦ UNSET is not set
            stamp: .body.ref = $referense               ¦ Did you mean $reference?
            summary: '"Order \\(total)"'                ¦ uses total
            summary: "Order \\(.body.id)"               ¦ single quotes
            ignore: .note                               ¦ as in .body.note
            errors: {status: 200}                       ¦ single quotes
            retry: 3                                    ¦ must be a mapping
            retry: {attempts: 0}                        ¦ from 1 to
            outcomes: [{when: .body.ok, state: denied}] ¦ completed, failed, ready, unknown
            provider-key: {header: Idempotency-Key}     ¦ needs valid-for
            provider-key: {field: .path, valid-for: 1h} ¦ plain path
            lookup: {url: /orders, found: .body}        ¦ is an expression
            provider-key: {header: K, valid-for: 1h, length: 8} ¦ at least 20
            lookup: {url: .path, found: .body, status: 404} ¦ 200, 201
            lookup: {url: .path, each: .body, found: .body, absent: .body, absent-after: 1s} ¦ prove no absence
            lookup: {url: .path}                        ¦ needs found
            lookup: {url: .path, found: .body, absent: .body} ¦ absent-after
            lookup: {url: .path, found: .body, method: DELETE} ¦ get, post
            provider-key: {header: K, valid-for: 2m}    ¦ allows no resend
            provider-key: {header: K, valid-for: 6m, locks: false} ¦ twice the timeout plus two minutes
            stamp: .body.ref = "$reference"             ¦ write \\($reference)
            lookup: {url: '"/o?ref=$reference"', found: .body} ¦ as plain text
            lookup: {url: .path, found: '.body[$reference]', absent: 'true', absent-after: 1s} ¦ Add a stamp
            preset: stripes                             ¦ stripe
            """)
    void aWrongSettingGivesFileLineAndRemedy(String setting, String remedy) {
        assertThatThrownBy(() -> orders(setting))
                .isInstanceOf(ConfigurationError.class)
                .hasMessageStartingWith("semel.yaml:4: ")
                .hasMessageContaining(remedy);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '¦', quoteCharacter = '`', textBlock = """
            route: []                                        ¦ Did you mean routes?
            routes: [{name: a}]                              ¦ needs match
            routes: [{match: 'https://crm.test'}]            ¦ Leave out
            routes: [{match: POST /orders}]                  ¦ For any host
            routes: [{match: POST}]                          ¦ where its host should be
            routes: [{match: PSOT crm.test}]                 ¦ Did you mean POST?
            routes: [{match: 'crm.test:99999'}]              ¦ 65535
            routes: [{match: 'crm.test/a?b=1'}]              ¦ when
            routes: [{match: 'crm.test/a/:id'}]              ¦ {id}
            routes: [{match: 'crm.test/{a'}]                 ¦ malformed capture
            routes: [{match: *.crm.test}]                    ¦ single quotes
            routes: [{match: a, action: pass, approval: required}] ¦ approval would never apply
            routes: [{match: a, action: pass, deliver: true}]      ¦ deliver would never apply
            routes: [{match: a, action: deny, deliver: {tries: 3}}] ¦ action is deny
            routes: [{match: a, action: deny, precondition: {url: .path, holds: .body.ok}}] ¦ action is deny
            routes: [{preset: stripe, action: pass, deliver: true}] ¦ action is pass
            routes: [{match: a, name: x}, {match: b, name: x}]     ¦ is taken
            operators: [{name: a, token: HUSH, can: view, routes: x}] ¦ no route has that name
            operators: [{name: a, token: HUSH, can: view, routes: []}] ¦ empty list
            operators: [{name: admin, token: HUSH, can: view}]     ¦ is taken
            operators: [{name: a, token:HUSH, can: view}]          ¦ has no setting
            operators: [{name: a, token: HUSH, can: view}, {name: b, token: HUSH, can: view}] ¦ their own
            notify: {url: 'ftp://a/HUSH', secret: HUSH}            ¦ https://
            notify: {url: 'https://a/HUSH'}                        ¦ set format to slack or teams
            notify: {url: 'https://a/HUSH', format: slack}         ¦ for the link
            notify: {url: 'https://a/HUSH |', format: teams, console: 'https://c'} ¦ https://
            notify: {url: 'https://a', format: teams, console: 'https://c/#token=HUSH'} ¦ no ? or #
            notify: {url: 'https://a', secret: HUSH, events: [sent]} ¦ expiring, settled
            notify: {url: 'https://a', secret: whsec_HUSH!}        ¦ base64
            notify: {url: 'https://a', secret: "HUSH}              ¦ not valid YAML
            """)
    void aWrongFileGivesTheSameAndNoSecret(String line, String remedy) {
        assertThatThrownBy(() -> policy("# Routes\n" + line + "\n"))
                .isInstanceOf(ConfigurationError.class)
                .hasMessageStartingWith("semel.yaml:2: ")
                .hasMessageContaining(remedy)
                .hasMessageNotContaining("HUSH");
    }

    @Test
    void aDamagedFileIsReadOrGetsAComplaintWithALine() {
        var random = new Random(8);
        String whole = Presets.text("github").orElseThrow().replaceAll("(?m)^ *#.*\n", "");
        int refused = 0;
        for (int round = 0; round < 200; round++) {
            var damaged = new StringBuilder(whole);
            int at = random.nextInt(whole.length() - 9);
            damaged.replace(
                    at,
                    at + random.nextInt(9),
                    String.valueOf(" \t\n:-'\"{}[]*&!|#$\\%@\0<".charAt(random.nextInt(22))));
            try {
                policy(damaged.toString());
            } catch (ConfigurationError e) {
                assertThat(e.getMessage()).matches("(?s)semel\\.yaml:\\d+: .+");
                refused++;
            }
        }
        assertThat(refused).isBetween(50, 199);
    }

    @Test
    void keepRecordMustLieBetweenTheOtherLifetimesOnlyIfItIsGiven() {
        Function<String, RecordSettings> terms = defaults -> Sample.order("{}")
                .proposal(Policy.parse("semel.yaml", "defaults: " + defaults, Map.of(), Limits.DEFAULTS, "default"))
                .terms();

        assertThat(terms.apply("{keep-answer: 30d}").keepRecord()).isEqualTo(14 * 86_400_000L);
        assertThat(terms.apply("{keep-key: 2d}").keepRecord()).isEqualTo(14 * 86_400_000L);
        assertThat(terms.apply("{keep-record: forever}").keepRecord()).isEqualTo(RecordSettings.FOREVER);
        assertThatThrownBy(() -> terms.apply("{keep-record: 1h}")).hasMessageContaining("shorter than the keep-answer");
        assertThatThrownBy(() -> terms.apply("{keep-record: 91d}")).hasMessageContaining("longer than the keep-key");
    }

    @Test
    void aFileAsWindowsSavesItGivesTheSameRoutes(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("semel.yaml"),
                "\uFEFF---\r\ndefaults:\r\n\r\n  timeout: 1M 30S \r\n  keep-key: Forever\r\nroutes:\r\n");
        Proposal proposal = Sample.order("{}")
                .proposal(Policy.parse("semel.yaml", Policy.read(file), Map.of(), Limits.DEFAULTS, "default"));

        assertThat(List.of(proposal.timeout(), proposal.terms().keepKey()))
                .containsExactly(90_000L, RecordSettings.FOREVER);
        Files.writeString(file, "routes: []", StandardCharsets.UTF_16);
        assertThatThrownBy(() -> Policy.parse("semel.yaml", Policy.read(file), Map.of(), Limits.DEFAULTS, "default"))
                .hasMessageContaining("Save it as UTF-8");
    }

    @Test
    void spacingThatLooksRightIsNamed() {
        assertThatThrownBy(() -> policy("unmatched:\u00A0pass\nroutes: []"))
                .hasMessageContaining("no-break space on line 1");
        assertThatThrownBy(() -> policy("routes:\n\t- match: a"))
                .hasMessageContaining(":2: ")
                .hasMessageContaining("not tabs");
    }

    @Test
    void mergesAndJqsOwnDefinitionsAreUnderstood() {
        Policy policy = policy("""
                routes:
                  - &base
                    match: POST crm.test/other
                    summary: |
                      def twice(f; $n): f * $n;  # a comment with a word
                      .body as {n: $n} | {body, "a": twice($n; 2)} | "\\(.a | "(\\(.)") and $${x}"
                  - {<<: *base, match: POST crm.test/orders}
                """);

        assertThat(Sample.order("{\"n\":2}").proposal(policy).revision().summary())
                .isEqualTo("(4 and ${x}");
    }

    @Test
    void variablesStayTextAndABlankOneTurnsItsUserOff() {
        Policy policy = Policy.parse("semel.yaml", """
                operators:
                  - {name: a, token: '${A}', can: [View, approve], accounts: [7]}
                  - {name: b, token: '${B:-}', can: view}
                notify: {url: '${HOOK:-}', secret: '${SECRET:-}'}
                """, Map.of("A", "'},$1\\\n"), Limits.DEFAULTS, "default");

        assertThat(policy.operators())
                .containsExactly(new Operator(
                        "a", "'},$1\\", Set.of(Operator.Right.VIEW, Operator.Right.APPROVE), Set.of(), Set.of("7")));
        assertThat(policy.webhook()).isEmpty();
        assertThat(policy.referencedVariables()).containsExactlyInAnyOrder("A", "B", "HOOK", "SECRET");
    }

    @Test
    void aRouteThatSendsNothingItselfMayInheritDeliverOrSwitchItOff() {
        Policy policy = policy("""
                defaults: {deliver: true}
                routes:
                  - {match: a, action: pass}
                  - {match: b, action: pass, deliver: false}
                  - {match: c, action: deny, deliver: none, approval: required}
                """);

        assertThat(policy.routes()).hasSize(3);
    }
}

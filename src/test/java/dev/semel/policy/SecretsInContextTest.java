package dev.semel.policy;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.operation.Outcome;
import dev.semel.request.secrets.AnswerExcerpt;
import dev.semel.request.secrets.ResponseSecrets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which answers hold a secret in the light of their request. */
class SecretsInContextTest {
    private static final Policy PLAIN = Sample.policy("");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | api-keys          | {}                                 | {"key":"Zq1xW9v7Kp3LmN8rT5yB2c"}
            true  | key/generate      | {}                                 | {"a":{"plaintext":"Zq1xW9v7Kp3LmN8rT5yB2c"}}
            true  | users/a/tokens    | {}                                 | {"sha1":"Zq1xW9v7Kp3LmN8rT5yB2c"}
            true  | things            | {}                                 | {"raw_key":"a"}
            true  | things            | {}                                 | {"keyString":"a"}
            true  | things            | {}                                 | {"sessionId":"Zq1xW9v7Kp3LmN8rT5yB2c"}
            false | rest/api/2/issue  | {}                                 | {"key":"INFRASTRUCTURE-12345"}
            false | b/keys/report.txt | {}                                 | {"Key":"b/keys/report.txt"}
            false | api-keys          | {}                                 | {"id":"Zq1xW9v7Kp3LmN8rT5yB2c"}
            true  | secrets           | {"name":"db","value":"p@ss/w0rd"}  | {"name":"db","value":"p@ss\\/w0rd"}
            true  | things?key=abcdef | {}                                 | {"used":"abcdef"}
            true  | things            | {"a":["redis://u:hunter222@db"]}   | {"message":"Now hunter222"}
            false | things            | {"a":"redis://u:hunter222@database1"} | {"host":"database1"}
            false | things            | {"user":"somebody","pin":"1234"}   | {"user":"somebody","id":12345}
            """)
    void answers(boolean secret, String target, String request, String answer) {
        var applied = (Outcome.Applied)
                Sample.of("POST crm.test/" + target).json(request).outcome(PLAIN, Sample.answer(200, answer));

        assertThat(ResponseSecrets.areIn(applied.answer(), 1 << 20)).isEqualTo(secret);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true  | Authorization  | Bearer open-sesame                 | open-sesame
            true  | Authorization  | Token token="open-sesame"          | open-sesame
            true  | Authorization  | Basic c29tZWJvZHk6b3Blbi1zZXNhbWU= | open-sesame
            false | Authorization  | Basic c29tZWJvZHk6b3Blbi1zZXNhbWU= | somebody
            true  | Authorization  | Basic b3Blbi1zZXNhbWU6             | open-sesame
            true  | Authorization  | Basic b3Blbi1zZXNhbWU6YXBpX3Rva2Vu | open-sesame
            true  | X-Api-Key      | open-sesame                        | open-sesame
            true  | X-Door         | open-sesame                        | open-sesame
            true  | Cookie         | a=1; JSESSIONID=open-sesame        | open-sesame
            false | Cookie         | workspace=marketing                | marketing
            false | Stripe-Account | acct_12345678                      | acct_12345678
            false | X-Auth-Email   | ann@example.com                    | ann@example.com
            """)
    void aCredentialThatComesBackIsASecretButAUserOrTenantIsNot(
            boolean secret, String header, String value, String echo) {
        Policy policy = Sample.policy(header.equals("X-Door") ? "defaults: {credentials: '.headers[\"x-door\"]'}" : "");

        assertEchoIsSecret(secret, Sample.of("POST crm.test/things").with(header, value), policy, echo);
    }

    @Test
    void soIsOneInThePath() {
        Policy policy = Sample.policy("routes: [{match: 'POST crm.test/hooks/{door}', credentials: .captures.door}]");

        assertEchoIsSecret(true, Sample.of("POST crm.test/hooks/open-sesame"), policy, "open-sesame");
    }

    private static void assertEchoIsSecret(boolean secret, Sample request, Policy policy, String echo) {
        var applied = (Outcome.Applied)
                request.json("{}").outcome(policy, Sample.answer(201, "{\"made_by\":\"" + echo + "\"}"));

        assertThat(ResponseSecrets.areIn(applied.answer(), 1 << 20)).isEqualTo(secret);
        assertThat(AnswerExcerpt.ofStored(applied.answer(), "/things", null)
                        .get("text")
                        .asText())
                .contains(secret ? "[redacted]" : echo);
    }

    @ParameterizedTest
    @CsvSource({
        "false, http://ec2.amazonaws.com/doc/2016-11-15/, clientToken",
        "true, http://ec2.amazonaws.com/doc/2016-11-15/, keyMaterial",
        "true, urn:login, clientToken"
    })
    void theIdempotencyKeyThatEc2RepeatsIsNoSecret(boolean secret, String namespace, String element) {
        String token = "3f2b8c1e-5d4a-4f6b-9c7d-0e1f2a3b4c5d";
        String answer = "<?xml version=\"1.0\"?>\n<Response xmlns=\"%s\"><item><%s>%s</%2$s></item></Response>"
                .formatted(namespace, element, token);
        var applied = (Outcome.Applied) Sample.of("POST ec2.eu-west-1.amazonaws.com/")
                .body(Sample.FORM, "Action=RunInstances&ClientToken=" + token)
                .outcome(PLAIN, Sample.answer(200, answer));

        assertThat(ResponseSecrets.areIn(applied.answer(), 1 << 20)).isEqualTo(secret);
    }
}

package dev.semel.policy;

import static dev.semel.policy.Sample.answer;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.http.Response;
import dev.semel.operation.Outcome;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Base64;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each protocol's answers prove on a route that says nothing. */
class JudgeTest {
    private static final Policy PLAIN = Sample.policy("");
    private static final Sample ORDER = Sample.order("{\"n\":1}");

    /** The evidence of a success, or else the state; {@code relayed} is an unknown whose answer the caller gets. */
    static String word(Outcome outcome) {
        if (outcome instanceof Outcome.Applied applied) {
            return applied.evidence().name().toLowerCase(Locale.ROOT);
        }
        if (outcome instanceof Outcome.Lost lost) {
            return lost.relayed() ? "relayed" : "unknown";
        }
        return outcome instanceof Outcome.Refused ? "failed" : "ready";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            answer   | 200 201 204 207 303
            accepted | 202
            redirect | 301 302
            failed   | 307 308 400 401 403 404 409 412 421 422
            ready    | 425 429
            relayed  | 408 424 444 460 499
            unknown  | 300 304 500 502 503 504 529
            """)
    void statuses(String proved, String statuses) {
        assertThat(statuses.split(" "))
                .allSatisfy(status -> assertThat(word(ORDER.outcome(PLAIN, answer(Integer.parseInt(status), ""))))
                        .as(status)
                        .isEqualTo(proved));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            /v2/orders?a=1                     | crm.test/v2/orders?a=1
            orders/                            | crm.test/v1/orders/
            ../v3/orders#top                   | crm.test/v3/orders
            ?b=2                               | crm.test/v1/orders?b=2
            '#top'                             | crm.test/v1/orders?a=1
            HTTPS://New.Test:443/orders?f={a}  | new.test/orders?f={a}
            //user@new.test                    | new.test/
            """)
    void aRedirectNamesItsResolvedLocation(String location, String url) {
        var applied = (Outcome.Applied)
                Sample.of("POST crm.test/v1/orders?a=1").outcome(PLAIN, answer(301, "", "Location", location));

        assertThat(applied.location())
                .isEqualTo(Sample.of("POST " + url)
                        .proposal(PLAIN)
                        .revision()
                        .hashes()
                        .url());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            answer   | /orders/7?from=login /authors/7 /sessions/7
            redirect | /users/sign_in /session/new /auth?next=/x /?return_to=/x /error /maintenance /orders?a=1&error=2
            """)
    void aSeeOtherProvesTheEffectUnlessItLeadsToALoginOrAnError(String proved, String locations) {
        assertThat(locations.split(" "))
                .allMatch(location -> word(ORDER.outcome(PLAIN, answer(303, "", "Location", location)))
                        .equals(proved));
    }

    @Test
    void aRouteCanSayThatItsRedirectIsASuccess() {
        Policy policy = Sample.orders("outcomes: [{when: .status == 302, state: completed}]");

        assertThat(word(ORDER.outcome(policy, answer(302, "", "Location", "/orders/7"))))
                .isEqualTo("answer");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relayed | {"error":{"type":"invalid_request_error","code":"idempotency_key_in_use"}}
            relayed | {"errorCode":"704","message":"request already processed or in progress"}
            relayed | {"title":"A request is outstanding for this key"}
            relayed | {"status":409,"error":"Conflict"}
            relayed | ''
            failed  | {"error":"That email is already in use"}
            failed  | {"message":"duplicate key value violates unique constraint"}
            failed  | <h1>The seat is taken</h1>
            """)
    void aConflictUnderAKey(String proved, String body) {
        Response conflict = answer(409, body);
        Policy providerKey = Sample.orders("provider-key: {header: X-Once, valid-for: 1h}");

        assertThat(word(ORDER.outcome(providerKey, conflict))).isEqualTo(proved);
        assertThat(word(ORDER.with("Idempotency-Key", "k").outcome(PLAIN, conflict)))
                .isEqualTo(proved);
        assertThat(word(ORDER.with("X-Idempotency-Key", "k").outcome(PLAIN, conflict)))
                .isEqualTo(proved);
        assertThat(word(Sample.order("{\"idempotency_key\":\"k\"}").outcome(PLAIN, conflict)))
                .isEqualTo(proved);
        assertThat(word(ORDER.with("Semel-Intent", "k").outcome(PLAIN, conflict)))
                .as("the target never sees an intent")
                .isEqualTo("failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            answer   | 200 | {"data":{"pay":{"id":1}}}
            answer   | 200 | {"data":{"pay":{"id":1,"by":null}},"errors":[{"extensions":{"code":"FORBIDDEN"}}]}
            accepted | 200 | {"data":{"pay":null},"errors":[{"type":"NOT_FOUND","path":["pay"]}]}
            relayed  | 400 | {"data":{"pay":{"id":1}},"errors":[{"message":"x"}]}
            failed   | 400 | {"errors":[{"extensions":{"code":"GRAPHQL_VALIDATION_FAILED"}}]}
            failed   | 200 | {"errors":[{"message":"PersistedQueryNotFound"}]}
            failed   | 200 | {"errors":[{"message":"Cannot query field \\"x\\" on type \\"Mutation\\"."}]}
            failed   | 200 | {"errors":[{"path":["mutation","pay","x"],"extensions":{"code":"undefinedField"}}]}
            failed   | 200 | {"errors":[{"extensions":{"path":"$","code":"constraint-violation"}}]}
            failed   | 500 | {"errors":[{"extensions":{"code":"UNAUTHENTICATED"}}]}
            failed   | 401 | {"errors":[{"message":"Bad token"}]}
            failed   | 401 | {"errors":"[API] Invalid API key or access token"}
            failed   | 200 | {"data":null,"errors":[{"path":["pay"],"extensions":{"type":"invalid input"}}]}
            ready    | 200 | {"errors":[{"type":"RATE_LIMITED","message":"API rate limit exceeded"}]}
            ready    | 200 | {"data":null,"errors":[{"type":"RATE_LIMIT"}]}
            ready    | 200 | {"errors":[{"message":"Throttled","extensions":{"code":"THROTTLED"}}]}
            ready    | 400 | {"errors":[{"extensions":{"code":"RATELIMITED"}}]}
            relayed  | 200 | {"data":null,"errors":[{"path":["pay","by"],"extensions":{"code":"FORBIDDEN"}}]}
            relayed  | 200 | {"data":null,"errors":[{"path":["pay","n"],"message":"Int cannot represent x"}]}
            relayed  | 200 | {"errors":[{"message":"Something went wrong while executing your query."}]}
            relayed  | 400 | {"errors":[{"extensions":{"code":"INTERNAL_SERVER_ERROR"}}]}
            relayed  | 500 | {"errors":[{"extensions":{"code":"THROTTLED"}},{"message":"x"}]}
            relayed  | 200 | {"data":{"pay":{"userErrors":[{"code":"IDEMPOTENCY_CONCURRENT_REQUEST"}]}}}
            answer   | 200 | [{"data":{"pay":1}},{"errors":[{"extensions":{"code":"THROTTLED"}}]}]
            ready    | 200 | [{"errors":[{"extensions":{"code":"THROTTLED"}}]}]
            unknown  | 502 | <h1>Bad gateway</h1>
            relayed  | 403 | {"errors":[{"message":"boom"}]}
            relayed  | 429 | {"errors":[{"message":"boom"}]}
            ready    | 429 | {"errors":[{"message":"Too many requests"}]}
            ready    | 429 | {"message":"boom"}
            failed   | 403 | {"errors":["boom"]}
            failed   | 403 | <h1>No</h1>
            accepted | 200 | <h1>Maintenance</h1>
            accepted | 200 | ~~
            accepted | 200 | --- Content-Type: application/json {"errors":[{"message":"boom"}]} -----
            """)
    void graphQl(String proved, int status, String body) {
        assertThat(word(mutation("mutation { pay { id } }").outcome(PLAIN, answer(status, body))))
                .isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            failed  | mutation Pay($a: In = {b: 1}) @x { paid: pay(a: $a, t: "} b {") @skip(if: false) { id ...F } } fragment F on P { a b }
            relayed | mutation { order { id } pay { id } }
            relayed | mutation { ...Both } fragment Both on Mutation { order pay }
            """)
    void aResolversRefusalCountsOnlyIfNoOtherMutationCanHaveRun(String proved, String document) {
        Response refused = answer(
                200, "{\"data\":null,\"errors\":[{\"path\":[\"pay\"],\"extensions\":{\"code\":\"FORBIDDEN\"}}]}");

        assertThat(word(mutation(document).outcome(PLAIN, refused))).isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relayed | pay refund | "data":null, | FORBIDDEN
            relayed | pay refund | "data":null, | RATE_LIMITED
            relayed | pay refund | "data":null, | GRAPHQL_VALIDATION_FAILED
            failed  | pay refund | "data":null, | PERSISTED_QUERY_NOT_FOUND
            failed  | pay refund | ''           | FORBIDDEN
            failed  | pay        | "data":null, | FORBIDDEN
            ready   | pay        | "data":null, | RATE_LIMITED
            """)
    void nullDataSaysThatExecutionBeganEvenWithoutAPath(String proved, String fields, String data, String code) {
        String body = "{" + data + "\"errors\":[{\"extensions\":{\"code\":\"" + code + "\"}}]}";
        String document = "mutation{" + fields + "}";
        Sample bare = Sample.of("POST crm.test/graphql").body("application/graphql", document);

        assertThat(word(mutation(document).outcome(PLAIN, answer(200, body)))).isEqualTo(proved);
        assertThat(word(bare.outcome(PLAIN, answer(200, body)))).isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relayed | {"errors":[{"message":"boom"}]}
            answer  | {"data":{"pay":1}}
            """)
    void graphQlInEvents(String proved, String result) {
        String events = "event: next\ndata: " + result + "\n\nevent: complete\ndata:\n\n";

        assertThat(word(mutation("mutation{pay}")
                        .outcome(PLAIN, answer(200, events, "Content-Type", "text/event-stream"))))
                .isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            accepted | /graphql | {"query":"mutation{pay}"}
            accepted | /mcp     | {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"pay"}}
            accepted | /rpc     | {"jsonrpc":"2.0","id":1,"method":"pay"}
            answer   | /orders  | {}
            """)
    void anAnswerTooLargeToReadMayBeAnError(String proved, String path, String request) {
        var write = Sample.of("POST crm.test" + path).json(request).write(PLAIN);

        assertThat(word(write.judge(answer(200, ""), false, Sample.operation(write), 0)))
                .isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ready   | crm.test/api/chat.postMessage | {"ok":false,"error":"ratelimited"}
            failed  | slack.com/api/pins.add        | {"ok":false,"error":"channel_not_found"}
            relayed | slack.com/api/pins.add        | {"ok":false,"error":"fatal_error"}
            answer  | slack.com/api/pins.add        | {"ok":true}
            relayed | crm.test/bot1:a/sendMessage   | {"ok":false,"description":"No"}
            answer  | crm.test/checks               | {"ok":false,"error":"too_slow"}
            """)
    void aVendorsOkFlag(String proved, String url, String body) {
        assertThat(word(Sample.of("POST " + url).json("{}").outcome(PLAIN, answer(200, body))))
                .isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relayed | {"id":1,"result":null,"error":{"code":-6,"message":"no funds"}}
            relayed | {"id":1,"result":null,"error":"no funds"}
            failed  | {"id":1,"result":null,"error":{"code":-32601}}
            answer  | {"id":1,"result":"tx","error":null}
            """)
    void theFirstJsonRpc(String proved, String body) {
        String call = "\"method\":\"send\",\"id\":1,\"params\":[]}";

        assertThat(word(Sample.order("{" + call).outcome(PLAIN, answer(200, body))))
                .isEqualTo(proved);
        assertThat(word(Sample.order("{\"jsonrpc\":\"1.0\"," + call).outcome(PLAIN, answer(200, body))))
                .isEqualTo(proved);
    }

    @Test
    void aMutationThatCannotBeParsedIsGraphQlOnAnyPath() {
        Response refused = answer(200, "{\"errors\":[{\"message\":\"Syntax Error: Expected Name, found <EOF>.\"}]}");

        assertThat(word(Sample.order("{\"query\":\"mutation { pay {\"}").outcome(PLAIN, refused)))
                .isEqualTo("failed");
    }

    @Test
    void errorsInAnotherApisAnswerAreNotGraphQls() {
        assertThat(word(ORDER.outcome(PLAIN, answer(422, "{\"errors\":[{\"message\":\"No such customer\"}]}"))))
                .isEqualTo("failed");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            relayed | 500 | <s:Envelope><s:Body><s:Fault><faultcode>s:Client</faultcode></s:Fault></s:Body></s:Envelope>
            relayed | 200 | <Envelope><Body> <Fault><Code><Value>Receiver</Value></Code></Fault></Body></Envelope>
            failed  | 500 | <s:Envelope><s:Body><s:Fault><faultcode>sf:INVALID_SESSION_ID</faultcode>
            answer  | 200 | <s:Envelope><s:Body><Report><Fault>worn brakes</Fault></Report></s:Body></s:Envelope>
            unknown | 500 | <Error><Code>InternalError</Code></Error>
            relayed | 200 | <methodResponse><fault><name>faultCode</name><value><int>1</int></value>
            failed  | 200 | <methodResponse><fault><name>faultCode</name><value><int>-32601</int></value>
            answer  | 200 | <methodResponse><params><param><value><int>7</int></value></param></params>
            """)
    void xml(String proved, int status, String body) {
        assertThat(word(ORDER.outcome(PLAIN, answer(status, body, "Content-Type", "text/xml; charset=utf-8"))))
                .isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ready   | 503 | <Error><Code>SlowDown</Code></Error>
            ready   | 400 | {"__type":"com.amazonaws.dynamodb.v20120810#ProvisionedThroughputExceededException"}
            relayed | 400 | {"__type":"com.amazonaws.dynamodb.v20120810#TransactionInProgressException"}
            failed  | 400 | {"__type":"ValidationException"}
            unknown | 503 | <Error><Code>ServiceUnavailable</Code></Error>
            """)
    void aws(String proved, int status, String body) {
        Sample signed = ORDER.with("Authorization", "AWS4-HMAC-SHA256 Credential=AKID/20260101/r/s/aws4_request");

        assertThat(word(signed.outcome(PLAIN, answer(status, body)))).isEqualTo(proved);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            answer  | grpc-web+proto | true  | grpc-status: 0
            answer  | grpc-web-text  | true  | grpc-status:0
            failed  | grpc-web-text  | false | grpc-status:16
            failed  | grpc-web+proto | false | grpc-status: 3
            relayed | grpc-web+proto | true  | grpc-status: 3
            ready   | grpc-web+proto | false | grpc-status: 8
            relayed | grpc-web+proto | false | grpc-status: 14
            relayed | grpc-web+proto | true  |
            answer  | connect+json   | true  | {}
            failed  | connect+proto  | false | {"error":{"code":"permission_denied"}}
            relayed | connect+proto  | false | {"error":{"code":"resource_exhausted","message":"message is larger"}}
            """)
    void grpc(String proved, String type, boolean message, String end) throws IOException {
        var body = new ByteArrayOutputStream();
        if (message) {
            body.write(frame(type, 0, new byte[] {8, 1}));
        }
        if (end != null && type.startsWith("connect")) {
            body.write(frame(type, 0x03, ORDER.json(end).gzipped().call().body()));
        } else if (end != null) {
            body.write(frame(type, 0x80, (end + "\r\n").getBytes(StandardCharsets.US_ASCII)));
        }
        Response answer = answer(200, "", "Content-Type", "application/" + type).withBody(body.toByteArray());

        assertThat(word(ORDER.outcome(PLAIN, answer))).isEqualTo(proved);
    }

    @Test
    void aGrpcStatusMayBeInTheHead() {
        assertThat(word(ORDER.outcome(
                        PLAIN, answer(200, "", "Content-Type", "application/grpc-web", "grpc-status", "7"))))
                .isEqualTo("failed");
    }

    private static byte[] frame(String type, int flags, byte[] content) {
        byte[] frame = ByteBuffer.allocate(5 + content.length)
                .put((byte) flags)
                .putInt(content.length)
                .put(content)
                .array();
        return type.endsWith("text") ? Base64.getEncoder().encode(frame) : frame;
    }

    private static Sample mutation(String document) {
        return Sample.of("POST crm.test/graphql")
                .json(JsonNodeFactory.instance
                        .objectNode()
                        .put("query", document)
                        .toString());
    }
}

package dev.semel.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In each case a tilde stands for OTEL_EXPORTER_OTLP_. */
class OtelVariablesTest {
    private static final String ENDPOINT = "~ENDPOINT=http://collector:4318 ";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "~ENDPOINT=",
                "OTEL_SDK_DISABLED=TRUE",
                "OTEL_TRACES_EXPORTER=none",
                "OTEL_TRACES_EXPORTER=console"
            })
    void tracingIsOffWithoutAWord(String variables) {
        OtelVariables read = read(ENDPOINT + variables + " ~HEADERS=broken");

        assertThat(read.tracingIsOn()).isFalse();
        assertThat(read.warnings()).isEmpty();
        assertThat(read.properties()).containsEntry("otel.sdk.disabled", "true");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ~ENDPOINT=collector:4318                 | ENDPOINT must be an http or https URL
            ~ENDPOINT=http://me:hunter2@collector    | ENDPOINT must be an http or https URL
            ~ENDPOINT=http://collector?key=hunter2   | ENDPOINT must be an http or https URL
            ~ENDPOINT=http://collector:99999         | ENDPOINT must be an http or https URL
            ~TRACES_ENDPOINT=http://collector/hunter2 | TRACES_ENDPOINT must end in /v1/traces
            ~PROTOCOL=thrift                         | PROTOCOL must be http/protobuf or grpc
            ~HEADERS=key=hunter2%0D%0AHost:x         | HEADERS holds a name or value that no header may have
            ~CERTIFICATE=missing.pem                 | CERTIFICATE names, cannot be read
            """)
    void whatCannotBeUsedTurnsItOffWithOneWarning(String variables, String warning) {
        OtelVariables read = read(ENDPOINT + variables);

        assertThat(read.tracingIsOn()).isFalse();
        assertThat(read.warnings()).singleElement().asString().contains(warning).doesNotContain("hunter2");
        assertThat(read.properties().keySet()).noneMatch(name -> name.startsWith("quarkus."));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            OTEL_TRACES_EXPORTER=console,otlp                      | traces.protocol  | http/protobuf   | 0
            ~PROTOCOL=http/json                                    | traces.protocol  | http/protobuf   | 0
            ~PROTOCOL=http/json ~TRACES_PROTOCOL=grpc              | traces.protocol  | grpc            | 0
            ~TRACES_ENDPOINT=http://own/otlp/v1/traces             | traces.endpoint  | http://own/otlp | 0
            ~PROTOCOL=grpc ~ENDPOINT=own:4317                      | traces.endpoint  | https://own:4317 | 0
            ~PROTOCOL=grpc ~ENDPOINT=own:4317 ~INSECURE=true       | traces.endpoint  | http://own:4317 | 0
            ~HEADERS=hunter2,a=b%20c                               | headers[0]       | a=b c           | 1
            OTEL_TRACES_SAMPLER=TraceIdRatio                       | traces.sampler   | traceidratio    | 0
            OTEL_TRACES_SAMPLER=xray                               | traces.sampler   | parentbased_always_on | 1
            OTEL_TRACES_SAMPLER=traceidratio OTEL_TRACES_SAMPLER_ARG=.25 | sampler.arg | .25            | 0
            OTEL_TRACES_SAMPLER=traceidratio OTEL_TRACES_SAMPLER_ARG=25  | sampler.arg | ''             | 1
            OTEL_RESOURCE_ATTRIBUTES=service.name=gate             | quarkus.otel.service.name | gate   | 0
            """)
    void aVariableMeansWhatTheSpecificationSays(String variables, String property, String value, int warnings) {
        OtelVariables read = read(ENDPOINT + variables);

        assertThat(read.properties().entrySet())
                .filteredOn(each ->
                        each.getKey().endsWith(property) && !each.getKey().startsWith("otel.exporter"))
                .extracting(Map.Entry::getValue)
                .containsExactly(value);
        assertThat(read.warnings()).hasSize(warnings).noneMatch(warning -> warning.contains("hunter2"));
    }

    private static OtelVariables read(String variables) {
        Map<String, String> environment = new HashMap<>();
        for (String variable : variables.replace("~", "OTEL_EXPORTER_OTLP_").split(" ")) {
            String[] parts = variable.split("=", 2);
            environment.put(parts[0], parts[1]);
        }
        return new OtelVariables(environment, false);
    }
}

package dev.semel.cli.options;

import static org.assertj.core.api.Assertions.assertThat;

import dev.semel.cli.Main;
import dev.semel.runtime.Resources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class UnknownVariablesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            SEMEL_LEDGR_KEY,   SEMEL_LEDGER_KEY
            semel_mode,        SEMEL_MODE
            SEMEL_Redis,       SEMEL_REDIS
            SEMEL_ADMN_PORT,   SEMEL_ADMIN_PORT
            SEMEL_CONFIG_FILE, SEMEL_CONFIG
            """)
    void aMistypedNameIsToldWithoutItsValue(String typed, String meant) {
        assertThat(UnknownVariables.warnings(Map.of(typed, "hunter2"), Set.of()))
                .singleElement()
                .asString()
                .contains("the variable " + typed + ":", "Did you mean " + meant + "?")
                .doesNotContain("hunter2");
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            SEMEL_LEDGER_KEY_FILE,            /run/key
            SEMEL_ADMIN_URL,                  http://127.0.0.1:7412
            SEMEL_PROXY,                      http://127.0.0.1:7411
            SEMEL_CRM_TOKEN,                  used by a route
            SEMEL_EMPTY,                      ''
            SEMELE,                           another program's
            SEMEL_SERVICE_HOST,               10.0.0.1
            SEMEL_REDIS_SERVICE_HOST,         10.0.0.1
            SEMEL_REDIS_SERVICE_PORT,         6379
            SEMEL_CONSOLE_SERVICE_PORT_ADMIN, 7412
            SEMEL_REDIS_PORT,                 tcp://10.0.0.1:6379
            SEMEL_REDIS_PORT_6379_TCP,        tcp://10.0.0.1:6379
            SEMEL_REDIS_PORT_6379_TCP_ADDR,   10.0.0.1
            SEMEL_DNS_PORT_53_UDP_PROTO,      udp
            """)
    void aVariableWithAPurposeIsLeftAlone(String name, String value) {
        assertThat(UnknownVariables.warnings(Map.of(name, value), Set.of("SEMEL_CRM_TOKEN")))
                .isEmpty();
    }

    @Test
    void semelsListHasTheFlagsOfEveryCommand() {
        assertThat(Resources.lines("variables.txt"))
                .containsExactlyInAnyOrderElementsOf(variablesOf(Main.commands().keySet()));
    }

    @Test
    void theChartsListHasTheFlagsOfServeAndTheirForms() throws IOException {
        Map<String, String> forms =
                Flags.parser(Main.commands().get("serve").get(), Map.of()).getCommandSpec().options().stream()
                        .collect(Collectors.toMap(
                                option -> Variables.nameOf(option.longestName()), option -> formOf(option.type())));

        assertThat(Files.readAllLines(Path.of("deploy/settings/variables.txt")))
                .filteredOn(line -> !line.startsWith("#"))
                .containsExactlyInAnyOrderElementsOf(variablesOf(Set.of("serve")).stream()
                        .map(name -> (name + " " + forms.getOrDefault(name, "")).strip())
                        .toList());
    }

    private static String formOf(Class<?> type) {
        if (type.isEnum()) {
            return Stream.of(type.getEnumConstants())
                    .map(choice -> choice.toString().toLowerCase(Locale.ROOT))
                    .collect(Collectors.joining(" or "));
        }
        return Map.<Class<?>, String>of(
                        Duration.class, "a duration such as 25s",
                        Quantities.Size.class, "a size such as 16MiB",
                        int.class, "a whole number",
                        boolean.class, "true or false")
                .getOrDefault(type, "");
    }

    private static List<String> variablesOf(Set<String> commands) {
        return commands.stream()
                .flatMap(name -> flagsOf(Flags.parser(Main.commands().get(name).get(), Map.of())))
                .map(Variables::nameOf)
                .flatMap(name -> Variables.SECRETS.contains(name) ? Stream.of(name, name + "_FILE") : Stream.of(name))
                .distinct()
                .toList();
    }

    private static Stream<String> flagsOf(CommandLine parser) {
        return Stream.concat(
                parser.getCommandSpec().options().stream()
                        .filter(option -> !option.usageHelp())
                        .map(option -> option.longestName())
                        .filter(flag -> flag.startsWith("--")),
                parser.getSubcommands().values().stream().flatMap(UnknownVariablesTest::flagsOf));
    }
}

package dev.semel.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.AsciiString;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FieldNamesTest {
    @Test
    void namesThatCompeteForAPlaceKeepTheirOwnSpelling() {
        List<String> names = List.of("X-Api-Key", "X-App-Key", "X-api-key", "X-Api-Key", "", "X".repeat(41));

        List<AsciiString> read = names.stream().map(FieldNamesTest::read).toList();

        assertThat(read).map(AsciiString::toString).isEqualTo(names);
    }

    @Test
    void aNameThatComesAgainIsShared() {
        List<AsciiString> read =
                Stream.of("Accept", "Accept").map(FieldNamesTest::read).toList();

        assertThat((CharSequence) read.get(1)).isSameAs(read.get(0));
    }

    /** Overwrites the line afterwards, as the decoder does with the next one. */
    private static AsciiString read(String name) {
        byte[] line = (" " + name + ": value").getBytes(StandardCharsets.US_ASCII);
        AsciiString read = FieldNames.of(line, 1, name.length());
        Arrays.fill(line, (byte) '?');
        return read;
    }
}

package dev.semel.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

class WordsTest {
    @Test
    void wordsThatCompeteForAPlaceKeepTheirOwnSpelling() {
        List<String> names = List.of("X-Api-Key", "X-App-Key", "X-api-key", "X-Api-Key", "X".repeat(41));

        assertThat(names).map(WordsTest::read).isEqualTo(names);
    }

    @Test
    void aWordThatComesAgainIsShared() {
        assertThat(read("Accept")).isSameAs(read("Accept"));
    }

    /** Overwrites the line afterwards, which a kept word must not notice. */
    private static String read(String name) {
        byte[] line = (" " + name + ": value").getBytes(StandardCharsets.US_ASCII);
        String read = Words.of(line, 1, 1 + name.length());
        Arrays.fill(line, (byte) '?');
        return read;
    }
}

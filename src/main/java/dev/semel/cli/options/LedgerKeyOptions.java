package dev.semel.cli.options;

import dev.semel.certificates.HomeFiles;
import dev.semel.http.Limits;
import dev.semel.ledger.LedgerKey;
import dev.semel.ledger.SecretHandling;
import dev.semel.request.secrets.ResponseSecrets;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The keys that encrypt the ledger. */
@RegisterForReflection
final class LedgerKeyOptions {
    private static final String MAKE_ONE = "make one with: openssl rand -base64 32";

    /** How far an answer is decompressed to be searched, unless larger ones may be stored as they are. */
    private static final int SEARCHED_BYTES = 4 << 20;

    @Option(
            names = "--ledger-key",
            paramLabel = "KEY",
            description = "Encrypts parameters, summaries and answers: 32 random bytes, as base64 or hex"
                    + " (for the embedded ledger, generated into the home).")
    private @Nullable String key;

    @Option(
            names = "--ledger-old-keys",
            paramLabel = "KEYS",
            description = "Earlier ledger keys, with commas, which only decrypt.")
    private @Nullable String oldKeys;

    /** Refuses keys that cannot be used. */
    void check(boolean embedded) {
        if (given() == null && !old().isEmpty() && !embedded) {
            throw new CommandFailure(
                    "--ledger-old-keys needs a --ledger-key, or what they decrypt would be stored in clear.");
        }
        old();
    }

    /** Makes the home's key, if the embedded ledger is to use it and nobody has yet. */
    void prepare(Path home) {
        try {
            if (key == null) {
                HomeFiles.secret(fileIn(home), () -> LedgerKey.generate() + "\n");
            }
        } catch (IOException e) {
            throw new CommandFailure(
                    "The ledger key " + fileIn(home) + " cannot be made or read; check the rights to it.");
        }
    }

    /** {@code home} is null for Redis, which other machines must be able to read. */
    SecretHandling secrecy(@Nullable Path home, Limits limits) {
        LedgerKey current = given();
        List<LedgerKey> others = old();
        if (home != null && Files.exists(fileIn(home))) {
            LedgerKey own = parse(
                    Variables.secret(fileIn(home), "holds the ledger key"),
                    "The key in " + fileIn(home),
                    "restore the file, or remove it and lose what it encrypted");
            others.add(own);
            current = current == null ? own : current;
        }
        int searched = Math.max(SEARCHED_BYTES, limits.storedAnswer());
        return new SecretHandling(
                current,
                List.copyOf(others),
                answer -> ResponseSecrets.areIn(answer, searched),
                (id, answer) -> ResponseSecrets.include(id, answer, searched));
    }

    private static Path fileIn(Path home) {
        return home.resolve("ledger-key");
    }

    private @Nullable LedgerKey given() {
        return key == null ? null : parse(key, "The --ledger-key", MAKE_ONE);
    }

    private List<LedgerKey> old() {
        List<LedgerKey> keys = new ArrayList<>();
        for (String text : (oldKeys == null ? "" : oldKeys).split("[\\s,\uFEFF]+", -1)) {
            if (!text.isEmpty()) {
                String subject = "Key " + (keys.size() + 1) + " of --ledger-old-keys";
                keys.add(parse(text, subject, "give each as it was given to --ledger-key"));
            }
        }
        return keys;
    }

    private static LedgerKey parse(String text, String subject, String remedy) {
        try {
            return LedgerKey.parse(text);
        } catch (IllegalArgumentException unusable) {
            throw new CommandFailure(subject + " " + unusable.getMessage() + "; " + remedy + ".");
        }
    }
}

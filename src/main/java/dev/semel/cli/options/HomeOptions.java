package dev.semel.cli.options;

import dev.semel.certificates.Authority;
import dev.semel.certificates.HomeFiles;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where Semel keeps its files. */
@RegisterForReflection
public final class HomeOptions {
    private static final int TOKEN_BYTES = 24;

    @Option(
            names = "--home",
            paramLabel = "FOLDER",
            description = "The private folder for the CA's key, the admin token and the embedded ledger"
                    + " (~/.local/state/semel).")
    private @Nullable Path home;

    @Option(
            names = "--trust-dir",
            paramLabel = "FOLDER",
            description = "Where the files that clients need to trust Semel are written (the home's folder trust).")
    private @Nullable Path trustDir;

    public Path home() {
        if (home != null) {
            return home.toAbsolutePath();
        }
        Path state = Path.of(System.getenv().getOrDefault("XDG_STATE_HOME", ""));
        if (!state.isAbsolute()) {
            state = Path.of(System.getenv().getOrDefault("HOME", System.getProperty("user.home")), ".local", "state");
        }
        return state.resolve("semel").toAbsolutePath();
    }

    public Path trustDir() {
        return trustDir != null ? trustDir.toAbsolutePath() : home().resolve("trust");
    }

    private Path tokenFile() {
        return home().resolve("admin-token");
    }

    public Path ledgerFile() {
        return home().resolve("ledger.db");
    }

    /** The admin token, which the first Semel to need it makes. */
    String openToken() {
        try {
            HomeFiles.secret(tokenFile(), HomeOptions::newToken);
        } catch (IOException e) {
            throw unwritable();
        }
        return token();
    }

    /** Whether {@code --home} or its variable chose the folder. */
    public boolean isNamed() {
        return home != null;
    }

    /** The admin token that a Semel on this home made. */
    public String token() {
        if (!Files.exists(tokenFile())) {
            throw new CommandFailure("There is no token in " + tokenFile()
                    + "; set SEMEL_ADMIN_TOKEN, or give the --home of the running Semel.");
        }
        return Variables.secret(tokenFile(), "holds the admin token");
    }

    private static String newToken() {
        byte[] random = new byte[TOKEN_BYTES];
        new SecureRandom().nextBytes(random);
        return HexFormat.of().formatHex(random) + "\n";
    }

    /** Opens the CA and fills the trust folder. One that was named serves an agent that cannot run {@code semel env}. */
    public Authority authority() {
        Authority authority = Authority.open(home(), trustDir());
        if (trustDir != null) {
            new ClientSetup(trustDir()).completeFor(this::bundle, "");
        }
        return authority;
    }

    /** The system's roots and the CA, as a Semel on this home published them. */
    public TrustedRoots bundle() {
        Path file = trustDir().resolve(Authority.BUNDLE_FILE);
        if (!Files.exists(file)) {
            throw new CommandFailure(
                    "There is no " + file + " yet; start `semel serve`, or give its --home or --trust-dir.");
        }
        return TrustedRoots.read(file, "--trust-dir");
    }

    /** Where {@code semel env} leaves what its variables name. */
    public Path clientFolder() {
        try {
            HomeFiles.createPrivateFolder(home());
        } catch (IOException e) {
            throw unwritable();
        }
        return home().resolve("env");
    }

    /** Makes the home, with what the embedded ledger needs in it. */
    void prepareForLedger() {
        try {
            HomeFiles.createPrivateFolder(home());
            SqliteLibrary.keepIn(home());
        } catch (IOException e) {
            throw unwritable();
        }
    }

    private CommandFailure unwritable() {
        return new CommandFailure("The home " + home() + " cannot be written; choose a writable folder with --home.");
    }
}

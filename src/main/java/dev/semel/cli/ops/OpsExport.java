package dev.semel.cli.ops;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.semel.cli.options.CommandFailure;
import io.quarkus.runtime.annotations.RegisterForReflection;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** {@code semel ops export}. It never replaces a file, which somebody may have filled in. */
@RegisterForReflection
@Command(name = "export", description = "Saves the references of unknowns as CSV, with a column for their result ids.")
final class OpsExport extends OpsCommand {
    @Parameters(paramLabel = "FILE", description = "A new file.")
    private Path file = Path.of("");

    @Mixin
    private OpsFilter.Selection selection = new OpsFilter.Selection();

    private long lines;

    @Override
    OpsClient.Reply ask(OpsClient api) {
        try {
            Writer writer = Files.newBufferedWriter(file, StandardOpenOption.CREATE_NEW);
            try (writer) {
                api.eachPage(
                        selection.all("references"),
                        page -> write(page.path("csv").asText(), writer));
            } catch (IOException | RuntimeException e) {
                // A part would pass for the whole.
                Files.delete(file);
                throw e;
            }
        } catch (IOException | UncheckedIOException e) {
            throw new CommandFailure(
                    file + (Files.exists(file) ? " exists already; name a new file." : " cannot be written."));
        }
        return OpsClient.Reply.of(JsonNodeFactory.instance
                .objectNode()
                .put("file", file.toString())
                .put("count", lines - 1));
    }

    private void write(String csv, Writer writer) {
        try {
            writer.write(csv);
            lines += csv.lines().count();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    void print(JsonNode saved, PrintWriter out) {
        out.println("References saved in " + OpsText.of(saved, "file") + ": " + saved.path("count") + ".");
    }
}

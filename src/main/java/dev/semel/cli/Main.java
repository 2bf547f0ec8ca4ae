package dev.semel.cli;

import dev.semel.cli.check.Check;
import dev.semel.cli.demo.Demo;
import dev.semel.cli.doctor.Doctor;
import dev.semel.cli.ops.Ops;
import dev.semel.cli.options.Flags;
import dev.semel.cli.run.Run;
import dev.semel.runtime.Resources;
import io.quarkus.runtime.ImageMode;
import io.quarkus.runtime.annotations.QuarkusMain;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.graalvm.nativeimage.VMRuntime;
import picocli.CommandLine;

/** Picks the command. Only those that serve start Quarkus. */
@QuarkusMain
public final class Main {
    private static final Set<String> OWN_FLAGS = Set.of("-h", "--help", "--version");

    private Main() {}

    public static void main(String... arguments) {
        if (ImageMode.current() == ImageMode.NATIVE_RUN) {
            // Built without ParseRuntimeOptions, the executable leaves this to us. Until then SIGPIPE is fatal.
            VMRuntime.initialize();
        }
        System.exit(execute(List.of(arguments)));
    }

    /** In the order of the help. Each is made on demand, because reading a command's flags takes start-up time. */
    public static Map<String, Supplier<Object>> commands() {
        Map<String, Supplier<Object>> commands = new LinkedHashMap<>();
        commands.put("serve", Serve::new);
        commands.put("demo", Demo::new);
        commands.put("run", Run::new);
        commands.put("env", Env::new);
        commands.put("check", Check::new);
        commands.put("suggest", Suggest::new);
        commands.put("doctor", Doctor::new);
        commands.put("ops", Ops::new);
        commands.put("preset", Preset::new);
        return commands;
    }

    private static int execute(List<String> arguments) {
        if (arguments.stream().anyMatch(Main::isGarbled)) {
            return Flags.refuse(
                    "An argument is not text in this locale and would be changed; use UTF-8, with LC_ALL=C.UTF-8.");
        }
        String first = arguments.isEmpty() ? "-" : arguments.get(0);
        boolean named = !first.startsWith("-") || OWN_FLAGS.contains(first);
        String name = named ? first : "serve";
        Supplier<Object> command = commands().get(name);
        if (command != null) {
            CommandLine parser = Flags.parser(command.get(), System.getenv());
            parser.setCommandName("semel " + name);
            return parser.execute(
                    arguments.subList(named ? 1 : 0, arguments.size()).toArray(String[]::new));
        }
        if (name.equals("--version")) {
            System.out.println(
                    "semel " + Resources.text("version").orElseThrow().strip());
        } else if (name.equals("help") || OWN_FLAGS.contains(name)) {
            printCommands();
        } else {
            return Flags.refuse("There is no command \"" + name + "\"; use one of "
                    + String.join(", ", commands().keySet()) + ".");
        }
        return 0;
    }

    /** Java replaces what it cannot decode or encode, and {@code semel run} would hand that to its command. */
    private static boolean isGarbled(String argument) {
        Charset system = Charset.forName(System.getProperty("sun.jnu.encoding"));
        return argument.indexOf('\uFFFD') >= 0 || !system.newEncoder().canEncode(argument);
    }

    private static void printCommands() {
        System.out.println(
                "Usage: semel [COMMAND] [FLAGS]\n\nSemel keeps an agent from making the same write twice.\n");
        commands().forEach((name, command) -> {
            String[] description = Flags.parser(command.get(), Map.of())
                    .getCommandSpec()
                    .usageMessage()
                    .description();
            System.out.printf("  %-7s %s%n", name, description[0]);
        });
        System.out.println("""

                semel COMMAND --help lists its flags, with their defaults in parentheses. semel --version prints the version.
                Each flag is also a variable: --admin-port is SEMEL_ADMIN_PORT.""");
    }
}

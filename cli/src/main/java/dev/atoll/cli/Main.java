package dev.atoll.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code ./atoll}. */
@Command(
        name = "atoll",
        description = "Makes many databases look like one.",
        subcommands = {Demo.class, AgentCommand.class})
public final class Main {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--stack-trace", scope = ScopeType.INHERIT, description = "Show an error's stack trace.")
    boolean stackTrace;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        Main main = new Main();
        return new CommandLine(main).setExecutionExceptionHandler((error, command, parsed) -> {
            if (main.stackTrace) {
                error.printStackTrace(command.getErr());
            } else {
                command.getErr().println("atoll: " + error.getMessage());
            }
            return CommandLine.ExitCode.SOFTWARE;
        });
    }
}

package dev.atoll.tests;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Another JVM on this one's class path, spoken to in lines. Its standard error is this JVM's. */
public final class Jvm implements AutoCloseable {
    private final Process process;
    private final BufferedReader output;
    private final BufferedWriter input;

    private Jvm(Process process) {
        this.process = process;
        output = process.inputReader(StandardCharsets.UTF_8);
        input = process.outputWriter(StandardCharsets.UTF_8);
    }

    public static Jvm start(List<String> options, Class<?> main, String... arguments) throws IOException {
        return start(Path.of(System.getProperty("java.home")), options, main, arguments);
    }

    public static Jvm start(Path javaHome, List<String> options, Class<?> main, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>();
        command.add(javaHome.resolve("bin/java").toString());
        command.add("-XX:TieredStopAtLevel=1");
        command.addAll(options);
        command.addAll(List.of("-Dfile.encoding=UTF-8", "-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        return new Jvm(new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start());
    }

    /** Another application instance, which enters the cluster through the given site and answers {@link #ask}. */
    public static Jvm application(Cluster cluster, String entry, String... options) throws IOException {
        return application(cluster.site(entry).atollUrl(), cluster.properties(entry), options);
    }

    public static Jvm application(String url, Properties properties, String... options) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(url));
        properties.forEach((name, value) -> arguments.add(name + "=" + value));
        return start(List.of(options), Application.class, arguments.toArray(String[]::new));
    }

    /** Sends a line and returns the next line of output. See {@link Application} for what that answers. */
    public String ask(String line) throws IOException {
        input.write(line);
        input.newLine();
        input.flush();
        return readLine();
    }

    public String readLine() throws IOException {
        String line = output.readLine();
        if (line == null) {
            throw new IOException(
                    "The JVM has ended with status " + process.onExit().join().exitValue());
        }
        return line;
    }

    /** Sends a signal such as STOP or CONT. */
    public void signal(String name) throws IOException {
        new ProcessBuilder("bash", "-c", "kill -" + name + " " + process.pid())
                .start()
                .onExit()
                .join();
    }

    /** Kills the JVM: no shutdown hook runs. */
    public void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        kill();
    }
}

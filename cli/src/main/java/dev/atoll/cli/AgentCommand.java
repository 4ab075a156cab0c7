package dev.atoll.cli;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Holds one connection whose instance runs an agent, until the process is stopped. */
@Command(
        name = "agent",
        description = {
            "Run continuous and scheduled subscriptions until stopped.",
            "Through a publisher's, a distributor's or home's URL it runs the PUSH subscriptions, and through a"
                    + " subscriber's that site's PULL subscriptions."
        })
final class AgentCommand implements Callable<Integer> {
    @Spec
    @SuppressWarnings("NullAway.Init") // picocli sets it
    CommandSpec spec;

    @Parameters(paramLabel = "URL", description = "A jdbc:atoll: URL.")
    String url = "";

    @Option(
            names = {"-u", "--user"},
            description = "The account at every site.")
    @Nullable
    String user;

    @Option(
            names = {"-p", "--password"},
            defaultValue = "${env:ATOLL_PASSWORD}",
            description = "Its password. Other users can see arguments, so prefer the variable ATOLL_PASSWORD.")
    @Nullable
    String password;

    @Option(names = "-D", paramLabel = "NAME=VALUE", description = "A setting, such as atoll.site.eu.user=reader.")
    Map<String, String> settings = new HashMap<>();

    @Override
    public Integer call() throws SQLException {
        if (!url.startsWith("jdbc:atoll:")) {
            throw new ParameterException(
                    spec.commandLine(), "The URL must be a site's JDBC URL with atoll: put after jdbc:");
        }
        Properties properties = new Properties();
        properties.putAll(settings);
        Optional.ofNullable(user).ifPresent(name -> properties.setProperty("user", name));
        Optional.ofNullable(password).ifPresent(secret -> properties.setProperty("password", secret));
        properties.setProperty("atoll.agent", "true");
        try (Connection connection = DriverManager.getConnection(url, properties)) {
            spec.commandLine()
                    .getOut()
                    .println("The agent is running at "
                            + connection.getMetaData().getURL());
            new CountDownLatch(1).await();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return 0;
    }
}

package dev.atoll.compatibility;

import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import liquibase.Scope;
import liquibase.command.CommandScope;
import liquibase.resource.DirectoryResourceAccessor;

/** Liquibase's {@code update}, given only a URL, a user, a directory and the name of the change log in it. */
public final class LiquibaseUpdate implements Callable<Boolean> {
    private final String[] arguments;

    public LiquibaseUpdate(String[] arguments) {
        this.arguments = arguments;
    }

    @Override
    public Boolean call() throws Exception {
        Map<String, Object> settings = Map.of(
                Scope.Attr.resourceAccessor.name(),
                new DirectoryResourceAccessor(Path.of(arguments[2])),
                "liquibase.analytics.enabled",
                false,
                "liquibase.changelogLockPollRate",
                1L);
        Scope.child(
                settings,
                () -> new CommandScope("update")
                        .addArgumentValue("url", arguments[0])
                        .addArgumentValue("username", arguments[1])
                        .addArgumentValue("changelogFile", arguments[3])
                        .execute());
        return true;
    }
}

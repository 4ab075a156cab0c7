package dev.atoll.tests.availability;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.function.Executable;

/** Tests that run side by side, because they spend most of their time waiting for leases and time-outs. */
public final class Scenarios {
    private static final int AT_ONCE = 5;

    private final ExecutorService threads = Executors.newFixedThreadPool(AT_ONCE);
    private final List<DynamicTest> tests = new ArrayList<>();

    /** Starts it at once. */
    public Scenarios add(String name, Executable scenario) {
        CompletableFuture<Void> outcome = CompletableFuture.runAsync(
                () -> {
                    try {
                        scenario.execute();
                    } catch (Throwable failure) {
                        throw new CompletionException(failure);
                    }
                },
                threads);
        tests.add(DynamicTest.dynamicTest(name, () -> {
            try {
                outcome.join();
            } catch (CompletionException failed) {
                throw failed.getCause();
            }
        }));
        return this;
    }

    public List<DynamicTest> tests() {
        threads.shutdown();
        return tests;
    }
}

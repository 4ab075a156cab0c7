package dev.atoll.tests.writes;

import dev.atoll.tests.Differential;
import dev.atoll.tests.Topology;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.Map;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One cluster and oracle for each topology, which the tests of a class share by using tables of their own. */
final class SharedClusters implements AfterAllCallback {
    static final String HASHED = "(AT home, AT b, AT c)";
    static final String COPIED = "(AT home COPIES (b), AT b COPIES (c), AT c COPIES (home))";

    private final Map<Topology, Differential> started = new EnumMap<>(Topology.class);

    Differential of(Topology topology) throws SQLException {
        Differential both = started.get(topology);
        if (both == null) {
            both = Differential.start(topology);
            started.put(topology, both);
        }
        return both;
    }

    @Override
    public void afterAll(ExtensionContext context) throws SQLException {
        for (Differential both : started.values()) {
            try (both) {
                both.assertCopiesAgree();
            }
        }
    }
}

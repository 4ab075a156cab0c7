package dev.atoll.session;

import dev.atoll.catalog.Catalog;
import dev.atoll.dialect.Dialect;
import dev.atoll.error.SiteDownException;
import dev.atoll.exec.Context;
import dev.atoll.exec.Cursor;
import dev.atoll.exec.PreparedQuery;
import dev.atoll.plan.Arguments;
import dev.atoll.planner.Route;
import dev.atoll.planner.Router;
import dev.atoll.sql.Command;
import dev.atoll.sql.Expr;
import dev.atoll.sql.Parsed;
import dev.atoll.sql.Query;
import dev.atoll.sql.Shape;
import dev.atoll.sql.Trees;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A query on distributed tables. */
final class QueryPath extends BoundPath {
    private final Router router;
    private final OneSite oneSite;
    private final PreparedQuery plans;
    private final Map<Integer, Answer.Origin> origins = new HashMap<>();

    QueryPath(Parsed parsed, Traits traits, Query query, Catalog catalog) {
        super(parsed, traits);
        router = Router.of(query, catalog);
        oneSite = new OneSite(parsed, router.scans());
        plans = new PreparedQuery(query, parsed.template());
        findOrigins(query instanceof Query.With with ? with.body() : query, Dialect.of(catalog.dialect()));
    }

    private void findOrigins(Query query, Dialect dialect) {
        if (!(query instanceof Query.Select select)) {
            return;
        }
        Map<String, String> tables = new HashMap<>();
        Trees.scans(query)
                .forEach(scan -> tables.put(scan.alias(), scan.table().name().name()));
        for (int i = 0; i < select.items().size(); i++) {
            if (select.items().get(i).expr() instanceof Expr.ColumnRef column && tables.get(column.source()) != null) {
                String name = dialect.sessions().reportsLabelAsName() ? null : column.name();
                origins.put(i + 1, new Answer.Origin(tables.get(column.source()), name));
            }
        }
    }

    boolean needsHome() {
        return router.needsHome();
    }

    @Override
    void begin(Execution execution) throws SQLException {
        execution.require(true);
        super.begin(execution);
    }

    @Override
    @Nullable
    Outcome direct(Execution execution, Arguments arguments, @Nullable Shape shape) throws SQLException {
        Session session = execution.session();
        Snapshot snapshot = execution.snapshot();
        Router.Preference order =
                needsLease(execution) ? session.readOrder().of(snapshot.catalog()) : Router.Preference.NONE;
        Route route = router.route(snapshot.placement(), arguments, order);
        if (route == null) {
            return null;
        }
        try {
            return oneSite.run(execution, route, traits.access(), shape);
        } catch (SiteDownException down) {
            // The planner knows which other copies answer, and reports the site if none does.
            return null;
        }
    }

    @Override
    Outcome planned(Execution execution) throws SQLException {
        Context context = execution.context();
        Cursor cursor =
                plans.open(context, execution.parameters(), execution.options().fetchSize());
        if (needsLease(execution)) {
            execution.snapshot().lease().confirm(cursor, traits.access());
        }
        return Outcomes.of(execution, cursor, origins, () -> plans.types(context, execution.parameters()));
    }

    @Override
    public Outcome explain(Execution execution, Command.Explain command) throws SQLException {
        super.begin(execution);
        return Outcomes.listed(
                plans.explain(execution.context(), execution.parameters(), command.analyze(), command.format()));
    }
}

package dev.atoll.sql;

import dev.atoll.catalog.Table;
import dev.atoll.catalog.View;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The tables and views that names can refer to. A name has one to three parts, each as the DBMS stores it. */
public interface Schema {
    @Nullable
    Table table(List<String> storedNameParts) throws SQLException;

    /** Only the views that Atoll expands itself; any other view is a table. */
    @Nullable
    View view(List<String> storedNameParts) throws SQLException;
}

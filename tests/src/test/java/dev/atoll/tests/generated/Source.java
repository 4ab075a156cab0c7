package dev.atoll.tests.generated;

import java.util.List;

/** A table, view or CTE that a generated query may read. A column named {@code id} is the primary key. */
record Source(String name, List<Term> columns) {
    boolean hasKey() {
        return columns.get(0).sql().equals("id");
    }

    List<Term> columnsAs(String alias) {
        return columns.stream()
                .map(column -> new Term(alias + "." + column.sql(), column.type(), column.stored()))
                .toList();
    }
}

package dev.atoll.tests.generated;

import dev.atoll.catalog.Dbms;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes tables, with rows and layouts. All text of one schema has one collation. */
final class SchemaGenerator {
    private static final List<String> SITES = List.of("home", "b", "c");

    private final Dice dice;
    private final Dbms dialect;
    private final String textType;
    private final List<Source> tables = new ArrayList<>();
    private final List<String> statements = new ArrayList<>();
    private final List<String> parents = new ArrayList<>();

    SchemaGenerator(Dice dice, Dbms dialect, int tableCount) {
        this.dice = dice;
        this.dialect = dialect;
        textType = switch (dialect) {
            case H2 -> dice.oneOf("VARCHAR(8)", "VARCHAR(8)", "VARCHAR_IGNORECASE(8)");
            case MYSQL -> "VARCHAR(8) COLLATE utf8mb4_" + dice.oneOf("0900_ai_ci", "unicode_ci", "0900_bin", "bin");
            case POSTGRESQL -> "VARCHAR(8)" + dice.oneOf("", " COLLATE \"C\"", " COLLATE \"en-x-icu\"");
        };
        while (tables.size() < tableCount) {
            addTable("t" + tables.size());
        }
    }

    List<Source> tables() {
        return tables;
    }

    List<String> statements() {
        return statements;
    }

    /** Whether the collation holds different strings equal. */
    boolean isLoose() {
        return textType.contains("IGNORECASE") || (dialect == Dbms.MYSQL && !textType.endsWith("0900_bin"));
    }

    private void addTable(String name) {
        List<Term> columns = new ArrayList<>();
        if (dice.percent(85)) {
            columns.add(new Term("id", Type.INTEGER, true));
        }
        columns.add(new Term("k", Type.INTEGER, true));
        columns.add(new Term("n", Type.INTEGER, true));
        columns.add(new Term("s", Type.TEXT, true));
        for (Term column : List.of(
                new Term("m", Type.DECIMAL, true), new Term("d", Type.DATE, true), new Term("f", Type.DOUBLE, true))) {
            if (dice.percent(65)) {
                columns.add(column);
            }
        }
        Source table = new Source(name, columns);
        boolean derived = !parents.isEmpty() && dice.percent(20);
        int rows = dice.percent(8) ? 0 : 8 + dice.below(14);

        statements.add(columns.stream()
                .map(this::definition)
                .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")));
        List<String> rest = new ArrayList<>();
        rest.add("DISTRIBUTE TABLE " + name + " "
                + (derived ? "WITH " + dice.pick(parents) + " (k)" : layout(table, columns, 2)));
        boolean mayBeParent = table.hasKey() && rows > 0 && !rest.get(0).contains("BY COLUMNS");
        if (rows > 0) {
            rest.add(IntStream.range(0, rows)
                    .mapToObj(id -> row(columns, id, derived))
                    .collect(Collectors.joining(", ", "INSERT INTO " + name + " VALUES ", "")));
        }
        if (dice.percent(30)) {
            rest.add("CREATE INDEX " + name + "_k ON " + name + " (k)");
        }
        statements.addAll(dice.shuffled(rest));
        if (dice.percent(50)) {
            statements.add("ANALYZE TABLE " + name);
        }
        tables.add(table);
        if (mayBeParent) {
            parents.add(name);
        }
    }

    private String definition(Term column) {
        return column.sql() + " "
                + switch (column.type()) {
                    case INTEGER -> column.sql().equals("id") ? "INT PRIMARY KEY" : dice.oneOf("INT", "INT", "BIGINT");
                    case DECIMAL -> "DECIMAL(8,2)";
                    case DOUBLE -> "DOUBLE PRECISION";
                    case TEXT -> textType;
                    case DATE -> "DATE";
                };
    }

    private String row(List<Term> columns, int id, boolean derived) {
        StringJoiner values = new StringJoiner(", ", "(", ")");
        for (Term column : columns) {
            if (column.sql().equals("id")) {
                values.add(Integer.toString(id));
            } else if (column.sql().equals("k") && derived) {
                values.add(Integer.toString(dice.below(8))); // every parent has these keys
            } else {
                values.add(dice.percent(15) ? "NULL" : column.type().literal(dice));
            }
        }
        return values.toString();
    }

    /** A layout for a part that holds these columns. */
    private String layout(Source table, List<Term> columns, int depth) {
        int choice = depth == 0 || (depth == 1 && dice.percent(75)) ? 0 : dice.below(10);
        List<Term> keys =
                columns.stream().filter(column -> column.type() != Type.DOUBLE).toList();
        if (choice < 2) {
            List<String> sites = dice.shuffled(SITES);
            int copies = dice.percent(60) ? 0 : 1 + dice.below(2);
            return "AT " + sites.get(0)
                    + (copies == 0 ? "" : " COPIES (" + String.join(", ", sites.subList(1, 1 + copies)) + ")");
        } else if (choice < 6) {
            // The same sites in the same order make tables co-located.
            String key = dice.pick(dice.percent(70) ? keys.subList(0, Math.min(2, keys.size())) : keys)
                    .sql();
            String parts = dice.percent(65)
                    ? "AT home, AT b, AT c"
                    : layout(table, columns, depth - 1) + ", " + layout(table, columns, depth - 1);
            return "BY HASH (" + key + ") (" + parts + ")";
        } else if (choice < 8 || !table.hasKey() || columns.size() < 3) {
            List<String> parts = dice.some(
                    3, () -> "WHERE (" + predicate(dice.pick(keys)) + ") " + layout(table, columns, depth - 1));
            return "BY ROWS (" + String.join(", ", parts) + ", OTHERWISE " + layout(table, columns, depth - 1) + ")";
        }
        List<Term> others = dice.shuffled(columns.subList(1, columns.size()));
        int split = 1 + dice.below(others.size() - 1);
        return "BY COLUMNS ((%s) %s, OTHERWISE %s)"
                .formatted(
                        others.subList(0, split).stream().map(Term::sql).collect(Collectors.joining(", ")),
                        layout(table, withKey(columns.get(0), others.subList(0, split)), depth - 1),
                        layout(table, withKey(columns.get(0), others.subList(split, others.size())), depth - 1));
    }

    private static List<Term> withKey(Term key, List<Term> columns) {
        return Stream.concat(Stream.of(key), columns.stream()).toList();
    }

    /** Some hold for no row, which leaves a fragment empty. Text is only tested for equality. */
    private String predicate(Term column) {
        Type type = column.type();
        return column.sql()
                + switch (dice.below(type == Type.TEXT ? 3 : 5)) {
                    case 0 -> " IS NULL";
                    case 1 -> " = " + type.literal(dice);
                    case 2 -> " IN (" + String.join(", ", dice.some(3, () -> type.literal(dice))) + ")";
                    case 3 -> dice.oneOf(" < ", " >= ") + type.literal(dice);
                    default -> " BETWEEN " + type.literal(dice) + " AND " + type.literal(dice);
                };
    }
}

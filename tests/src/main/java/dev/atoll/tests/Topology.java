package dev.atoll.tests;

import dev.atoll.catalog.Dbms;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The DBMSs of the sites home, b and c. Home's is the dialect. */
public enum Topology {
    H2(Dbms.H2, Dbms.H2, Dbms.H2),
    MYSQL(Dbms.MYSQL, Dbms.MYSQL, Dbms.MYSQL),
    POSTGRESQL(Dbms.POSTGRESQL, Dbms.POSTGRESQL, Dbms.POSTGRESQL),
    MIXED_H2(Dbms.H2, Dbms.MYSQL, Dbms.POSTGRESQL),
    MIXED_MYSQL(Dbms.MYSQL, Dbms.POSTGRESQL, Dbms.H2),
    MIXED_POSTGRESQL(Dbms.POSTGRESQL, Dbms.H2, Dbms.MYSQL);

    private final Dbms home;
    private final Dbms b;
    private final Dbms c;

    Topology(Dbms home, Dbms b, Dbms c) {
        this.home = home;
        this.b = b;
        this.c = c;
    }

    public Dbms dialect() {
        return home;
    }

    public List<Dbms> sites() {
        return List.of(home, b, c);
    }

    /** Those that the property atoll.test.clusters lists, such as {@code h2,mixed_mysql} or {@code all}; else all. */
    public static List<Topology> selected() {
        return selectedOr(values());
    }

    public static List<Topology> selectedOr(Topology... defaults) {
        String names = System.getProperty("atoll.test.clusters", "").toUpperCase(Locale.ROOT);
        return switch (names) {
            case "" -> List.of(defaults);
            case "ALL" -> List.of(values());
            default -> Stream.of(names.split(",")).map(Topology::valueOf).toList();
        };
    }
}

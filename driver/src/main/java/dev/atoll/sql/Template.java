package dev.atoll.sql;

import dev.atoll.catalog.View;
import dev.atoll.dialect.Dialect;
import dev.atoll.plan.Sql;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** The user's exact text, with gaps for table names and for the literals that a {@link Shape} lifted out. */
public final class Template {
    sealed interface Part {}

    record Text(String text) implements Part {}

    /** A question mark of the parsed text. */
    record Marker(int index) implements Part {}

    /** A table's name; the suffix is the alias that keeps its columns' qualifier valid, or empty. */
    record TableGap(From.Scan scan, String suffix) implements Part {}

    /** A view's name: the shell's, or else the view's own text as a derived table. */
    record ViewGap(View view, String suffix, List<Part> expansion) implements Part {}

    private final List<Part> parts;

    Template(List<Part> parts) {
        this.parts = List.copyOf(parts);
    }

    /** The template of a statement that {@link Parser} cannot read, found from its tokens alone. */
    public static Template of(String text, Dialect dialect, Schema schema) throws SQLException {
        return TableMentions.template(text, dialect, schema);
    }

    /**
     * The text with each table renamed and each view written out. Its question marks are those of the parsed text.
     *
     * @param names gives the SQL name for one of the statement's scans
     */
    public Filled fill(Function<From.Scan, String> names) {
        return write(scan -> Sql.of(names.apply(scan)), false);
    }

    /** As {@link #fill}, with any relation in place of each table. */
    public Sql splice(Function<From.Scan, Sql> relations) {
        return write(relations, false).sql();
    }

    /** The text over the shells of its tables and views, for {@code home}. */
    public Filled overShells() {
        return write(scan -> Sql.of(scan.table().shell()), true);
    }

    /** The scans that {@link #fill} asks about, in the order of the text. */
    public List<From.Scan> scans() {
        Map<String, From.Scan> scans = new LinkedHashMap<>();
        fill(scan -> scans.computeIfAbsent(scan.alias(), alias -> scan).alias());
        return List.copyOf(scans.values());
    }

    private Filled write(Function<From.Scan, Sql> names, boolean shells) {
        Sql.Builder sql = new Sql.Builder();
        write(parts, names, shells, sql);
        return new Filled(sql.build());
    }

    private static void write(List<Part> parts, Function<From.Scan, Sql> names, boolean shells, Sql.Builder sql) {
        for (Part part : parts) {
            if (part instanceof Text text) {
                sql.add(text.text());
            } else if (part instanceof Marker marker) {
                sql.add(new Sql.Argument(marker.index()));
            } else if (part instanceof TableGap table) {
                sql.add(names.apply(table.scan())).add(table.suffix());
            } else if (part instanceof ViewGap view && shells) {
                sql.add(view.view().shell()).add(view.suffix());
            } else if (part instanceof ViewGap view) {
                write(view.expansion(), names, false, sql);
            }
        }
    }

    /** A template with its names filled in; worth caching. In {@code sql}, each question mark is an argument. */
    public record Filled(Sql sql) {
        /** For a text that was parsed as the user wrote it. */
        public String text() {
            return sql.text();
        }

        /** For a parsed {@link Shape#text()}: the literals are back, and only the user's question marks remain. */
        public String text(Shape shape) {
            return shape.restore(sql).text();
        }
    }
}

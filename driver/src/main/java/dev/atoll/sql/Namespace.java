package dev.atoll.sql;

import dev.atoll.catalog.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that a {@code FROM} item brings into scope.
 *
 * @param fields what an unqualified name or star can mean: a column that a join shares is here once
 */
record Namespace(List<Relation> relations, List<Field> fields) {
    static final Namespace EMPTY = new Namespace(List.of(), List.of());

    /** A column under the name that the user knows it by; {@code visible} is whether a star includes it. */
    record Field(String label, Expr expr, boolean visible) {
        Field(String label, Expr expr) {
            this(label, expr, true);
        }
    }

    /**
     * What a qualifier can mean.
     *
     * @param name the user's alias, or else the last part of the table's name
     * @param open whether it has columns that Atoll does not know, as a table function may
     * @param table set if the user wrote this table or view without an alias, so that a schema may qualify it
     * @param written its name in the template
     */
    record Relation(
            String name,
            String alias,
            List<Field> fields,
            boolean open,
            @Nullable TableName table,
            String written) {
        Relation(String name, String alias, List<Field> fields, boolean open) {
            this(name, alias, fields, open, null, name);
        }
    }

    static Namespace of(Relation relation) {
        return new Namespace(List.of(relation), relation.fields());
    }

    /** Columns that have no qualifier. */
    static Namespace of(List<Field> fields) {
        return new Namespace(List.of(), fields);
    }

    Namespace and(Namespace other) {
        return new Namespace(concat(relations, other.relations), concat(fields, other.fields));
    }

    static <T> List<T> concat(List<T> first, List<T> second) {
        List<T> both = new ArrayList<>(first);
        both.addAll(second);
        return both;
    }
}

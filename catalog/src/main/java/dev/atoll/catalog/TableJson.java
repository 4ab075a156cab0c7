package dev.atoll.catalog;

import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.util.List;

/** The stored form of a table. */
final class TableJson {
    private TableJson() {}

    static JsonObject write(Table table) {
        List<String> all = table.columns().stream().map(Column::name).toList();
        JsonObject json = new JsonObject();
        json.addProperty("epoch", table.epoch());
        json.addProperty("state", table.state().name());
        json.addProperty("shell", table.shell());
        json.add("columns", Json.array(table.columns(), TableJson::write));
        json.add("keys", Json.array(table.keys(), key -> write(key, all)));
        json.add("foreignKeys", Json.array(table.foreignKeys(), TableJson::write));
        json.add("checks", Json.array(table.checks(), TableJson::write));
        json.add("layout", write(table.layout(), all));
        return json;
    }

    static Table read(TableName name, JsonObject json) {
        List<Column> columns = Json.list(json, "columns", TableJson::column);
        List<String> all = columns.stream().map(Column::name).toList();
        return new Table(
                name,
                Json.get(json, "epoch").getAsLong(),
                Table.State.valueOf(Json.string(json, "state")),
                Json.string(json, "shell"),
                columns,
                Json.list(json, "keys", key -> uniqueKey(key, all)),
                Json.list(json, "foreignKeys", TableJson::foreignKey),
                Json.list(
                        json,
                        "checks",
                        check -> new Check(Json.string(check, "name"), Json.string(check, "expression"))),
                layout(Json.get(json, "layout").getAsJsonObject(), all));
    }

    static JsonObject write(Column column) {
        JsonObject json = new JsonObject();
        json.addProperty("name", column.name());
        json.addProperty("kind", column.type().kind().name());
        json.addProperty("type", column.type().sql());
        json.addProperty("precision", column.type().precision());
        json.addProperty("scale", column.type().scale());
        Json.addIfPresent(json, "collation", column.type().collation());
        json.addProperty("nullable", column.nullable());
        json.addProperty("fill", column.fill().name());
        Json.addIfPresent(json, "expression", column.expression());
        Json.addIfPresent(json, "onUpdate", column.onUpdate());
        json.addProperty("visible", column.visible());
        return json;
    }

    static Column column(JsonObject json) {
        ColumnType type = new ColumnType(
                ColumnType.Kind.valueOf(Json.string(json, "kind")),
                Json.string(json, "type"),
                Json.get(json, "precision").getAsInt(),
                Json.get(json, "scale").getAsInt(),
                Json.optional(json, "collation"));
        return new Column(
                Json.string(json, "name"),
                type,
                Json.flag(json, "nullable"),
                Column.Fill.valueOf(Json.string(json, "fill")),
                Json.optional(json, "expression"),
                Json.optional(json, "onUpdate"),
                Json.flag(json, "visible"));
    }

    private static JsonObject write(UniqueKey key, List<String> all) {
        JsonObject json = new JsonObject();
        json.addProperty("name", key.name());
        json.add("columns", Json.strings(key.columns()));
        json.addProperty("primary", key.primary());
        json.add("claims", Json.array(key.claims(), fragment -> write(fragment, all)));
        return json;
    }

    private static UniqueKey uniqueKey(JsonObject json, List<String> all) {
        return new UniqueKey(
                Json.string(json, "name"),
                Json.strings(json, "columns"),
                Json.flag(json, "primary"),
                Json.list(json, "claims", fragment -> fragment(fragment, all)));
    }

    private static JsonObject write(Check check) {
        JsonObject json = new JsonObject();
        json.addProperty("name", check.name());
        json.addProperty("expression", check.expression());
        return json;
    }

    private static JsonObject write(ForeignKey key) {
        JsonObject json = new JsonObject();
        json.addProperty("name", key.name());
        json.add("columns", Json.strings(key.columns()));
        json.add("parent", Json.name(key.parent()));
        json.add("parentColumns", Json.strings(key.parentColumns()));
        json.addProperty("onDelete", key.onDelete().name());
        json.addProperty("onUpdate", key.onUpdate().name());
        json.addProperty("local", key.local());
        return json;
    }

    private static ForeignKey foreignKey(JsonObject json) {
        return new ForeignKey(
                Json.string(json, "name"),
                Json.strings(json, "columns"),
                Json.name(Json.get(json, "parent")),
                Json.strings(json, "parentColumns"),
                ForeignKey.Action.valueOf(Json.string(json, "onDelete")),
                ForeignKey.Action.valueOf(Json.string(json, "onUpdate")),
                Json.flag(json, "local"));
    }

    private static JsonObject write(Layout layout, List<String> all) {
        if (layout instanceof Layout.At at) {
            return Json.object("at", write(at.fragment(), all));
        } else if (layout instanceof Layout.With with) {
            JsonObject json = Json.object("with", Json.name(with.parent()));
            json.add("columns", Json.strings(with.columns()));
            json.add("fragments", Json.array(with.fragments(), fragment -> write(fragment, all)));
            return json;
        }
        JsonArray parts = Json.array(layout.parts(), part -> write(part, all));
        JsonObject json;
        if (layout instanceof Layout.ByHash hash) {
            json = Json.object("byHash", Json.strings(hash.columns()));
        } else if (layout instanceof Layout.ByRows rows) {
            json = Json.object("byRows", Json.array(rows.predicates(), ConditionJson::write));
        } else {
            return Json.object("byColumns", parts);
        }
        json.add("parts", parts);
        return json;
    }

    private static Layout layout(JsonObject json, List<String> all) {
        if (json.has("at")) {
            return new Layout.At(fragment(json.getAsJsonObject("at"), all));
        } else if (json.has("with")) {
            return new Layout.With(
                    Json.name(Json.get(json, "with")),
                    Json.strings(json, "columns"),
                    Json.list(json, "fragments", fragment -> fragment(fragment, all)));
        } else if (json.has("byColumns")) {
            return new Layout.ByColumns(Json.list(json, "byColumns", part -> layout(part, all)));
        }
        List<Layout> parts = Json.list(json, "parts", part -> layout(part, all));
        return json.has("byHash")
                ? new Layout.ByHash(Json.strings(json, "byHash"), parts)
                : new Layout.ByRows(Json.list(json, "byRows", ConditionJson::read), parts);
    }

    /** Most fragments have all the table's columns, which are then not repeated. */
    private static JsonObject write(Fragment fragment, List<String> all) {
        JsonObject json = new JsonObject();
        json.addProperty("name", fragment.name());
        if (!fragment.columns().equals(all)) {
            json.add("columns", Json.strings(fragment.columns()));
        }
        json.add("copies", Json.array(fragment.copies(), TableJson::write));
        if (fragment.generates()) {
            json.addProperty("generates", true);
        }
        return json;
    }

    private static Fragment fragment(JsonObject json, List<String> all) {
        return new Fragment(
                Json.string(json, "name"),
                json.has("columns") ? Json.strings(json, "columns") : all,
                Json.list(json, "copies", TableJson::copy),
                json.has("generates"));
    }

    private static JsonObject write(Copy copy) {
        JsonObject json = new JsonObject();
        json.addProperty("site", copy.site());
        json.addProperty("table", copy.table());
        json.addProperty("fencedName", copy.fencedName());
        json.addProperty("current", copy.current());
        return json;
    }

    private static Copy copy(JsonObject json) {
        return new Copy(
                Json.string(json, "site"),
                Json.string(json, "table"),
                Json.string(json, "fencedName"),
                Json.flag(json, "current"));
    }
}

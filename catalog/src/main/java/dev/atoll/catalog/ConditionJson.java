package dev.atoll.catalog;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonNull;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The stored form of a layout's predicates. */
final class ConditionJson {
    /** A class of constants. Each is stored as {@code {name: text}}, since JSON's own numbers would lose the type. */
    private record Form(String name, Class<?> type, Function<String, Object> parse) {}

    private static final List<Form> FORMS = List.of(
            new Form("text", String.class, text -> text),
            new Form("long", Long.class, Long::valueOf),
            new Form("int", Integer.class, Integer::valueOf),
            new Form("decimal", BigDecimal.class, BigDecimal::new),
            new Form("boolean", Boolean.class, Boolean::valueOf),
            new Form("real", Float.class, Float::valueOf),
            new Form("double", Double.class, Double::valueOf),
            new Form("date", LocalDate.class, LocalDate::parse),
            new Form("time", LocalTime.class, LocalTime::parse),
            new Form("timestamp", LocalDateTime.class, LocalDateTime::parse),
            new Form("instant", OffsetDateTime.class, OffsetDateTime::parse),
            new Form("uuid", UUID.class, UUID::fromString),
            new Form("binary", byte[].class, HexFormat.of()::parseHex));

    private ConditionJson() {}

    static JsonObject write(Condition condition) {
        if (condition instanceof Condition.And and) {
            return Json.object("and", Json.array(and.operands(), ConditionJson::write));
        } else if (condition instanceof Condition.Or or) {
            return Json.object("or", Json.array(or.operands(), ConditionJson::write));
        } else if (condition instanceof Condition.Not not) {
            return Json.object("not", write(not.operand()));
        }
        Condition.Term term = Objects.requireNonNull(Condition.termOf(condition), "A layout has no opaque predicate");
        JsonObject json = new JsonObject();
        json.addProperty("column", term.column());
        json.addProperty("transform", term.transform().name());
        json.addProperty("argument", term.argument());
        if (condition instanceof Condition.Compare compare) {
            json.addProperty("operator", compare.operator().name());
            json.add("value", constant(compare.value()));
        } else if (condition instanceof Condition.In in) {
            JsonArray values = new JsonArray();
            in.values().forEach(value -> values.add(constant(value)));
            json.add("in", values);
        } else {
            json.addProperty("isNull", true);
        }
        return json;
    }

    static Condition read(JsonObject json) {
        if (json.has("and")) {
            return new Condition.And(Json.list(json, "and", ConditionJson::read));
        } else if (json.has("or")) {
            return new Condition.Or(Json.list(json, "or", ConditionJson::read));
        } else if (json.has("not")) {
            return new Condition.Not(read(json.getAsJsonObject("not")));
        }
        Condition.Term term = new Condition.Term(
                Json.string(json, "column"),
                Condition.Transform.valueOf(Json.string(json, "transform")),
                Json.get(json, "argument").getAsLong());
        if (json.has("in")) {
            List<@Nullable Object> values = new ArrayList<>();
            json.getAsJsonArray("in").forEach(value -> values.add(readConstant(value)));
            return new Condition.In(term, Collections.unmodifiableList(values));
        } else if (json.has("isNull")) {
            return new Condition.IsNull(term);
        }
        return new Condition.Compare(
                term, Condition.Operator.valueOf(Json.string(json, "operator")), readConstant(Json.get(json, "value")));
    }

    private static JsonElement constant(@Nullable Object value) {
        if (value == null) {
            return JsonNull.INSTANCE;
        }
        Form form = FORMS.stream()
                .filter(candidate -> candidate.type().isInstance(value))
                .findFirst()
                .orElseThrow();
        String text = value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value.toString();
        return Json.object(form.name(), new JsonPrimitive(text));
    }

    private static @Nullable Object readConstant(JsonElement json) {
        if (json.isJsonNull()) {
            return null;
        }
        JsonObject object = json.getAsJsonObject();
        Form form = FORMS.stream()
                .filter(candidate -> object.has(candidate.name()))
                .findFirst()
                .orElseThrow();
        return form.parse().apply(Json.string(object, form.name()));
    }
}

package dev.atoll.catalog;

import com.google.gson.JsonArray;
import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonPrimitive;
import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Short ways to build and read JSON trees. A member that is missing throws {@link IllegalArgumentException}. */
final class Json {
    private Json() {}

    static <T> JsonArray array(Collection<T> items, Function<T, JsonElement> write) {
        JsonArray array = new JsonArray(items.size());
        items.forEach(item -> array.add(write.apply(item)));
        return array;
    }

    static JsonArray strings(List<String> items) {
        return array(items, JsonPrimitive::new);
    }

    static JsonObject object(String member, JsonElement value) {
        JsonObject object = new JsonObject();
        object.add(member, value);
        return object;
    }

    static void addIfPresent(JsonObject object, String member, @Nullable String value) {
        if (value != null) {
            object.addProperty(member, value);
        }
    }

    static JsonElement get(JsonObject object, String member) {
        JsonElement value = object.get(member);
        if (value == null) {
            throw new IllegalArgumentException("\"" + member + "\" is missing");
        }
        return value;
    }

    static String string(JsonObject object, String member) {
        return get(object, member).getAsString();
    }

    static @Nullable String optional(JsonObject object, String member) {
        return object.has(member) ? string(object, member) : null;
    }

    static boolean flag(JsonObject object, String member) {
        return get(object, member).getAsBoolean();
    }

    static List<String> strings(JsonObject object, String member) {
        return get(object, member).getAsJsonArray().asList().stream()
                .map(JsonElement::getAsString)
                .toList();
    }

    static <T> List<T> list(JsonObject object, String member, Function<JsonObject, T> read) {
        return get(object, member).getAsJsonArray().asList().stream()
                .map(item -> read.apply(item.getAsJsonObject()))
                .toList();
    }

    static JsonArray name(TableName name) {
        return strings(List.of(name.schema(), name.name()));
    }

    static TableName name(JsonElement name) {
        return new TableName(
                name.getAsJsonArray().get(0).getAsString(),
                name.getAsJsonArray().get(1).getAsString());
    }
}

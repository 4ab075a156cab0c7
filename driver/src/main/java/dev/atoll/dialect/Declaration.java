package dev.atoll.dialect;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A type as a DBMS declares it, taken apart.
 *
 * @param name in lower case and without the arguments, such as {@code timestamp with time zone}
 * @param arguments the numbers in its parentheses
 */
public record Declaration(String name, List<Integer> arguments) {
    private static final Pattern ARGUMENTS = Pattern.compile("\\(\\s*(\\d{1,18})\\s*(?:,\\s*(-?\\d{1,9})\\s*)?\\)");

    public static Declaration parse(String sql) {
        Matcher matcher = ARGUMENTS.matcher(sql);
        List<Integer> arguments = new ArrayList<>();
        if (matcher.find()) {
            arguments.add((int) Math.min(Integer.MAX_VALUE, Long.parseLong(matcher.group(1))));
            if (matcher.group(2) != null) {
                arguments.add(Integer.parseInt(matcher.group(2)));
            }
        }
        return new Declaration(matcher.replaceFirst("").strip().toLowerCase(Locale.ROOT), List.copyOf(arguments));
    }

    public int argument(int index, int otherwise) {
        return index < arguments.size() ? arguments.get(index) : otherwise;
    }
}

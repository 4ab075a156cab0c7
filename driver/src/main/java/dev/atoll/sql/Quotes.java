package dev.atoll.sql;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What quoted names and strings stand for. */
final class Quotes {
    private static final Pattern UNICODE_ESCAPE =
            Pattern.compile("\\\\(?:\\\\|(\\p{XDigit}{4})|\\+(0\\p{XDigit}{5}|10\\p{XDigit}{4}))");

    private Quotes() {}

    /** H2 writes any name that is not ASCII as {@code U&"..."}, in the text of a view for instance. */
    static String name(String written) {
        if (written.charAt(1) != '&' || !Character.isLetter(written.charAt(0))) {
            return unquote(written, false);
        }
        return UNICODE_ESCAPE.matcher(unquote(written.substring(2), false)).replaceAll(escape -> {
            String digits = escape.group(1) != null ? escape.group(1) : escape.group(2);
            return Matcher.quoteReplacement(digits == null ? "\\" : Character.toString(Integer.parseInt(digits, 16)));
        });
    }

    /** {@code escapes} is whether a backslash escapes the next character. */
    static String unquote(String written, boolean escapes) {
        char quote = written.charAt(0);
        int margin = quote == '$' ? written.indexOf('$', 1) + 1 : 1;
        String body = written.substring(margin, written.length() - margin);
        if (quote == '$' || (body.indexOf(quote) < 0 && (!escapes || body.indexOf('\\') < 0))) {
            return body;
        }
        StringBuilder value = new StringBuilder(body.length());
        for (int i = 0; i < body.length(); i++) {
            char c = body.charAt(i);
            if (c == '\\' && escapes) {
                value.append(escaped(body.charAt(++i)));
            } else {
                value.append(c);
                i += c == quote ? 1 : 0;
            }
        }
        return value.toString();
    }

    private static String escaped(char c) {
        return switch (c) {
            case '0' -> "\0";
            case 'b' -> "\b";
            case 'n' -> "\n";
            case 'r' -> "\r";
            case 't' -> "\t";
            case 'Z' -> "\032";
            case '%', '_' -> "\\" + c;
            default -> String.valueOf(c);
        };
    }
}

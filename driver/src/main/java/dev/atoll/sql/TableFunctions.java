package dev.atoll.sql;

import dev.atoll.error.UnparsedException;
import java.util.List;
import java.util.Set;

/** Works out the columns of a table function from its call. */
final class TableFunctions {
    private TableFunctions() {}

    /** Empty if they are not known. */
    static List<String> columns(Expr.Node call, TokenCursor arguments, String alias) throws UnparsedException {
        if (call.name().equals("TABLE") || call.name().equals("TABLE_DISTINCT")) {
            return FromBinder.columnNames(arguments);
        }
        if (call.name().equals("JSON_TABLE")) {
            return declared(arguments.copy());
        }
        return arguments
                .dialect()
                .lexicon()
                .functionColumns(call.name(), call.operands().size(), alias);
    }

    private static List<String> declared(TokenCursor in) throws UnparsedException {
        in.until(Set.of("COLUMNS"));
        in.expect("COLUMNS");
        List<List<String>> columns = in.group().list(column -> {
            TokenCursor definition = column.until(Set.of(","));
            boolean nested = definition.at("NESTED", "PATH")
                    || (definition.at("NESTED") && definition.peek(1).type() == Token.Type.STRING);
            return nested ? declared(definition) : List.of(definition.name());
        });
        return columns.stream().flatMap(List::stream).toList();
    }
}

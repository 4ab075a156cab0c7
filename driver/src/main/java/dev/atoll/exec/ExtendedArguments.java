package dev.atoll.exec;

import dev.atoll.dialect.ValueCodec;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Sql;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A statement's arguments, followed by values of Atoll's own. */
record ExtendedArguments(Arguments own, List<Sql.Value> added, ValueCodec codec) implements Arguments {
    @Override
    public int size() {
        return own.size() + added.size();
    }

    @Override
    public @Nullable Object value(int index) {
        return index < own.size()
                ? own.value(index)
                : added.get(index - own.size()).value();
    }

    @Override
    public void bind(int index, PreparedStatement target, int position) throws SQLException {
        if (index < own.size()) {
            own.bind(index, target, position);
        } else {
            Sql.Value value = added.get(index - own.size());
            codec.bind(target, position, value.type(), value.value());
        }
    }
}

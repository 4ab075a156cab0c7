package dev.atoll.exec.write;

import dev.atoll.catalog.Copy;
import dev.atoll.catalog.Fragment;
import dev.atoll.exec.write.rows.Pending;
import dev.atoll.plan.Arguments;
import dev.atoll.plan.Sql;
import java.util.function.Function;

/**
 * One execution at one fragment.
 *
 * @param conclusive false if a count of 0 may only mean that a guard failed, or that the row is elsewhere
 */
record Send(Fragment fragment, Function<Copy, Sql> sql, Arguments arguments, boolean conclusive) {
    Sql at(Copy copy) {
        return Pending.bind(sql.apply(copy), arguments);
    }
}

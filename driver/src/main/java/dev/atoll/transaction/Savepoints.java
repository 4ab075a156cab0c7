package dev.atoll.transaction;

import dev.atoll.error.Errors;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A transaction's savepoints. They cost nothing at a site until it is next used; see {@link Branch#catchUp}. */
final class Savepoints {
    /** One savepoint. Ids only grow. */
    record Point(Savepoints owner, long id, @Nullable String name) implements Savepoint {
        @Override
        public int getSavepointId() throws SQLException {
            if (name != null) {
                throw Errors.of("3B000", "A named savepoint has no id");
            }
            return (int) id;
        }

        @Override
        public String getSavepointName() throws SQLException {
            if (name == null) {
                throw Errors.of("3B000", "An unnamed savepoint has no name");
            }
            return name;
        }
    }

    private final List<Point> points = new ArrayList<>();
    private final List<Long> ids = new ArrayList<>();
    private long lastId;

    /** Ascending. */
    List<Long> ids() {
        return ids;
    }

    /** Later savepoints get higher ids. */
    long lastId() {
        return lastId;
    }

    Point add(@Nullable String name, boolean replace) {
        Point older = name != null && replace ? named(name) : null;
        if (older != null) {
            ids.remove(points.indexOf(older));
            points.remove(older);
        }
        Point point = new Point(this, ++lastId, name);
        points.add(point);
        ids.add(point.id());
        return point;
    }

    /** The newest of that name. */
    @Nullable
    Point named(String name) {
        for (int i = points.size() - 1; i >= 0; i--) {
            if (name.equals(points.get(i).name())) {
                return points.get(i);
            }
        }
        return null;
    }

    boolean contains(Point point) {
        return point.owner().equals(this) && Collections.binarySearch(ids, point.id()) >= 0;
    }

    /** Forgets the savepoints from this id on. */
    void removeFrom(long id) {
        while (!ids.isEmpty() && ids.get(ids.size() - 1) >= id) {
            ids.remove(ids.size() - 1);
            points.remove(points.size() - 1);
        }
    }
}

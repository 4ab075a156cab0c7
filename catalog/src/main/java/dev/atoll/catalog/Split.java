package dev.atoll.catalog;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A layout, prepared for finding fragments. Fragments are known by their positions in {@link Layout#fragments()}. */
sealed interface Split {
    /** The part that has the point, which holds the values of all dimensions; null if there is none. */
    @Nullable
    Split choose(@Nullable Object[] point);

    /** Marks every fragment that can hold a row of the box. */
    void prune(Box box, BitSet fragments);

    /** One fragment, with the answers that name only it. */
    record Leaf(int position, List<Fragment> asList, Set<Fragment> asSet) implements Split {
        @Override
        public Split choose(@Nullable Object[] point) {
            return this;
        }

        @Override
        public void prune(Box box, BitSet fragments) {
            fragments.set(position);
        }
    }

    /** Vertical parts, or parts between which the row's own values do not decide. */
    record All(List<Split> parts) implements Split {
        @Override
        public Split choose(@Nullable Object[] point) {
            return this;
        }

        @Override
        public void prune(Box box, BitSet fragments) {
            parts.forEach(part -> part.prune(box, fragments));
        }
    }

    record Hash(List<Dimension> key, int depth, List<Split> parts) implements Split {
        /** Listing more combinations of several columns' values than this would not pay. */
        private static final int MAX_KEYS = 100_000;

        @Override
        public Split choose(@Nullable Object[] point) {
            long hash = KeyHash.EMPTY;
            for (int i = 0; i < key.size(); i++) {
                hash = KeyHash.add(hash, point[key.get(i).index()]);
            }
            return parts.get(KeyHash.bucket(hash, depth, parts.size()));
        }

        @Override
        public void prune(Box box, BitSet fragments) {
            List<List<@Nullable Object>> values = new ArrayList<>();
            long keys = 1;
            for (Dimension dimension : key) {
                List<@Nullable Object> members = box.members(dimension);
                keys *= members == null ? 1 : members.size();
                if (members == null || (keys > MAX_KEYS && !values.isEmpty())) {
                    parts.forEach(part -> part.prune(box, fragments));
                    return;
                }
                values.add(members);
            }
            pruneEach(values, 0, KeyHash.EMPTY, box, fragments);
        }

        private void pruneEach(List<List<@Nullable Object>> values, int column, long hash, Box box, BitSet fragments) {
            if (column == key.size()) {
                parts.get(KeyHash.bucket(hash, depth, parts.size())).prune(box, fragments);
                return;
            }
            for (Object value : values.get(column)) {
                Box narrowed = box.with(ValueSet.of(key.get(column), value));
                pruneEach(values, column + 1, KeyHash.add(hash, value), narrowed, fragments);
            }
        }
    }

    /**
     * {@code BY ROWS}.
     *
     * @param used the dimensions of the regions
     * @param index null unless there is just one
     */
    record Rows(
            List<Dimension> used,
            List<Region> regions,
            @Nullable RangeIndex index,
            List<Split> parts) implements Split {
        @Override
        public @Nullable Split choose(@Nullable Object[] point) {
            for (int i = 0; i < used.size(); i++) {
                if (!used.get(i).orders(point[used.get(i).index()])) {
                    return null;
                }
            }
            if (index != null) {
                int part = index.find(point[used.get(0).index()]);
                return part < 0 ? null : parts.get(part);
            }
            for (int i = 0; i < regions.size(); i++) {
                if (regions.get(i).contains(point)) {
                    return parts.get(i);
                }
            }
            return null;
        }

        @Override
        public void prune(Box box, BitSet fragments) {
            List<@Nullable Object> members = index == null ? null : box.members(used.get(0));
            if (index != null && members != null) {
                for (Object member : members) {
                    int part = index.find(member);
                    if (part >= 0) {
                        parts.get(part).prune(box.with(ValueSet.of(used.get(0), member)), fragments);
                    }
                }
                return;
            }
            List<Box> unclaimed = List.of(box);
            for (int i = 0; i < parts.size() && !unclaimed.isEmpty(); i++) {
                List<Box> claimed = regions.get(i).narrow(unclaimed);
                for (Box rows : claimed) {
                    parts.get(i).prune(rows, fragments);
                }
                if (!claimed.isEmpty()) {
                    unclaimed = regions.get(i).complement().narrow(unclaimed);
                }
            }
        }
    }
}

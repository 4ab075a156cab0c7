package dev.atoll.catalog;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A set of rows, described by the dimensions of their table. Unlike a {@link Condition} it has only two truth values. */
sealed interface Region {
    Region ALL = new Intersection(List.of());

    /** Narrowing gives up on a union that would split several boxes into more than this many. */
    int MAX_BOXES = 64;

    /** Takes the values of all dimensions. */
    boolean contains(@Nullable Object[] point);

    Region complement();

    /** Boxes that cover at least the rows which are both in this region and in one of the given boxes. */
    List<Box> narrow(List<Box> boxes);

    record Within(ValueSet values) implements Region {
        @Override
        public boolean contains(@Nullable Object[] point) {
            return values.contains(point[values.dimension().index()]);
        }

        @Override
        public Region complement() {
            return new Within(values.complement());
        }

        @Override
        public List<Box> narrow(List<Box> boxes) {
            List<Box> result = new ArrayList<>();
            for (Box box : boxes) {
                Box narrowed = box.intersect(values);
                if (narrowed != null) {
                    result.add(narrowed);
                }
            }
            return result;
        }
    }

    record Intersection(List<Region> operands) implements Region {
        @Override
        public boolean contains(@Nullable Object[] point) {
            return operands.stream().allMatch(operand -> operand.contains(point));
        }

        @Override
        public Region complement() {
            return new Union(operands.stream().map(Region::complement).toList());
        }

        @Override
        public List<Box> narrow(List<Box> boxes) {
            List<Box> result = boxes;
            for (Region operand : operands) {
                result = operand.narrow(result);
            }
            return result;
        }
    }

    record Union(List<Region> operands) implements Region {
        @Override
        public boolean contains(@Nullable Object[] point) {
            return operands.stream().anyMatch(operand -> operand.contains(point));
        }

        @Override
        public Region complement() {
            return new Intersection(operands.stream().map(Region::complement).toList());
        }

        @Override
        public List<Box> narrow(List<Box> boxes) {
            if (boxes.size() > 1 && (long) boxes.size() * operands.size() > MAX_BOXES) {
                return boxes;
            }
            List<Box> result = new ArrayList<>();
            operands.forEach(operand -> result.addAll(operand.narrow(boxes)));
            return result;
        }
    }

    /** Operands on the same dimension become one, so a condition on one term is always a single {@link Within}. */
    static Region union(List<Region> operands) {
        Map<Integer, List<ValueSet>> byDimension = new TreeMap<>();
        List<Region> result = new ArrayList<>();
        for (Region operand : operands) {
            if (operand.equals(ALL)) {
                return ALL;
            }
            for (Region part : operand instanceof Union union ? union.operands() : List.of(operand)) {
                if (part instanceof Within within) {
                    ValueSet values = within.values();
                    byDimension
                            .computeIfAbsent(values.dimension().index(), index -> new ArrayList<>())
                            .add(values);
                } else {
                    result.add(part);
                }
            }
        }
        byDimension
                .values()
                .forEach(
                        sets -> result.add(new Within(ValueSet.union(sets.get(0).dimension(), sets))));
        return result.size() == 1 ? result.get(0) : new Union(result);
    }

    static Region intersection(List<Region> operands) {
        return union(operands.stream().map(Region::complement).toList()).complement();
    }
}

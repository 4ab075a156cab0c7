package dev.atoll.exec.statistics;

import dev.atoll.catalog.ColumnType;
import dev.atoll.planner.Estimates.ColumnStatistics;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How a column's values are spread. All shares are of the values other than null. */
final class Distribution {
    private static final double SECONDS_PER_DAY = 86_400;

    private final List<Point> points;
    private final double rare;
    private final double least;

    /**
     * A sampled value.
     *
     * @param upTo in an ordered column, the share of the values that are no greater
     * @param common whether the share can be trusted; if not, the value only happens to be a histogram's bound
     */
    record Point(Object value, double share, double upTo, boolean common) {}

    /** The points are ascending, if the column is ordered. {@code least} is the share of what the sample did not show. */
    Distribution(ColumnStatistics column, List<Point> points, double least) {
        this.points = points;
        this.least = least;
        List<Point> common = points.stream().filter(Point::common).toList();
        double rest = 1 - common.stream().mapToDouble(Point::share).sum();
        rare = rest < least ? least : rest / Math.max(1, column.distinct() - common.size());
    }

    static boolean isOrdered(ColumnType type) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL, REAL, DOUBLE, DATE, TIME, TIMESTAMP, INSTANT -> true;
            default -> false;
        };
    }

    /** A value's place on a line; NaN if it has none. Dates and timestamps share a scale. */
    static double position(@Nullable Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay() * SECONDS_PER_DAY;
        } else if (value instanceof LocalDateTime moment) {
            return position(moment.atOffset(ZoneOffset.UTC));
        } else if (value instanceof OffsetDateTime moment) {
            return moment.toEpochSecond() + moment.getNano() / 1e9;
        }
        return value instanceof LocalTime time ? time.toNanoOfDay() / 1e9 : Double.NaN;
    }

    double equalTo(Object value) {
        double position = position(value);
        double share = 0;
        for (Point point : points) {
            if (point.common()
                    && (position(point.value()) == position || point.value().equals(value))) {
                return point.share();
            }
            // The site shows only one spelling of texts that its collation finds equal.
            if (point.common()
                    && value instanceof String text
                    && point.value() instanceof String known
                    && alike(known, text)) {
                share = point.share();
            }
        }
        return share > 0 ? share : rare;
    }

    private static boolean alike(String known, String text) {
        return known.equalsIgnoreCase(text.substring(0, Math.min(text.length(), Sampler.PREFIX)));
    }

    /** The share between two positions, which may be infinite. */
    double between(double low, boolean withLow, double high, boolean withHigh) {
        if (points.isEmpty()) {
            return 1;
        }
        double share = below(high, withHigh) - below(low, !withLow);
        return Math.max(share, low <= high ? Math.min(least, rare) : 0);
    }

    private double below(double position, boolean orEqual) {
        double previous = Double.NaN;
        double before = 0;
        for (Point point : points) {
            double at = position(point.value());
            double under = point.upTo() - point.share();
            if (at == position) {
                return orEqual ? point.upTo() : under;
            } else if (at > position) {
                double part = (position - previous) / (at - previous);
                // Each value between two bounds takes some room, which tells x < 5 from x <= 5.
                double own = Math.min(rare, under - before);
                return Double.isNaN(part) ? before : before + part * (under - before - own) + (orEqual ? own : 0);
            }
            previous = at;
            before = point.upTo();
        }
        return 1;
    }
}

package dev.atoll.benchmarks;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Prints tables a row at a time, as the figures come in. */
final class Markdown {
    private Markdown() {}

    static void table(String title, List<String> header) {
        System.out.println("\n### " + title + "\n");
        System.out.println("| " + String.join(" | ", header) + " |");
        System.out.println("| --- |" + " ---: |".repeat(header.size() - 1));
    }

    /** NaN stands for a figure that was not measured. */
    static void row(String name, double... figures) {
        System.out.println(Arrays.stream(figures)
                .mapToObj(Markdown::figure)
                .collect(Collectors.joining(" | ", "| " + name + " | ", " |")));
    }

    private static String figure(double value) {
        return Double.isNaN(value)
                ? "–"
                : String.format(Locale.ROOT, value >= 100 ? "%,.0f" : value >= 10 ? "%.1f" : "%.2f", value);
    }
}

package dev.atoll.exec.write;

import java.util.Arrays;
import java.util.List;

/** Which generated keys the application asked for: none, the driver's own choice, or columns by name or position. */
public record KeyRequest(boolean wanted, List<String> names, List<Integer> positions) {
    public static final KeyRequest NONE = new KeyRequest(false, List.of(), List.of());
    public static final KeyRequest DEFAULT = new KeyRequest(true, List.of(), List.of());

    public static KeyRequest named(String[] names) {
        return new KeyRequest(true, List.of(names), List.of());
    }

    /** Counted from 1. */
    public static KeyRequest at(int[] positions) {
        return new KeyRequest(true, List.of(), Arrays.stream(positions).boxed().toList());
    }
}

package dev.atoll.tests.logic;

import dev.atoll.catalog.Dbms;
import dev.atoll.tests.Differential;
import dev.atoll.tests.Resources;
import java.io.IOException;
import java.net.JarURLConnection;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.Collectors;

/** Reads the files of sqllogictest from its jar. Their recorded results are ignored: the plain database is the oracle. */
final class Script {
    /** A statement, or a query whose order counts or does not. */
    record Entry(String sql, boolean isQuery, boolean ordered) {}

    private Script() {}

    /** Names such as {@code select1} and {@code random/expr/slt_good_7}, sorted. */
    static List<String> names() throws IOException {
        JarURLConnection jar = (JarURLConnection)
                Script.class.getResource("/test/select1.test").openConnection();
        jar.setUseCaches(false);
        try (JarFile file = jar.getJarFile()) {
            return file.stream()
                    .map(JarEntry::getName)
                    .filter(name -> name.endsWith(".test"))
                    .map(name -> name.substring("test/".length(), name.length() - ".test".length()))
                    .sorted()
                    .toList();
        }
    }

    /** The entries that are meant to succeed on the dialect. */
    static List<Entry> read(String name, Dbms dialect) {
        List<Entry> entries = new ArrayList<>();
        for (String block : Resources.text("/test/" + name + ".test").split("\r?\n\\s*\n", -1)) {
            Deque<String> lines = block.lines()
                    .filter(line -> !line.startsWith("#"))
                    .collect(Collectors.toCollection(ArrayDeque::new));
            boolean applies = true;
            while (!lines.isEmpty() && lines.peek().matches("(skipif|onlyif) .*")) {
                String[] words = lines.pop().split(" ", -1);
                applies &= words[0].equals("onlyif") == words[1].equals(dialect.label());
            }
            if (!applies || lines.isEmpty()) {
                continue;
            }
            String header = lines.pop();
            String sql = lines.stream()
                    .takeWhile(line -> !line.equals("----"))
                    .collect(Collectors.joining(" "))
                    .replaceAll(" +", " ");
            if (header.startsWith("halt")) {
                break;
            } else if (header.startsWith("query")) {
                entries.add(new Entry(sql, true, header.contains("nosort") && Differential.isOrdered(sql)));
            } else if (header.startsWith("statement ok")) {
                entries.add(new Entry(sql, false, false));
            }
        }
        return entries;
    }
}

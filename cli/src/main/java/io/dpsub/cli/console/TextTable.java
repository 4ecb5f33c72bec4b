package io.dpsub.cli.console;

import java.io.PrintWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aligned columns of text. A heading that starts with {@code >} aligns its column to the right. */
public final class TextTable {
  private static final Pattern CONTROL = Pattern.compile("\\p{Cc}");

  private final List<String> headings;
  private final List<List<String>> rows = new ArrayList<>();

  public TextTable(String... headings) {
    this.headings = List.of(headings);
    rows.add(Stream.of(headings).map(h -> h.startsWith(">") ? h.substring(1) : h).toList());
  }

  /** Users' text must not move the cursor or start an escape sequence. */
  public static String printable(String text) {
    return CONTROL.matcher(text).replaceAll(" ");
  }

  /** Adds a row; a null cell is empty. */
  public TextTable row(@Nullable Object... cells) {
    rows.add(Arrays.stream(cells).map(cell -> printable(Objects.toString(cell, ""))).toList());
    return this;
  }

  public void print(PrintWriter out) {
    int[] widths = new int[headings.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < row.size(); i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    for (List<String> row : rows) {
      StringJoiner line = new StringJoiner("  ");
      for (int i = 0; i < row.size(); i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        line.add(headings.get(i).startsWith(">") ? padding + row.get(i) : row.get(i) + padding);
      }
      out.println(line.toString().stripTrailing());
    }
  }
}

package io.dpsub.cli.console;

import java.time.Duration;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.TypeConversionException;

/** Times as people type and read them. */
public final class Durations {
  private static final Pattern TYPED =
      Pattern.compile("(\\d{1,6}(?:\\.\\d+)?) ?(ms|s|m|min|h)?", Pattern.CASE_INSENSITIVE);

  private Durations() {}

  /** Reads {@code 500ms}, {@code 30s}, {@code 2m} or {@code 1h}; a bare number is seconds. */
  public static Duration parse(String text) {
    Matcher typed = TYPED.matcher(text.strip());
    if (typed.matches()) {
      long unit =
          switch (Objects.requireNonNullElse(typed.group(2), "s").toLowerCase(Locale.ROOT)) {
            case "ms" -> 1;
            case "s" -> 1_000;
            case "h" -> 3_600_000;
            default -> 60_000;
          };
      long millis = Math.round(Double.parseDouble(typed.group(1)) * unit);
      if (millis > 0 && millis <= Duration.ofDays(7).toMillis()) {
        return Duration.ofMillis(millis);
      }
    }
    throw new TypeConversionException(
        "'" + text + "' is not a time between 1ms and 168h, such as 500ms, 30s or 2m");
  }

  /**
   * Three significant digits or so, with a unit: {@code 0.42 ms}, {@code 118 ms}, {@code 2.31 s}.
   */
  public static String format(double millis) {
    double value = Math.abs(millis) < 1000 ? millis : millis / 1000;
    int decimals = Math.abs(value) < 10 ? 2 : Math.abs(value) < 100 ? 1 : 0;
    String unit = Math.abs(millis) < 1000 ? " ms" : " s";
    return String.format(Locale.ROOT, "%." + decimals + "f", value) + unit;
  }
}

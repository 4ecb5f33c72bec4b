package io.dpsub.pin;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a timeout as the server does. */
final class TimeSetting {
  /** The server takes a leading zero for an octal number. */
  private static final Pattern TIME =
      Pattern.compile("\\s*((?:0|[1-9]\\d{0,9})(?:\\.\\d+)?)\\s*(|us|ms|s|min|h|d)\\s*");

  private TimeSetting() {}

  /** Negative if the text is not understood. */
  static long millis(String text) {
    if (text.equals("0")) {
      return 0;
    }
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      return -1;
    }
    double unit =
        switch (time.group(2)) {
          case "us" -> 0.001;
          case "s" -> 1000;
          case "min" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> 1;
        };
    return (long) Math.rint(Double.parseDouble(time.group(1)) * unit);
  }
}

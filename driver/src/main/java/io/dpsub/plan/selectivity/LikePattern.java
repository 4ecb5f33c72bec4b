package io.dpsub.plan.selectivity;

/** The pattern of a LIKE or ILIKE. Matching takes at most the product of the two lengths. */
public record LikePattern(String pattern, boolean ignoresCase) {
  /** The text that every match starts with. */
  String prefix() {
    int end = 0;
    while (end < pattern.length() && !isSpecial(pattern.charAt(end))) {
      end++;
    }
    return pattern.substring(0, end);
  }

  /** How many characters must match as they are. */
  int fixedCharacters() {
    int fixed = 0;
    for (int i = 0; i < pattern.length(); i++) {
      fixed += isSpecial(pattern.charAt(i)) ? 0 : 1;
    }
    return fixed;
  }

  private static boolean isSpecial(char c) {
    return c == '%' || c == '_' || c == '\\';
  }

  public boolean matches(String text) {
    int at = 0;
    int next = 0;
    int afterPercent = -1;
    int retry = 0;
    while (at < text.length()) {
      boolean more = next < pattern.length();
      int escape = more && pattern.charAt(next) == '\\' ? 1 : 0;
      if (more && pattern.charAt(next) == '%') {
        afterPercent = ++next;
        retry = at;
      } else if (more && (pattern.charAt(next) == '_' || isAt(next + escape, text.charAt(at)))) {
        next += 1 + escape;
        at++;
      } else if (afterPercent >= 0) {
        next = afterPercent;
        at = ++retry;
      } else {
        return false;
      }
    }
    while (next < pattern.length() && pattern.charAt(next) == '%') {
      next++;
    }
    return next == pattern.length();
  }

  private boolean isAt(int position, char c) {
    return position < pattern.length()
        && (pattern.charAt(position) == c
            || (ignoresCase
                && Character.toLowerCase(pattern.charAt(position)) == Character.toLowerCase(c)));
  }
}

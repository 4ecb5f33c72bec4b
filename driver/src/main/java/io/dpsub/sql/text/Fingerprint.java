package io.dpsub.sql.text;

import io.dpsub.sql.text.Token.Kind;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * What statements have in common when they differ only in literals, parameters, the length of lists
 * of those, letter case, spacing and comments.
 *
 * @param shape the text with all of that masked
 * @param digest a hash of the shape, in hex
 */
public record Fingerprint(String shape, String digest) {
  private static final int DIGEST_BYTES = 16;
  private static final int TAG_LENGTH = 8;

  /** More than shortening a list ever looks back. Earlier pieces need no string of their own. */
  private static final int PIECES_KEPT = 64;

  private static final String MASK = "?";
  private static final List<String> TWO_VALUES = List.of(MASK, ",", MASK);
  private static final List<String> TWO_ROWS = List.of("(", MASK, ")", ",", "(", MASK, ")");

  public static Fingerprint of(StatementText text) {
    return text.fingerprint();
  }

  static Fingerprint compute(StatementText text) {
    StringBuilder shape = new StringBuilder();
    List<String> pieces = new ArrayList<>();
    Lexer lexer = text.lexer();
    boolean afterOperand = false;
    boolean signed = false;
    char previous = '(';
    while (lexer.hasNext()) {
      Kind kind = lexer.next();
      if (!kind.significant()) {
        continue;
      }
      String piece = masked(kind, lexer);
      if (signed && kind == Kind.NUMBER) {
        pieces.remove(pieces.size() - 1);
      }
      if (!piece.equals(";")) {
        pieces.add(piece);
        shortenList(pieces);
      }
      signed = piece.equals("-") && !afterOperand;
      afterOperand = endsOperand(kind, piece);
      if (pieces.size() == 2 * PIECES_KEPT) {
        previous = moveSpaced(pieces.subList(0, PIECES_KEPT), previous, shape);
      }
    }
    moveSpaced(pieces, previous, shape);
    String masked = shape.toString();
    return new Fingerprint(masked, digestOf(masked));
  }

  /** The start of the digest, which rewritten SQL carries in a comment. */
  public String tag() {
    return tagOf(digest);
  }

  public static String tagOf(String digest) {
    return digest.substring(0, TAG_LENGTH);
  }

  private static String masked(Kind kind, Lexer lexer) {
    return switch (kind) {
      case STRING, NUMBER, MARKER, NUMBERED_MARKER, INVALID -> MASK;
      case WORD -> Names.fold(lexer.text());
      default -> lexer.text();
    };
  }

  private static boolean endsOperand(Kind kind, String piece) {
    return switch (kind) {
      case OPERATOR -> false;
      case PUNCTUATION -> piece.equals(")") || piece.equals("]");
      case WORD -> !Keywords.isReserved(piece) && !piece.equals("between");
      default -> true;
    };
  }

  /** Drops the newest item of a list when it repeats the one before: {@code ?} or {@code (?)}. */
  private static void shortenList(List<String> pieces) {
    String last = pieces.get(pieces.size() - 1);
    if (last.equals(MASK)) {
      dropRepeat(pieces, TWO_VALUES);
    } else if (last.equals(")")) {
      dropRepeat(pieces, TWO_ROWS);
    }
  }

  private static void dropRepeat(List<String> pieces, List<String> repeat) {
    int size = pieces.size();
    if (size >= repeat.size() && pieces.subList(size - repeat.size(), size).equals(repeat)) {
      pieces.subList(size - repeat.size() / 2 - 1, size).clear();
    }
  }

  /** Takes and returns the first character of the last piece that was moved. */
  private static char moveSpaced(List<String> pieces, char before, StringBuilder shape) {
    char previous = before;
    for (String piece : pieces) {
      if ("([.:".indexOf(previous) < 0 && ")],.:".indexOf(piece.charAt(0)) < 0) {
        shape.append(' ');
      }
      shape.append(piece);
      previous = piece.charAt(0);
    }
    pieces.clear();
    return previous;
  }

  public static String digestOf(String shape) {
    try {
      byte[] hash =
          MessageDigest.getInstance("SHA-256").digest(shape.getBytes(StandardCharsets.UTF_8));
      return HexFormat.of().formatHex(hash, 0, DIGEST_BYTES);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}

package io.dpsub.it.fuzz.shapes;

import static io.dpsub.it.fuzz.Fragment.Kind.OPTIONAL;

import io.dpsub.it.fuzz.Dice;
import io.dpsub.it.fuzz.Fragment;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How one statement's author writes what can be written in several ways. */
final class Spelling {
  private enum Author {
    PERSON,
    HIBERNATE,
    JOOQ
  }

  private final Dice dice;
  private final String schema;
  private final Oddities oddities;
  private final Author author;
  private final int percentBare;

  Spelling(Dice dice, String schema, Oddities oddities) {
    this.oddities = oddities;
    this.dice = dice;
    this.schema = schema;
    author = dice.percent(70) ? Author.PERSON : dice.pick(List.of(Author.HIBERNATE, Author.JOOQ));
    percentBare = author == Author.PERSON ? dice.pick(List.of(0, 30, 100)) : 0;
  }

  String name(String name) {
    return author == Author.JOOQ ? '"' + name + '"' : name;
  }

  String table(String name) {
    return author == Author.JOOQ || dice.percent(3) ? name(schema) + "." + name(name) : name(name);
  }

  String alias(char letter) {
    return author == Author.HIBERNATE ? letter + "1_0" : String.valueOf(letter);
  }

  String as() {
    return author == Author.JOOQ || (author == Author.PERSON && dice.percent(20)) ? " AS " : " ";
  }

  boolean omitsAlias() {
    return dice.percent(author == Author.JOOQ ? 60 : author == Author.PERSON ? 25 : 0);
  }

  boolean omitsQualifier() {
    return dice.percent(percentBare);
  }

  boolean joinsByName() {
    return author != Author.HIBERNATE && oddities.percent(4, 12);
  }

  /** With a schema it is the built-in one, even for a type that has its own. */
  String operator(String symbol, boolean mayQualify) {
    if (mayQualify && oddities.percent(6)) {
      return " OPERATOR(pg_catalog." + symbol + ") ";
    }
    return author == Author.HIBERNATE ? symbol : " " + symbol + " ";
  }

  String outerJoin(String side) {
    return " " + side + (author == Author.JOOQ || dice.percent(10) ? " OUTER JOIN " : " JOIN ");
  }

  /** jOOQ puts every AND and OR in parentheses. */
  String conjunction() {
    return author == Author.JOOQ || dice.percent(4) ? "(@)" : "@";
  }

  Fragment cut(Fragment rows, @Nullable Fragment offset) {
    if (oddities.percent(2)) {
      return OPTIONAL.of(" LIMIT @ OFFSET @", Long.MAX_VALUE, rows);
    }
    if (author == Author.PERSON && dice.percent(6)) {
      String limit =
          dice.pick("", " LIMIT ALL", " LIMIT NULL", " FETCH FIRST ROW ONLY", " LIMIT 1 + 1");
      return OPTIONAL.of(" OFFSET @" + limit, rows);
    }
    if (author == Author.PERSON && dice.percent(75)) {
      return offset == null
          ? OPTIONAL.of(" LIMIT @", rows)
          : OPTIONAL.of(" LIMIT @ OFFSET @", rows, offset);
    }
    return OPTIONAL.of(
        "@ FETCH @ @ ROWS @",
        offset == null ? "" : OPTIONAL.of(" OFFSET @ ROWS", offset),
        author == Author.JOOQ ? "NEXT" : "FIRST",
        rows,
        dice.percent(6) ? "WITH TIES" : "ONLY");
  }

  Fragment finished(Fragment statement) {
    if (author != Author.PERSON) {
      return statement.respelled(
          text -> text.contains("\"") ? text : text.toLowerCase(Locale.ROOT));
    }
    // Spliced text must neither run into its neighbour nor end up inside a comment.
    return switch (dice.between(0, 15)) {
      case 0 -> statement.respelled(text -> text.replace(" (", "(").replace(") ", ")"));
      case 1 ->
          statement.respelled(
              text -> text.replaceAll("(?= (WHERE|AND|OR|ON|GROUP|AS) |\\))", " -- c\n"));
      default -> statement;
    };
  }
}

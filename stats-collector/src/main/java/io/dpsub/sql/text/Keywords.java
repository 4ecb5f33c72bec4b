package io.dpsub.sql.text;

import java.util.Set;

/** The words that PostgreSQL does not take for a column, table or alias unless they are quoted. */
public final class Keywords {
  private static final Set<String> RESERVED =
      words(
          """
          all analyse analyze and any array as asc asymmetric authorization binary both case cast
          check collate collation column concurrently constraint create cross current_catalog
          current_date current_role current_schema current_time current_timestamp current_user
          default deferrable desc distinct do else end except false fetch for foreign freeze from
          full grant group having ilike in initially inner intersect into is isnull join lateral
          leading left like limit localtime localtimestamp natural not notnull null offset on only
          or order outer overlaps placing primary references returning right select session_user
          similar some symmetric system_user table tablesample then to trailing true union unique user using
          variadic verbose when where window with
          """);

  private Keywords() {}

  public static boolean isReserved(String word) {
    return RESERVED.contains(word);
  }

  public static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+"));
  }
}

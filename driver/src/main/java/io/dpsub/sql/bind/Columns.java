package io.dpsub.sql.bind;

import io.dpsub.stats.Column;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names of a relation's columns, and the tables whose catalog entries they rest on. */
public final class Columns {
  static final Columns UNKNOWN = new Columns(List.of(), Map.of(), true);

  /** The server allows no wider row, and without a limit a chain of CTEs could double it often. */
  static final int WIDEST = 1664;

  private static final int ABSENT = -1;
  private static final int REPEATED = -2;

  private final List<String> names;
  private final Map<RelationName, Table> tables;
  private final boolean open;
  private final Map<String, Integer> positions;

  private Columns(List<String> names, Map<RelationName, Table> tables, boolean open) {
    this.names = names;
    this.tables = tables;
    this.open = open;
    positions = new HashMap<>(2 * names.size());
    for (int i = 0; i < names.size(); i++) {
      positions.merge(names.get(i), i, (one, other) -> REPEATED);
    }
  }

  /** With {@code open}, there may be more columns, whose names are not known. */
  static Columns named(List<String> names, boolean open) {
    return new Columns(names, Map.of(), open);
  }

  static Columns stored(RelationName name, Table table) {
    List<String> names = new ArrayList<>(table.columns().size());
    table.columns().forEach(column -> names.add(column.name()));
    return new Columns(names, Map.of(name, table), false);
  }

  static Columns concatenated(List<Columns> parts) {
    List<String> names = new ArrayList<>();
    Map<RelationName, Table> tables = new HashMap<>();
    boolean open = false;
    for (Columns part : parts) {
      names.addAll(part.names);
      tables.putAll(part.tables);
      open |= part.open;
      if (names.size() > WIDEST) {
        return UNKNOWN;
      }
    }
    return new Columns(names, tables, open);
  }

  /** Which names an alias list hides depends on positions, and those are certain only in text. */
  Columns renamed(List<String> aliases) {
    if (aliases.isEmpty()) {
      return this;
    }
    if (open || !tables.isEmpty() || aliases.size() > names.size()) {
      return named(aliases, true);
    }
    List<String> renamed = new ArrayList<>(aliases);
    renamed.addAll(names.subList(aliases.size(), names.size()));
    return named(renamed, false);
  }

  public List<String> names() {
    return names;
  }

  /** The tables, as the statement spells them. */
  public Set<RelationName> tables() {
    return tables.keySet();
  }

  public boolean open() {
    return open;
  }

  /** 0, 1, or 2 for any more. */
  int count(String name) {
    int position = position(name);
    return position == ABSENT ? 0 : position == REPEATED ? 2 : 1;
  }

  /** Negative unless exactly one column has this name. */
  int position(String name) {
    return positions.getOrDefault(name, ABSENT);
  }

  /** The facts that it takes to spell all of them out. */
  public List<Claim> claimsOfCompleteness() {
    List<Claim> claims = new ArrayList<>();
    tables.forEach(
        (name, table) ->
            claims.add(
                new Claim.HasOnly(name, table.columns().stream().map(Column::name).toList())));
    return claims;
  }

  /** Adds the facts that {@link #count} rests on for this name. */
  public void justify(String name, Set<Claim> facts) {
    tables.forEach(
        (table, stored) ->
            facts.add(new Claim.HasColumn(table, name, stored.column(name) != null)));
  }
}

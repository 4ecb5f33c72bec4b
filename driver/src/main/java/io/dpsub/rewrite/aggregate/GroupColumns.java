package io.dpsub.rewrite.aggregate;

import io.dpsub.rewrite.Unsound;
import io.dpsub.rewrite.parts.BlockEdit;
import io.dpsub.rewrite.parts.Sql;
import io.dpsub.sql.bind.CatalogFacts;
import io.dpsub.sql.bind.ItemColumn;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.SqlWriter;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** The select list and the GROUP BY of one group, which grow as the text around it is written. */
final class GroupColumns {
  static final String STEM = "branch";

  final String alias;

  /** The keys that are plain columns. */
  final Set<ItemColumn> keyColumns = new HashSet<>();

  private final BlockEdit edit;
  private final Map<RewrittenSql, Integer> positions = new HashMap<>();
  private final List<Sql> values = new ArrayList<>();
  private final Set<Integer> keys = new TreeSet<>();
  private final Map<ItemColumn, Sql> spellings = new LinkedHashMap<>();

  GroupColumns(BlockEdit edit) {
    this.edit = edit;
    alias = edit.freshName(STEM);
  }

  /** Adds a value, and returns its name outside. */
  Sql value(Sql value) {
    return column(position(value));
  }

  /** Adds a key, which shows any one of the values that are equal. */
  Sql key(Sql value) {
    int position = position(value);
    keys.add(position);
    return column(position);
  }

  /** Keeps values of a key apart that are equal but can be told apart, as 1.0 and 1.00 can. */
  void keepApart(ItemColumn column, Sql value) {
    String type = Unsound.TYPE.ifNull(edit.properties().type(column));
    CatalogFacts catalog = edit.statement().catalog();
    if (type.equals("bpchar")) {
      Unsound.OVERLOADED.unless(catalog.isStandard("octet_length"));
      spellings.put(column, Sql.of("octet_length(%s)", value));
    } else if (!edit.properties().equalIsIdentical(column)) {
      Unsound.OVERLOADED.unless(catalog.types(Set.of(type, "text")).isEmpty());
      spellings.put(column, Sql.of("CAST(%s AS text)", value));
    }
  }

  /** Whether two of its rows can have equal keys. */
  boolean splitsKeys() {
    return !spellings.isEmpty();
  }

  Sql selectList() {
    return out ->
        Sql.list(
                values.isEmpty()
                    ? List.of(Sql.text("1 AS " + label(0)))
                    : IntStream.range(0, values.size())
                        .mapToObj(i -> Sql.of("%s AS " + label(i + 1), values.get(i)))
                        .toList())
            .accept(out);
  }

  /** Without keys the aggregates would yield a row where the join has none. */
  Sql grouping() {
    return out -> {
      List<Sql> all = new ArrayList<>();
      keys.forEach(position -> all.add(Sql.text(position.toString())));
      all.addAll(spellings.values());
      (all.isEmpty() ? Sql.text("HAVING count(*) > 0") : Sql.of("GROUP BY %s", Sql.list(all)))
          .accept(out);
    };
  }

  private int position(Sql value) {
    SqlWriter writer = new SqlWriter(edit.statement().text());
    value.accept(writer);
    return positions.computeIfAbsent(
        writer.result(),
        text -> {
          values.add(value);
          return values.size();
        });
  }

  private Sql column(int position) {
    return Sql.text(alias + "." + label(position));
  }

  private String label(int position) {
    return alias + "_" + position;
  }
}

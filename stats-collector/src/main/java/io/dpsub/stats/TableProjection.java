package io.dpsub.stats;

import io.dpsub.sql.text.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A projection that the role may read.
 *
 * @param rows roughly how many a reader goes through
 * @param witness for its view
 * @param fresh whether it covers the table, or one of its partitions
 * @param maintainable whether the login may merge and rebuild it
 */
public record TableProjection(
    String name,
    ProjectionDefinition definition,
    double rows,
    Witness witness,
    boolean fresh,
    boolean maintainable) {
  private static final int ROWS_PER_PAGE = 50;

  public TableProjection {
    Objects.requireNonNull(name);
    Objects.requireNonNull(definition);
    Objects.requireNonNull(witness);
  }

  public RelationName view() {
    return new RelationName(ProjectionDefinition.SCHEMA, name);
  }

  /** Its view as a small table, whose keys have the statistics of the columns behind them. */
  public Table asTable(Table source) {
    List<Column> columns =
        new ArrayList<>(
            List.of(
                new Column(definition.version(), "bool", null),
                new Column(ProjectionDefinition.WEIGHT, "int8", null)));
    for (int i = 0; i < definition.keys().size(); i++) {
      ProjectionDefinition.Key key = definition.keys().get(i);
      Column plain = key.enumType() == null ? source.column(Names.parse(key.expression())) : null;
      columns.add(
          new Column(
              "key" + (i + 1),
              key.type(),
              plain == null ? null : plain.statistics(),
              null,
              false,
              plain == null ? null : plain.declared(),
              false));
    }
    for (int i = 0; i < definition.measures().size(); i++) {
      columns.add(new Column("count" + (i + 1), "int8", null));
      String summed = definition.measures().get(i).summedType();
      if (summed != null) {
        columns.add(
            new Column("sum" + (i + 1), summed.matches("int[24]") ? "int8" : "numeric", null));
      }
    }
    return new Table(
        ProjectionDefinition.SCHEMA,
        name,
        rows,
        Math.ceil(rows / ROWS_PER_PAGE),
        true,
        columns,
        List.of(),
        List.of(),
        List.of(),
        null,
        List.of());
  }
}

package io.dpsub.rewrite;

import io.dpsub.sql.bind.BoundQuery;
import io.dpsub.sql.bind.BoundSelect;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.bind.FromItem;
import io.dpsub.sql.bind.Origin;
import io.dpsub.sql.syntax.QuerySyntax;
import io.dpsub.sql.text.Edit;
import io.dpsub.sql.text.Names;
import io.dpsub.sql.text.Refusal;
import io.dpsub.sql.text.RewrittenSql;
import io.dpsub.sql.text.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Undoes, for a person to read, what the normal form wrote and the finished text does not need. */
public final class PlainSpelling {
  private static final Pattern NUMBERED = Pattern.compile("(.+?)(_\\d+)+");

  private PlainSpelling() {}

  /** The text is that of a form of the original. */
  public static RewrittenSql of(RewrittenSql form, BoundStatement original) {
    BoundStatement statement;
    try {
      statement = BoundStatement.of(original.text().withBody(form.text()), original.catalog());
    } catch (Refusal pastALimit) {
      return form;
    }
    RelationNames names = new RelationNames(statement);
    Map<FromItem, BoundQuery> blocks = new LinkedHashMap<>();
    statement
        .ownQueries()
        .forEach(query -> query.fromItems().forEach(item -> blocks.put(item, query)));
    List<Edit> edits = new ArrayList<>();
    blocks.forEach(
        (item, block) -> {
          var given = NUMBERED.matcher(Objects.requireNonNullElse(item.name(), ""));
          if (given.matches()
              && !original.text().mentions(given.group())
              && !isAmbiguous(statement, item, given.group(1))
              && blocks.entrySet().stream()
                  .filter(other -> given.group(1).equals(names.of(other.getKey())))
                  .noneMatch(
                      other ->
                          block.fromItems().contains(other.getKey())
                              || hides(statement, block, other.getKey())
                              || hides(statement, other.getValue(), item))) {
            names.rename(item, given.group(1));
            if (item.origin() instanceof Origin.Stored stored
                && stored.name().name().equals(given.group(1))
                && item.columnAliases().isEmpty()) {
              edits.add(new Edit(item.span(), out -> out.verbatim(item.contentSpan())));
            }
          }
        });
    for (BoundSelect select : statement.ownSelects()) {
      for (QuerySyntax.Item item : select.select().items()) {
        String label = item.alias();
        String suffix = label == null ? null : " AS " + Names.quote(label);
        if (suffix != null
            && statement.text().at(item.span()).endsWith(suffix)
            && Objects.equals(label, statement.label(item.value()))) {
          edits.add(
              new Edit(
                  item.span(),
                  out ->
                      out.copy(
                          new Span(item.span().start(), item.span().end() - suffix.length()))));
        }
      }
    }
    edits.addAll(names.declarations());
    statement.names().stream()
        .filter(name -> name.path().size() > 1 || name.star())
        .forEach(name -> names.qualified(name).ifPresent(edits::add));
    return new RewrittenSql(statement.edited(edits).result().text(), form.parameterOrder());
  }

  /** A name without a qualifier could find another thing. */
  private static boolean isAmbiguous(BoundStatement statement, FromItem item, String wanted) {
    return statement.names().stream()
        .anyMatch(
            name ->
                name.path().size() == 1
                    && !name.star()
                    && (name.path().get(0).equals(wanted)
                        || name.path().get(0).equals(item.name())));
  }

  /** Whether a relation of this block would stand between an outer one and a name for that. */
  private static boolean hides(BoundStatement statement, BoundQuery block, FromItem outer) {
    return !block.span().contains(outer.span())
        && statement.namesIn(block.span()).stream()
            .anyMatch(name -> outer.equals(statement.reference(name).owner()));
  }
}

package io.dpsub.optimizer;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.rewrite.Derivation;
import io.dpsub.rewrite.rules.Rules;
import io.dpsub.sql.bind.BoundStatement;
import io.dpsub.sql.text.StatementText;
import io.dpsub.stats.Catalog;
import io.dpsub.stats.RelationName;
import io.dpsub.stats.Routine;
import io.dpsub.stats.Table;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** A rule must not rely on what a name means in PostgreSQL once a user has overloaded it. */
class OverloadsTest {
  /** Each is a rule, the names that it relies on, a piece of the form that does, and the SQL. */
  static final String CASES =
      """
      not-in | = <> | EXISTS | SELECT 1 FROM a WHERE k NOT IN (SELECT k FROM b)
      subquery-to-exists | > count | EXISTS | SELECT 1 FROM a WHERE (SELECT count(*) FROM b) > 0
      join-to-exists | max | EXISTS | SELECT max(x) FROM a JOIN b ON b.k = a.k
      push-keys | = max | LIMIT | SELECT k, max(y) FROM b WHERE k = 1 GROUP BY k
      null-safe-join | min | ARRAY | SELECT 1 FROM a, (SELECT min(y) m FROM b) s \
      WHERE m IS NOT DISTINCT FROM x
      inline-cte | abs + int8 | NOT | WITH s AS (SELECT sum(abs(x) + k::int8) FROM a) \
      SELECT 1 FROM s, s t
      aggregate-first | sum * min | dpsub | SELECT count(*), min(y) FROM a JOIN b ON b.k = a.k
      aggregate-first | abs - | dpsub | SELECT sum(abs(y) - 1) FROM a JOIN b ON b.k = a.k
      aggregate-first | array_agg unnest | unnest | SELECT count(DISTINCT y), count(DISTINCT z) \
      FROM a LEFT JOIN b ON b.k = a.id LEFT JOIN c ON c.k = a.id
      aggregate-first | octet_length | octet_length | SELECT min(o.code || a.x) \
      FROM a LEFT JOIN orders o ON o.id = a.k
      aggregate-first | numeric | AS text | SELECT sum(w.k * a.x) \
      FROM a LEFT JOIN wide w ON w.n = a.k
      """;

  @TestFactory
  Stream<DynamicTest> overloads() {
    return CASES
        .lines()
        .map(line -> line.split(" \\| "))
        .flatMap(parts -> Stream.of(parts[1].split(" ")).map(name -> test(parts, name)));
  }

  private static DynamicTest test(String[] parts, String name) {
    return DynamicTest.dynamicTest(
        parts[0] + " relies on " + name,
        () -> {
          assertThat(forms(parts[0], parts[3], "")).anyMatch(form -> form.contains(parts[2]));
          assertThat(forms(parts[0], parts[3], name)).noneMatch(form -> form.contains(parts[2]));
        });
  }

  static List<String> forms(String rule, String sql, String overloaded) {
    Catalog catalog = new Overloading(new SmallCatalog(), overloaded);
    Derivation written =
        Derivation.of(BoundStatement.of(StatementText.of(sql, true, true), catalog));
    return Rules.ALL.stream()
        .filter(each -> each.name().equals(rule))
        .flatMap(each -> written.sites(each).stream())
        .map(site -> written.resolved().statement().edited(site.edits()).result().text())
        .toList();
  }

  /** A catalog in which users have code of their own for one function, operator or type. */
  private record Overloading(Catalog plain, String name) implements Catalog {
    @Override
    public Map<RelationName, Table> tables(Set<RelationName> names) {
      return plain.tables(names);
    }

    @Override
    public Map<String, Routine> functions(Set<String> names) {
      Map<String, Routine> found = new HashMap<>(plain.functions(names));
      found.computeIfPresent(name, (any, own) -> users(own.aggregate()));
      return found;
    }

    @Override
    public Map<String, Routine> operators(Set<String> symbols) {
      return functions(symbols);
    }

    @Override
    public Map<String, Routine> types(Set<String> names) {
      return names.contains(name) ? Map.of(name, users(false)) : Map.of();
    }

    private static Routine users(boolean aggregate) {
      return new Routine(false, true, false, false, aggregate);
    }
  }
}

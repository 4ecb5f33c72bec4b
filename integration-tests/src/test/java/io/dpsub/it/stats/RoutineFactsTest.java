package io.dpsub.it.stats;

import static org.assertj.core.api.Assertions.assertThat;

import io.dpsub.stats.Catalog;
import io.dpsub.stats.Routine;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class RoutineFactsTest extends StatisticsFixture {
  private final Catalog catalog = catalog(collector(database));

  @Test
  void knowsTheBuiltInOnes() {
    assertFacts(
        catalog::functions,
        Map.of(
            "lower", "built-in strict",
            "concat", "built-in",
            "now", "built-in strict",
            "random", "built-in strict volatile",
            "sum", "built-in aggregate",
            "rank", "built-in aggregate",
            "system", "missing",
            "suppress_redundant_updates_trigger", "missing",
            "no_such_function", "missing"));
    assertFacts(
        catalog::operators, Map.of("=", "built-in strict", "||", "built-in", "=^=", "missing"));
  }

  @Test
  void followsUsersFunctionsIntoTheirBodies() throws SQLException {
    database.execute(
        """
        CREATE TABLE t (n int);
        CREATE FUNCTION pure(int) RETURNS int LANGUAGE sql IMMUTABLE STRICT AS 'SELECT abs($1) + 1';
        CREATE FUNCTION reads(int) RETURNS int LANGUAGE sql STABLE AS 'SELECT max(n) FROM t';
        CREATE FUNCTION calls_pure(i int) RETURNS int LANGUAGE plpgsql IMMUTABLE
          AS 'BEGIN IF i > 0 THEN RETURN calls_pure(i - 1); END IF; RETURN pure(i); END';
        CREATE FUNCTION calls_reads(int) RETURNS int LANGUAGE sql STABLE RETURN public.reads($1);
        CREATE FUNCTION unlabelled() RETURNS int LANGUAGE sql RETURN 1;
        CREATE FUNCTION mislabelled() RETURNS float8 LANGUAGE sql IMMUTABLE AS 'SELECT random()';
        CREATE FUNCTION by_default(x float8 = random()) RETURNS float8 LANGUAGE sql IMMUTABLE RETURN x;
        CREATE FUNCTION many(VARIADIC int[]) RETURNS int LANGUAGE sql IMMUTABLE STRICT RETURN 1;
        CREATE SCHEMA elsewhere;
        CREATE FUNCTION elsewhere.upper(int) RETURNS int LANGUAGE sql IMMUTABLE RETURN 1;
        CREATE FUNCTION atomic_reads() RETURNS int LANGUAGE sql STABLE
          BEGIN ATOMIC SELECT max(n) FROM t; END""");
    Map<String, String> expected =
        Map.of(
            "pure", "strict",
            "reads", "reads",
            "calls_pure", "",
            "calls_reads", "reads",
            "atomic_reads", "reads",
            "unlabelled", "volatile",
            "mislabelled", "volatile",
            "by_default", "volatile",
            "many", "",
            "upper", "");
    try (Connection locking = uncommitted(database, "LOCK t")) {
      assertFacts(catalog::functions, expected);
      locking.rollback();
    }
  }

  @Test
  void aggregatesAndOperatorsTakeTheFactsOfTheirFunctions() throws SQLException {
    database.execute(
        """
        CREATE TABLE t (n int);
        CREATE FUNCTION noisy(int, int) RETURNS int LANGUAGE sql VOLATILE STRICT RETURN $1 + $2;
        CREATE FUNCTION looks(int) RETURNS int LANGUAGE sql STABLE AS 'TABLE t';
        CREATE FUNCTION lenient(text, int) RETURNS bool LANGUAGE sql IMMUTABLE RETURN $1 IS NULL;
        CREATE AGGREGATE plain_sum(int) (SFUNC = int4pl, STYPE = int);
        CREATE AGGREGATE noisy_sum(int) (SFUNC = noisy, STYPE = int);
        CREATE AGGREGATE looking_sum(int) (SFUNC = int4pl, STYPE = int, FINALFUNC = looks);
        CREATE OPERATOR +~ (LEFTARG = int, RIGHTARG = int, FUNCTION = noisy);
        CREATE OPERATOR = (LEFTARG = text, RIGHTARG = int, FUNCTION = lenient);
        CREATE FUNCTION uses_operator(int) RETURNS int LANGUAGE sql IMMUTABLE AS 'SELECT $1 +~ 1'""");
    assertFacts(
        catalog::functions,
        Map.of(
            "plain_sum", "aggregate",
            "noisy_sum", "volatile aggregate",
            "looking_sum", "reads aggregate",
            "uses_operator", "volatile"));
    assertFacts(catalog::operators, Map.of("+~", "strict volatile", "=", ""));
  }

  @Test
  void knowsWhatCanSwallowACancelOrReturnASet() throws SQLException {
    database.execute(
        """
        CREATE FUNCTION raises() RETURNS int LANGUAGE plpgsql IMMUTABLE AS $$BEGIN RAISE EXCEPTION 'no'; END$$;
        CREATE FUNCTION catches(int, int) RETURNS int LANGUAGE plpgsql IMMUTABLE
          AS 'BEGIN RETURN 1; EXCEPTION WHEN operator_intervention THEN RETURN NULL; END';
        CREATE FUNCTION calls() RETURNS int LANGUAGE sql IMMUTABLE RETURN catches(1, 2);
        CREATE AGGREGATE sum(int) (SFUNC = catches, STYPE = int);
        CREATE DOMAIN checked AS int CHECK (calls() = 1);
        CREATE FUNCTION converts(int) RETURNS checked LANGUAGE plpgsql IMMUTABLE AS 'BEGIN RETURN $1; END'""");
    assertFacts(
        catalog::functions,
        Map.of(
            "raises",
            "",
            "catches",
            "swallows",
            "calls",
            "swallows",
            "sum",
            "aggregate swallows",
            "converts",
            "swallows",
            "generate_series",
            "built-in strict set"));
  }

  @Test
  void typesAnswerForTheirCastsChecksAndParts() throws SQLException {
    database.execute(
        """
        CREATE SEQUENCE counter;
        CREATE DOMAIN counted AS int CHECK (nextval('counter') > 0);
        CREATE DOMAIN recounted AS counted;
        CREATE DOMAIN positive AS int CHECK (VALUE > 0);
        CREATE TYPE pair AS (a text, b counted);
        CREATE TYPE mood AS ENUM ('sad'); CREATE TYPE plain AS ENUM ('one');
        CREATE FUNCTION glad(mood) RETURNS bool LANGUAGE sql IMMUTABLE RETURN $1 IS NULL;
        CREATE CAST (mood AS bool) WITH FUNCTION glad;
        CREATE FUNCTION weight(point) RETURNS float8 LANGUAGE sql STRICT RETURN 1;
        CREATE CAST (point AS float8) WITH FUNCTION weight;
        CREATE FUNCTION declares() RETURNS int LANGUAGE plpgsql IMMUTABLE
          AS 'DECLARE n Counted := 1; BEGIN RETURN n; END';
        CREATE FUNCTION takes(counted[]) RETURNS int LANGUAGE sql IMMUTABLE RETURN 1""");
    assertFacts(
        catalog::types,
        Map.of(
            "counted",
            "strict volatile",
            "recounted",
            "strict volatile",
            "_counted",
            "strict volatile",
            "pair",
            "strict volatile",
            "positive",
            "strict",
            "mood",
            "",
            "boolean",
            "",
            "double precision",
            "strict volatile",
            "plain",
            "missing",
            "int",
            "missing"));
    assertFacts(catalog::functions, Map.of("declares", "volatile", "takes", "volatile"));
  }

  @Test
  void aTypeAnswersForItsDefaultOperatorClass() throws SQLException {
    database.execute(
        """
        CREATE TYPE pair AS (a int);
        CREATE FUNCTION compare(pair, pair) RETURNS int LANGUAGE sql VOLATILE RETURN 0;
        CREATE OPERATOR CLASS pair_ops DEFAULT FOR TYPE pair USING btree AS FUNCTION 1 compare(pair, pair)""");
    assertFacts(catalog::types, Map.of("pair", "strict volatile"));
  }

  @Test
  void tellsAnExtensionsOverloadsFromAUsers() throws SQLException {
    database.execute(
        """
        CREATE EXTENSION citext; CREATE AGGREGATE min(bool) (SFUNC = booland_statefunc, STYPE = bool);
        CREATE OPERATOR < (LEFTARG = point, RIGHTARG = point, FUNCTION = point_left)""");
    Map<String, Routine> found = new HashMap<>(catalog.functions(Set.of("sum", "max", "min")));
    found.putAll(catalog.operators(Set.of("=", "<")));
    assertThat(found.keySet())
        .filteredOn(name -> found.get(name).packaged())
        .containsOnly("sum", "max", "=");
    assertThat(found.keySet()).filteredOn(name -> found.get(name).builtIn()).containsOnly("sum");
  }

  private static void assertFacts(
      Function<Set<String>, Map<String, Routine>> lookup, Map<String, String> expected) {
    Map<String, Routine> found = lookup.apply(expected.keySet());
    assertThat(
            expected.keySet().stream()
                .collect(Collectors.toMap(name -> name, name -> describe(found.get(name)))))
        .containsExactlyInAnyOrderEntriesOf(expected);
  }

  private static String describe(@Nullable Routine routine) {
    return routine == null
        ? "missing"
        : ((routine.builtIn() ? " built-in" : "")
                + (routine.strict() ? " strict" : "")
                + (routine.mayBeVolatile() ? " volatile" : "")
                + (routine.mayReadTables() ? " reads" : "")
                + (routine.aggregate() ? " aggregate" : "")
                + (routine.returnsSet() ? " set" : "")
                + (routine.maySwallowCancel() && !routine.mayReadTables() ? " swallows" : ""))
            .strip();
  }
}

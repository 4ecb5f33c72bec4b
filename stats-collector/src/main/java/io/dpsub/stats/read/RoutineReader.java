package io.dpsub.stats.read;

import io.dpsub.stats.Routine;
import io.dpsub.stats.Witness;
import io.dpsub.stats.read.RoutineName.Kind;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** Reads the facts of functions, operators and types, following users' code into what it calls. */
public final class RoutineReader {
  /** No type has this name, so its facts are those of any that runs no user's code. */
  public static final RoutineName PLAIN_TYPE = RoutineName.type("");

  /** A function at the top of a longer chain of calls and types counts as reading tables. */
  private static final int MAX_CALL_DEPTH = 16;

  private static final String ALL_NAMES =
      """
      SELECT 'FUNCTION' AS kind, {{proname}} AS name FROM pg_proc
      UNION SELECT 'OPERATOR', {{oprname}} FROM pg_operator
      UNION SELECT 'TYPE', {{typname}} FROM pg_type""";

  private static final Comparator<Witness> IN_ORDER =
      Comparator.comparing(Witness::kind).thenComparing(Witness::key);

  private final Map<RoutineName, List<Overload>> overloads = new HashMap<>();

  private final Map<RoutineName, Witness> stamps = new HashMap<>();
  private long castsStamp;

  private RoutineReader() {}

  /** The facts of these names; a function or operator that a query cannot call is left out. */
  public static Map<RoutineName, Routine> read(
      CatalogTransaction transaction, Set<RoutineName> names) throws SQLException {
    RoutineReader reader = new RoutineReader();
    if (!names.isEmpty()) {
      transaction.query(
          "SELECT " + Witness.Kind.CASTS.stampOf(""), row -> reader.castsStamp = row.getLong(1));
    }
    Set<RoutineName> unread = names;
    for (int depth = 0; depth <= MAX_CALL_DEPTH && !unread.isEmpty(); depth++) {
      unread = reader.load(transaction, unread);
    }
    Map<RoutineName, Routine> routines = new HashMap<>();
    for (RoutineName name : names) {
      List<Overload> own = reader.overloads.getOrDefault(name, List.of());
      if (name.kind() == Kind.TYPE || !own.isEmpty()) {
        routines.put(name, reader.facts(name, own));
      }
    }
    return routines;
  }

  /**
   * The facts of every function and operator in the database, and of the types that are not plain.
   */
  public static Map<RoutineName, Routine> readAll(CatalogTransaction transaction)
      throws SQLException {
    Set<RoutineName> names = new HashSet<>(Set.of(PLAIN_TYPE));
    TypeReader.ALIASES.keySet().forEach(alias -> names.add(RoutineName.type(alias)));
    transaction.query(
        ALL_NAMES,
        row ->
            names.add(
                new RoutineName(
                    Kind.valueOf(row.getString("kind")), ServerText.text(row, "name"))));
    Map<RoutineName, Routine> routines = read(transaction, names);
    routines
        .entrySet()
        .removeIf(
            e ->
                e.getKey().kind() == Kind.TYPE
                    && e.getValue().builtIn()
                    && !e.getKey().equals(PLAIN_TYPE));
    return routines;
  }

  /** The name under which a type that SQL writes in several words is known here. */
  public static RoutineName typeWritten(String name) {
    String first = name.split(" ", 2)[0];
    boolean several =
        name.matches("\\w+ (precision|varying|char\\w*( varying)?|with(out)? time zone)");
    return RoutineName.type(several && TypeReader.ALIASES.containsKey(first) ? first : name);
  }

  /** Loads the overloads of some names, and returns the new names that they call. */
  private Set<RoutineName> load(CatalogTransaction transaction, Set<RoutineName> names)
      throws SQLException {
    names.forEach(name -> overloads.put(name, new ArrayList<>()));
    for (Kind kind : Kind.values()) {
      stamp(transaction, kind, of(kind, names));
    }
    List<Overload> found = new ArrayList<>(TypeReader.read(transaction, of(Kind.TYPE, names)));
    found.addAll(
        FunctionReader.read(transaction, of(Kind.FUNCTION, names), of(Kind.OPERATOR, names)));
    Set<RoutineName> called = new HashSet<>();
    for (Overload overload : found) {
      overloads.computeIfAbsent(overload.name(), truncated -> new ArrayList<>()).add(overload);
      called.addAll(overload.body().calls());
    }
    called.removeAll(overloads.keySet());
    return called;
  }

  private void stamp(CatalogTransaction transaction, Kind kind, String[] names)
      throws SQLException {
    if (names.length > 0) {
      transaction.query(
          "SELECT place, %s FROM unnest(?::text[]::name[]) WITH ORDINALITY wanted(sought, place)"
              .formatted(kind.rows.stampOf("sought")),
          row -> {
            RoutineName name = new RoutineName(kind, names[row.getInt(1) - 1]);
            stamps.put(name, name.witness(row.getLong(2)));
          },
          (Object) names);
    }
  }

  private static String[] of(Kind kind, Set<RoutineName> names) {
    return names.stream()
        .filter(name -> name.kind() == kind)
        .map(RoutineName::name)
        .toArray(String[]::new);
  }

  private Routine facts(RoutineName name, List<Overload> own) {
    List<Overload> reached = new ArrayList<>();
    boolean tooDeep = false;
    Set<RoutineName> seen = new HashSet<>(Set.of(name));
    for (Deque<Overload> waiting = new ArrayDeque<>(own); !waiting.isEmpty(); ) {
      Overload overload = waiting.pop();
      reached.add(overload);
      for (RoutineName call : overload.body().calls()) {
        tooDeep |= !overloads.containsKey(call);
        if (seen.add(call)) {
          waiting.addAll(overloads.getOrDefault(call, List.of()));
        }
      }
    }
    // A type answers for the types that it is made of.
    List<Overload> itself =
        name.kind() == Kind.TYPE
            ? reached.stream().filter(overload -> overload.name().kind() == Kind.TYPE).toList()
            : own;
    boolean reads = tooDeep || reached.stream().anyMatch(overload -> overload.body().mayRunQuery());
    Set<Witness> witnesses = new HashSet<>();
    reached.forEach(overload -> witnesses.addAll(overload.witnesses()));
    seen.stream().map(stamps::get).filter(Objects::nonNull).forEach(witnesses::add);
    if (seen.stream().anyMatch(each -> each.kind() == Kind.TYPE)) {
      witnesses.add(new Witness(Witness.Kind.CASTS, "", castsStamp));
    }
    return new Routine(
        !tooDeep && itself.stream().allMatch(Overload::builtIn),
        itself.stream().allMatch(Overload::strict),
        reached.stream().anyMatch(Overload::isVolatile),
        reads,
        own.stream().anyMatch(Overload::aggregate),
        own.stream().anyMatch(Overload::returnsSet),
        reads || reached.stream().anyMatch(overload -> overload.body().catchesErrors()),
        reached.stream().anyMatch(overload -> overload.body().readsSettings()),
        witnesses.stream().sorted(IN_ORDER).toList(),
        itself.stream().allMatch(Overload::packaged));
  }
}

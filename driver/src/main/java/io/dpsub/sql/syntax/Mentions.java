package io.dpsub.sql.syntax;

import io.dpsub.stats.RelationName;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What one text names, gathered while it is parsed so that the catalog can be read in bulk. */
public final class Mentions {
  /** Stands for a setting whose name is not spelled out. */
  public static final String ANY_SETTING = "";

  final Map<RelationName, Integer> relations = new HashMap<>();
  final Set<String> ctes = new HashSet<>();
  final Set<String> functions = new HashSet<>();
  final Set<String> signatures = new HashSet<>();
  final Set<String> functionSchemas = new HashSet<>();
  final Set<String> operators = new HashSet<>();
  final Set<String> types = new HashSet<>();
  final Set<String> fields = new HashSet<>();
  final Set<String> attributes = new HashSet<>();
  final Set<String> wholeRows = new HashSet<>();
  final Set<String> settings = new HashSet<>();

  Mentions() {}

  /** The names in FROM clauses, but for those that a CTE may have. */
  public Set<RelationName> tables() {
    Set<RelationName> names = new HashSet<>(relations.keySet());
    names.removeIf(name -> name.schema() == null && ctes.contains(name.name()));
    return names;
  }

  /** How often a name stands unqualified in a FROM clause. */
  public int timesInFrom(String name) {
    return relations.getOrDefault(new RelationName(null, name), 0);
  }

  public Set<String> functions() {
    return Collections.unmodifiableSet(functions);
  }

  /** The {@linkplain #signature signature} of each call, unless the text is only an outline. */
  public Set<String> signatures() {
    return Collections.unmodifiableSet(signatures);
  }

  public static String signature(String function, int arguments) {
    return function + "/" + arguments;
  }

  /** The schemas that qualify those calls. */
  public Set<String> functionSchemas() {
    return Collections.unmodifiableSet(functionSchemas);
  }

  public Set<String> operators() {
    return Collections.unmodifiableSet(operators);
  }

  /** The types that values are cast to, without schema or brackets. */
  public Set<String> types() {
    return Collections.unmodifiableSet(types);
  }

  /** Names selected from a composite value, which may be calls in disguise. */
  public Set<String> fields() {
    return Collections.unmodifiableSet(fields);
  }

  /** Names after a relation's that nobody has resolved: {@code t.f} can be a call {@code f(t)}. */
  public Set<String> attributes() {
    return Collections.unmodifiableSet(attributes);
  }

  /** Whether a name may stand for a whole row: {@code t} or {@code t.*}. */
  public boolean mayBeWholeRow(String name) {
    return wholeRows.contains(name);
  }

  /** The server's settings that it reads, in lower case. */
  public Set<String> settings() {
    return Collections.unmodifiableSet(settings);
  }

  /** The first argument is given if it is a literal. */
  void call(String function, @Nullable String firstArgument) {
    functions.add(function);
    if (function.equals("pg_show_all_settings")) {
      settings.add(ANY_SETTING);
    } else if (function.equals("current_setting")) {
      settings.add(firstArgument == null ? ANY_SETTING : firstArgument.toLowerCase(Locale.ROOT));
    }
  }

  /** Returns the type as it was given. */
  String cast(String type) {
    types.add(type.substring(type.lastIndexOf('.') + 1).replace("[]", ""));
    return type;
  }
}

package io.dpsub.it.fuzz;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Generated SQL that keeps its structure, so that it can be shrunk.
 *
 * @param template text in which each {@code @} stands for the next child
 * @param bound the value of the marker, if this is one
 */
public record Fragment(Kind kind, String template, List<Fragment> children, List<Object> bound) {
  /** A fragment can be replaced by a descendant of its kind, or by the kind's simplest text. */
  public enum Kind {
    TEXT(null),
    QUERY(null),
    FROM(null),
    LIST(null),
    CONDITION("true"),
    VALUE("1"),
    OPTIONAL("");

    private final @Nullable String simplest;

    Kind(@Nullable String simplest) {
      this.simplest = simplest;
    }

    /** The children are fragments, or else are taken as text. */
    public Fragment of(String template, Object... children) {
      List<Fragment> fragments =
          Stream.of(children)
              .map(child -> child instanceof Fragment f ? f : TEXT.of(child.toString()))
              .toList();
      return new Fragment(this, template, fragments, List.of());
    }

    /** The items with a separator between them; shrinking can drop any of them. */
    public Fragment join(String separator, List<Fragment> items) {
      return items.stream()
          .map(item -> of("@", item))
          .reduce((left, right) -> of("@" + separator + "@", left, right))
          .orElseGet(() -> of(Objects.requireNonNull(simplest)));
    }
  }

  public static final Fragment NOTHING = Kind.TEXT.of("");

  public static Fragment parameter(@Nullable Object value) {
    return new Fragment(Kind.VALUE, "?", List.of(), Collections.singletonList(value));
  }

  String sql() {
    StringBuilder sql = new StringBuilder();
    appendTo(sql);
    return sql.toString();
  }

  List<Object> parameters() {
    return selfAndDescendants().flatMap(fragment -> fragment.bound.stream()).toList();
  }

  /** Edits every template. */
  public Fragment respelled(UnaryOperator<String> edit) {
    return new Fragment(
        kind,
        edit.apply(template),
        children.stream().map(child -> child.respelled(edit)).toList(),
        bound);
  }

  /** Greedily makes the text shorter, for as long as the test holds. */
  Fragment shrink(java.util.function.Predicate<Fragment> stillFails) {
    int length = sql().length();
    for (Fragment candidate : simplifications()) {
      if (candidate.sql().length() < length && stillFails.test(candidate)) {
        return candidate.shrink(stillFails);
      }
    }
    return this;
  }

  private List<Fragment> simplifications() {
    List<Fragment> simpler = new ArrayList<>();
    if (kind.simplest != null) {
      simpler.add(kind.of(kind.simplest));
    }
    if (kind != Kind.TEXT && kind != Kind.OPTIONAL) {
      selfAndDescendants().skip(1).filter(inner -> inner.kind == kind).forEach(simpler::add);
    }
    for (int i = 0; i < children.size(); i++) {
      for (Fragment child : children.get(i).simplifications()) {
        List<Fragment> changed = new ArrayList<>(children);
        changed.set(i, child);
        simpler.add(new Fragment(kind, template, changed, bound));
      }
    }
    return simpler;
  }

  private Stream<Fragment> selfAndDescendants() {
    return Stream.concat(Stream.of(this), children.stream().flatMap(Fragment::selfAndDescendants));
  }

  private void appendTo(StringBuilder sql) {
    int start = 0;
    for (Fragment child : children) {
      int slot = template.indexOf('@', start);
      child.appendTo(sql.append(template, start, slot));
      start = slot + 1;
    }
    sql.append(template, start, template.length());
  }
}

package io.dpsub.plan.condition;

import io.dpsub.plan.Condition;
import io.dpsub.plan.Operand;
import io.dpsub.plan.Operand.ColumnRef;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The classes of columns that inner joins make equal. A class has a number, and a set of classes is
 * a bit mask; past 64 classes, equalities are ignored.
 */
public final class Equivalences {
  /** For each class, the column of each relation that has one in it. */
  private final List<@Nullable String[]> columns = new ArrayList<>();

  private final long[] members = new long[Long.SIZE];
  private final long[] classes;
  private long fixed;

  /** Adds to the filters: a constant that one column of a class equals holds for them all. */
  Equivalences(List<Equality> equalities, List<List<Condition>> filters) {
    classes = new long[filters.size()];
    for (Set<ColumnRef> group : groups(equalities)) {
      int number = columns.size();
      if (number == Long.SIZE) {
        break;
      }
      @Nullable String[] names = new String[filters.size()];
      for (ColumnRef column : group) {
        names[column.relation()] = column.column();
        members[number] |= 1L << column.relation();
        classes[column.relation()] |= 1L << number;
      }
      columns.add(names);
      fixed |= carryConstant(group, filters) ? 1L << number : 0;
    }
  }

  /** The classes in which a relation has a column. */
  public long classesOf(int relation) {
    return classes[relation];
  }

  /** The relations that have a column in a class. */
  public long members(int number) {
    return members[number];
  }

  /** The classes that equal a constant. Filters stand in for their joins. */
  public long fixed() {
    return fixed;
  }

  public String column(int relation, int number) {
    return Objects.requireNonNull(columns.get(number)[relation]);
  }

  /** A relation's columns in the given classes, in the order of the classes. */
  public List<String> columns(int relation, long numbers) {
    List<String> names = new ArrayList<>();
    for (long rest = numbers; rest != 0; rest &= rest - 1) {
      names.add(column(relation, Long.numberOfTrailingZeros(rest)));
    }
    return names;
  }

  private static List<Set<ColumnRef>> groups(List<Equality> equalities) {
    Map<ColumnRef, Set<ColumnRef>> groupOf = new LinkedHashMap<>();
    for (Equality equality : equalities) {
      Set<ColumnRef> a = groupOf.computeIfAbsent(equality.left(), Equivalences::alone);
      Set<ColumnRef> b = groupOf.computeIfAbsent(equality.right(), Equivalences::alone);
      if (!a.contains(equality.right())) {
        Set<ColumnRef> larger = a.size() >= b.size() ? a : b;
        Set<ColumnRef> smaller = a.size() >= b.size() ? b : a;
        larger.addAll(smaller);
        smaller.forEach(column -> groupOf.put(column, larger));
      }
    }
    Set<Set<ColumnRef>> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    return groupOf.values().stream().filter(seen::add).toList();
  }

  private static Set<ColumnRef> alone(ColumnRef column) {
    return new LinkedHashSet<>(List.of(column));
  }

  private static boolean carryConstant(Set<ColumnRef> group, List<List<Condition>> filters) {
    Operand constant = null;
    List<ColumnRef> free = new ArrayList<>(group);
    for (ColumnRef column : group) {
      for (Condition filter : filters.get(column.relation())) {
        if (column.equals(Conditions.fixedColumn(filter))) {
          constant = ((Condition.Comparison) filter).right();
          free.remove(column);
        }
      }
    }
    if (constant == null) {
      return false;
    }
    for (ColumnRef column : free) {
      filters
          .get(column.relation())
          .add(new Condition.Comparison(column, Condition.Operator.EQUAL, constant));
    }
    return true;
  }
}

package io.dpsub.plan;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One SELECT. Its joins are ordered on their own, apart from every other block.
 *
 * @param id its number in the statement, the same for statements that differ only in constants
 * @param relations at most 64; a relation's index is its bit
 * @param written the joins as written, after outer joins were simplified, with each WHERE conjunct
 *     that can join at the lowest inner join that has its relations; null without a FROM clause
 * @param filters WHERE conjuncts that belong to no join: over one relation, over none, or held
 *     above an outer join. They count for estimates and never limit the order
 * @param groups sets of relations that must be joined to each other before any is joined to a
 *     relation outside: an aliased join, or a USING join and each of its inputs
 * @param frozen whether the written order is what will run, as inside a view
 * @param subqueries those in its expressions
 */
public record Block(
    int id,
    List<Relation> relations,
    @Nullable JoinTree written,
    List<Predicate> filters,
    List<Long> groups,
    BlockOutput output,
    boolean frozen,
    List<Subquery> subqueries)
    implements Query {}

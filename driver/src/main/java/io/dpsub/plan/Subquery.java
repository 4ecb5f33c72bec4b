package io.dpsub.plan;

/**
 * A subquery in an expression that did not become a semi or anti join. Its blocks come before the
 * block that holds it.
 *
 * @param correlation the relations of the holding block that it names; none if it runs only once
 * @param filters whether it is in WHERE or ON, and so runs for rows before they are grouped or cut
 * @param searched whether rows are looked up in its result, as by IN, NOT IN, ANY and ALL
 */
public record Subquery(Query query, long correlation, boolean filters, boolean searched) {}

/** What holds for a bound statement in any plan: its effects, its cuts, and what can raise. */
@NullMarked
package io.dpsub.sql.facts;

import org.jspecify.annotations.NullMarked;

/** The rewrite rules, one in each file. */
@NullMarked
package io.dpsub.rewrite.rules;

import org.jspecify.annotations.NullMarked;

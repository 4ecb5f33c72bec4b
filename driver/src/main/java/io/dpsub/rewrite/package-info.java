/**
 * Recipes, which name a plan without holding any SQL, and what every rewrite rule has in common.
 */
@NullMarked
package io.dpsub.rewrite;

import org.jspecify.annotations.NullMarked;

/** What a projection can keep exact, which one a query needs, and a stand-in to measure it on. */
@NullMarked
package io.dpsub.workbench.projection;

import org.jspecify.annotations.NullMarked;

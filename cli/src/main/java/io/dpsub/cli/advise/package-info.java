/** {@code dpsub advise}: times a workload, and has each kind of remedy tried on it. */
@NullMarked
package io.dpsub.cli.advise;

import org.jspecify.annotations.NullMarked;

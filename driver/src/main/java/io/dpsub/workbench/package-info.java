/** What reads, measures and stores for the command, which keeps options, files and printing. */
@NullMarked
package io.dpsub.workbench;

import org.jspecify.annotations.NullMarked;

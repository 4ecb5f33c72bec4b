/** What all subcommands share: server options, output, progress, errors and exit codes. */
@NullMarked
package io.dpsub.cli.console;

import org.jspecify.annotations.NullMarked;

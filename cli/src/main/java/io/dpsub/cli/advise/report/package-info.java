/** The advice, and its forms: terminal, JSON, script and page. */
@NullMarked
package io.dpsub.cli.advise.report;

import org.jspecify.annotations.NullMarked;

/** Projections: what they do inside a database, and how the driver reads them. */
package io.dpsub.it.projections;

/** Real applications, driven through their own interfaces beside pgjdbc. */
package io.dpsub.it.apps;

/// Workbooks for spreadsheets.
@NullMarked
package io.sluice.files.xlsx;

import org.jspecify.annotations.NullMarked;

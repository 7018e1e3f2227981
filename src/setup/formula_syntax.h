#pragma once

#include "lbm3d/base/error.h"

/* Refuses what muparser would take and the formula language lacks, or what it would misread: other
 * names, assignment, lists and chained comparisons. Also refuses each token that muparser cannot
 * read, since its message would quote the rest of the text into a small buffer. Appends the text
 * for muparser to `clean`, and sets the bit of each axis used. The variables read like "x, y, z,".
 */
Error *formula_screen(const char *text, const char *variables, GString *clean, unsigned *axes);

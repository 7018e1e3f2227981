/* Cuts the text of a case into signs, strings and words, and hands each to a rewriter. Space and
 * comments are dropped, and the escapes and unclosed comments that libconfig misreads refused. */
#pragma once

#include "rewrite.h"

enum {
    CASE_MAX_BYTES = 1 << 20,           /* of a file and all that it includes */
    CASE_MAX_RECORDED_BYTES = 32 << 20, /* the same, of a case.cfg that lbm3d wrote */
};

/* Scans a case file and the files that it includes, and adds a copy of each path to `files`. */
Error *scan_file(const char *path, GPtrArray *files, Rewriter *rewriter);

/* Scans text that is in no file, and so has no line numbers and no includes. */
Error *scan_text(const char *text, Rewriter *rewriter);

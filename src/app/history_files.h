/* Which histories a case writes. */
#pragma once

#include "output_files.h"

#include "lbm3d/case/case.h"

/* An array of OutputFile: each body's forces, each open face's flow, each probe, and the monitor,
 * in that order. */
GArray *history_files_list(const CaseOptions *options, const char *folder);

/* The set of their paths. */
GHashTable *history_files_set(const CaseOptions *options, const char *folder);

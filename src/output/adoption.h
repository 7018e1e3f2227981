/* Output folders without a manifest, as release 0a6aac7 wrote them. */
#pragma once

#include "lbm3d/case/case.h"
#include "lbm3d/io/manifest.h"

/* The last line of a recorded case.cfg's heading. */
#define CASE_FILE_LINEAGE "#   lineage = "

/* Adds to the manifest, in memory, the folder's files whose content shows that a run wrote them,
 * and that run's identity if its case.cfg or a checkpoint gives it. `options` is the present case.
 */
void adopt_run(Manifest *manifest, const CaseOptions *options);

/* The folder's summary.json. Only the root rank calls these. */
#pragma once

#include "lbm3d/io/json.h"
#include "lbm3d/io/manifest.h"

/* Writes the summary of a run into the manifest's folder. */
Error *summary_file_write(Manifest *manifest, const cJSON *summary);

/* The summary in a folder, which the caller frees; NULL unless a run of lbm3d could have written
 * it. Its `status` is then a string, and its `steps` a count of steps. */
cJSON *summary_file_read(const char *folder);

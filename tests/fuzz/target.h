/* What the fuzz targets share: the program itself, run on the CPU in a scratch folder. A target
 * passes if the program ends with any status, and the sanitizers find nothing. */
#pragma once

#include "lbm3d/base/error.h"

#include <stdbool.h>
#include <stdint.h>

#include <stdint.h>

/* libFuzzer's entry, which each target defines. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A file in the scratch folder, which becomes the working folder. */
void target_write(const char *name, const void *content, size_t bytes);

/* The scratch folder's case.cfg, with its output in `out`. `override` and `restart` may be NULL. */
Status target_run(bool check_only, const char *override, const char *restart);

/* Whether that case is refused before it takes much time, or has few cells. */
bool target_is_quick(void);

/* Files of JSON, through cJSON. */
#pragma once

#include "lbm3d/base/error.h"

#include <cJSON.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* To its last digit, which cJSON's own numbers can miss; null if it is not finite. */
void json_add_number(cJSON *object, const char *name, double value);

Error *json_write(const char *path, const cJSON *json);

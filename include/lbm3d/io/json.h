/* What lbm3d's JSON files need beyond cJSON. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Adds a number to its last digit, which cJSON's own numbers can miss; null if it is not finite. */
void json_add_number(cJSON *object, const char *name, double value);

/* Adds three numbers times `scale` on one line; null unless all are finite. */
void json_add_vector(cJSON *object, const char *name, const double vector[3], double scale);

/* The number under `name` in an object, which may be NULL; NaN if there is none. */
double json_get_number(const cJSON *object, const char *name);

/* Adds a 64-bit hash as 16 hexadecimal digits, since a JSON number cannot hold it. */
void json_add_code(cJSON *object, const char *name, uint64_t code);

/* Reads what json_add_code added. False if the object, which may be NULL, has no such member. */
bool json_get_code(const cJSON *object, const char *name, uint64_t *code);

/* The indented text of a whole file. The caller frees it. */
char *json_text(const cJSON *json);

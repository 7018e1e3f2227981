/* What lbm3d's JSON files need beyond cJSON. */
#pragma once

#include <cJSON.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

/* Adds a number to an object with every digit, which cJSON's own numbers can lose; null if it is
 * not finite. */
void json_add_number(cJSON *object, const char *name, double value);

/* Adds a vector times `scale` to an object, on one line; null unless all of it is finite. */
void json_add_vector(cJSON *object, const char *name, const double vector[3], double scale);

/* The number under `name` in an object, which may be NULL; NaN if there is none. */
double json_get_number(const cJSON *object, const char *name);

/* Adds a 64-bit hash as 16 hexadecimal digits, since a JSON number cannot hold it. */
void json_add_code(cJSON *object, const char *name, uint64_t code);

/* Reads what json_add_code added. False if the object, which may be NULL, has no such member. */
bool json_get_code(const cJSON *object, const char *name, uint64_t *code);

/* The indented text of a whole JSON file. The caller frees it with g_free. */
char *json_text(const cJSON *json);

#include "lbm3d/io/json.h"
#include "lbm3d/base/text.h"

#include <inttypes.h>
#include <math.h>

void json_add_number(cJSON *object, const char *name, double value)
{
    cJSON_AddRawToObject(object, name, isfinite(value) ? text_exact(value).text : "null");
}

void json_add_code(cJSON *object, const char *name, uint64_t code)
{
    g_autofree char *digits = g_strdup_printf("%016" PRIx64, code);
    cJSON_AddStringToObject(object, name, digits);
}

bool json_get_code(const cJSON *object, const char *name, uint64_t *code)
{
    const char *digits = cJSON_GetStringValue(cJSON_GetObjectItem(object, name));
    return digits && g_ascii_string_to_unsigned(digits, 16, 0, G_MAXUINT64, code, NULL);
}

char *json_text(const cJSON *json)
{
    g_autofree char *printed = cJSON_Print(json);
    return g_strconcat(printed, "\n", NULL);
}

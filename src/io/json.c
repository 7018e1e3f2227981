#include "lbm3d/io/json.h"
#include "lbm3d/base/text.h"

#include <inttypes.h>
#include <math.h>

void json_add_number(cJSON *object, const char *name, double value)
{
    cJSON_AddRawToObject(object, name, isfinite(value) ? text_exact(value).text : "null");
}

void json_add_vector(cJSON *object, const char *name, const double vector[3], double scale)
{
    const double x = scale * vector[0], y = scale * vector[1], z = scale * vector[2];
    g_autofree char *text =
        g_strdup_printf("[%s, %s, %s]", text_exact(x).text, text_exact(y).text, text_exact(z).text);
    cJSON_AddRawToObject(object, name, isfinite(x + y + z) ? text : "null");
}

double json_get_number(const cJSON *object, const char *name)
{
    return cJSON_GetNumberValue(cJSON_GetObjectItem(object, name));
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

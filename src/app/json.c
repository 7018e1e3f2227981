#include "json.h"

#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <math.h>
#include <string.h>

void json_add_number(cJSON *object, const char *name, double value)
{
    cJSON_AddRawToObject(object, name, isfinite(value) ? text_exact(value).text : "null");
}

Error *json_write(const char *path, const cJSON *json)
{
    g_autofree char *printed = cJSON_Print(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    return file_write(path, text, strlen(text));
}

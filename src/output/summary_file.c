#include "lbm3d/output/summary_file.h"
#include "lbm3d/io/files.h"
#include "lbm3d/output/output_files.h"
#include "lbm3d/setup/schedule.h"

#include <string.h>

Error *summary_file_write(Manifest *manifest, const cJSON *summary)
{
    g_autofree char *path = output_path(manifest->folder, FILE_SUMMARY, 0),
                    *text = json_text(summary);
    TRY(file_write_partial(path, text, strlen(text)));
    return manifest_publish(manifest, path, RECORD_CONTENT);
}

cJSON *summary_file_read(const char *folder)
{
    g_autofree char *path = output_path(folder, FILE_SUMMARY, 0), *text = NULL;
    g_autoptr(cJSON) json = g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
    const double steps = json_get_number(json, "steps");
    const bool sound = cJSON_IsString(cJSON_GetObjectItem(json, "status")) &&
                       cJSON_HasObjectItem(json, "mlups") && steps >= 0 &&
                       steps <= SCHEDULE_MAX_STEPS;
    return sound ? g_steal_pointer(&json) : NULL;
}

#include "summary.h"

#include "lbm3d/base/text.h"
#include "lbm3d/io/files.h"

#include <cJSON.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

double summary_mlups(const Summary *summary, const Job *job)
{
    if (summary->steps_taken == 0)
        return NAN;
    return flow_plan_cell_count(&job->flow) * (double)summary->steps_taken /
           summary->stepping_seconds / 1e6;
}

/* cJSON's own numbers can be off in the last digit. */
static void add_number(cJSON *object, const char *name, double value)
{
    cJSON_AddRawToObject(object, name, isfinite(value) ? text_exact(value).text : "null");
}

Error *summary_write(const Job *job, const Summary *summary)
{
    const FlowPlan *plan = &job->flow;
    g_autoptr(cJSON) json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "status", summary->status);
    add_number(json, "steps", (double)summary->step);
    add_number(json, "time", flow_plan_time(plan, summary->step));
    cJSON_AddItemToObject(json, "cells", cJSON_CreateIntArray(plan->domain.cells, 3));
    add_number(json, "fluid_cells", flow_plan_cell_count(plan));
    add_number(json, "spacing", plan->domain.spacing);
    add_number(json, "time_step", plan->units.time_step);
    add_number(json, "tau", plan->units.tau);
    add_number(json, "mach", plan->units.speed > 0 ? units_mach(&plan->units) : NAN);
    add_number(json, "reynolds", flow_plan_reynolds(plan));
    cJSON_AddStringToObject(json, "device", job->device.is_gpu ? "gpu" : "cpu");
    cJSON_AddStringToObject(json, "device_name", job->device.name);
    add_number(json, "ranks", job->world.size);
    add_number(json, "bytes_per_cell", job_bytes_per_cell(job));
    cJSON *seconds = cJSON_AddObjectToObject(json, "seconds");
    add_number(seconds, "setup", summary->setup_seconds);
    add_number(seconds, "stepping", summary->stepping_seconds);
    add_number(seconds, "output", summary->output_seconds);
    add_number(json, "mlups", summary_mlups(summary, job));

    g_autofree char *printed = cJSON_Print(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    g_autofree char *path = listing_path(job->folder.path, FILE_SUMMARY, 0);
    return file_write(path, text, strlen(text));
}

EarlierRun summary_read(const char *folder)
{
    g_autofree char *path = listing_path(folder, FILE_SUMMARY, 0);
    g_autofree char *text = NULL;
    g_autoptr(cJSON) json = g_file_get_contents(path, &text, NULL, NULL) ? cJSON_Parse(text) : NULL;
    const char *status = cJSON_GetStringValue(cJSON_GetObjectItem(json, "status"));
    const double step = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "steps"));
    if (!status || !(step >= 0 && step <= SCHEDULE_MAX_STEPS))
        return (EarlierRun){0};
    return (EarlierRun){
        .finished = g_str_equal(status, "finished") || g_str_equal(status, "steady"),
        .steady = g_str_equal(status, "steady"),
        .stopped = g_str_equal(status, "stopped"),
        .step = (int64_t)step,
        .cells = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "fluid_cells")),
        .time_step = cJSON_GetNumberValue(cJSON_GetObjectItem(json, "time_step")),
    };
}

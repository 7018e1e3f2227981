#include "records.h"
#include "folder.h"

#include "lbm3d/base/text.h"
#include "lbm3d/io/csv.h"
#include "lbm3d/io/files.h"

#include <cJSON.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(cJSON, cJSON_Delete)

static Error *write_text(const Job *job, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(job->folder, name, NULL);
    return file_write(path, text, strlen(text));
}

static Error *start(const Job *job)
{
    const Domain *domain = &job->flow.domain;
    g_autofree char *settings = case_text(&job->source);
    g_autofree char *text = g_strdup_printf(
        CASE_FILE_HEADING LBM3D_VERSION " ran it. From these settings it derived:\n"
                                        "#   cells = [%d, %d, %d], spacing = %s\n"
                                        "#   time_step = %s, tau = %s, steps = %" PRId64 "\n%s",
        domain->cells[0], domain->cells[1], domain->cells[2], text_exact(domain->spacing).text,
        text_exact(job->flow.units.time_step).text, text_exact(job->flow.units.tau).text,
        job->last_step, settings);
    TRY(write_text(job, CASE_FILE, text));
    g_autofree char *path = g_build_filename(job->folder, MONITOR_FILE, NULL);
    return csv_create(path, "time,kinetic_energy,max_speed,mean_density,density_deviation");
}

Error *records_start(const Job *job)
{
    return world_agree(job->world, world_is_root(job->world) ? start(job) : NULL);
}

Error *records_add_row(const Job *job, int64_t step, const FlowTotals *totals)
{
    const double row[] = {flow_plan_time(&job->flow, step), totals->kinetic_energy,
                          totals->max_speed, totals->mean_density, totals->density_deviation};
    g_autofree char *path = g_build_filename(job->folder, MONITOR_FILE, NULL);
    return world_agree(job->world, world_is_root(job->world)
                                       ? csv_append(path, step, row, G_N_ELEMENTS(row))
                                       : NULL);
}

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

static Error *finish(const Job *job, const Summary *summary)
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
    add_number(json, "ranks", job->world->size);
    add_number(json, "bytes_per_cell", job_bytes_per_cell(job));
    cJSON *seconds = cJSON_AddObjectToObject(json, "seconds");
    add_number(seconds, "setup", summary->setup_seconds);
    add_number(seconds, "stepping", summary->stepping_seconds);
    add_number(seconds, "output", summary->output_seconds);
    add_number(json, "mlups", summary_mlups(summary, job));

    g_autofree char *printed = cJSON_Print(json);
    g_autofree char *text = g_strconcat(printed, "\n", NULL);
    return write_text(job, SUMMARY_FILE, text);
}

Error *records_finish(const Job *job, const Summary *summary)
{
    return world_agree(job->world, world_is_root(job->world) ? finish(job, summary) : NULL);
}

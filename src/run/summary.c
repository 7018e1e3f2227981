#include "summary.h"

#include "lbm3d/base/text.h"
#include "lbm3d/output/summary_file.h"

#include <inttypes.h>
#include <math.h>

static void describe_run(const Run *run, const char *status, cJSON *json)
{
    const Job *job = run->job;
    const Plan *plan = &job->plan;
    cJSON_AddStringToObject(json, "status", status);
    json_add_number(json, "steps", (double)run->simulation.step);
    json_add_number(json, "time", plan_time(plan, run->simulation.step));
    cJSON_AddItemToObject(json, "cells", cJSON_CreateIntArray(plan->domain.cells, 3));
    json_add_number(json, "fluid_cells", plan->solids.fluid_cells);
    json_add_number(json, "spacing", plan->domain.spacing);
    cJSON *levels = cJSON_AddArrayToObject(json, "levels");
    for (int index = 0; index <= plan_depth(plan); index++) {
        cJSON *level = cJSON_CreateObject();
        json_add_number(level, "spacing", ldexp(plan->domain.spacing, -index));
        json_add_number(level, "cells", plan_level_cells(plan, index));
        cJSON_AddItemToArray(levels, level);
    }
    json_add_number(json, "time_step", plan->units.time_step);
    json_add_number(json, "time_step_halvings", (double)plan->halvings.count);
    json_add_number(json, "tau", plan->units.tau);
    json_add_number(json, "mach", plan->units.speed > 0 ? units_mach(&plan->units) : NAN);
    json_add_number(json, "reynolds", plan_reynolds(plan));
    cJSON_AddStringToObject(json, "device", job->device.is_gpu ? "gpu" : "cpu");
    cJSON_AddStringToObject(json, "device_name", job->device.name);
    cJSON_AddStringToObject(json, "device_model", job->device.model);
    json_add_number(json, "ranks", job->world.size);
    json_add_number(json, "bytes_per_cell", job_bytes_per_cell(job));
    double bytes = job->bytes;
    world_sum(&job->world, &bytes, 1);
    json_add_number(json, "bytes_per_fluid_cell", bytes / plan->solids.fluid_cells);
    cJSON_AddStringToObject(json, "storage", plan->lattice.layout.list ? "sparse" : "dense");
    cJSON *seconds = cJSON_AddObjectToObject(json, "seconds");
    json_add_number(seconds, "setup", run->seconds[ACCOUNT_SETUP]);
    json_add_number(seconds, "stepping", run->seconds[ACCOUNT_STEPPING]);
    json_add_number(seconds, "output", run->seconds[ACCOUNT_OUTPUT]);
    json_add_number(json, "mlups", run_mlups(run));
    json_add_number(json, "mflups", run_mflups(run));
}

static Error *write_summary(Run *run, const char *status, bool sound)
{
    g_autoptr(cJSON) json = cJSON_CreateObject();
    describe_run(run, status, json);
    for (int i = 0; i < run->observer_count; i++)
        if (run->observers[i].type->summarise)
            TRY(run->observers[i].type->summarise(run->observers[i].state, run, sound, json));
    const GPtrArray *warnings = run->log->warnings;
    cJSON *texts = cJSON_AddArrayToObject(json, "warnings");
    for (guint i = 0; i < warnings->len; i++)
        cJSON_AddItemToArray(texts, cJSON_CreateString(warnings->pdata[i]));
    return ON_ROOT(&run->job->world, summary_file_write(run->job->folder.manifest, json));
}

static void report_end(const Run *run, const char *status)
{
    const double seconds =
        run->seconds[ACCOUNT_SETUP] + run->seconds[ACCOUNT_STEPPING] + run->seconds[ACCOUNT_OUTPUT];
    g_autofree char *rate =
        run->steps_taken > 0 ? g_strdup_printf(" at %s", run_rate(run, 1).text) : g_strdup("");
    log_line(run->log, "%s at step %" PRId64 ", time %.6g, after %s%s", status,
             run->simulation.step, plan_time(&run->job->plan, run->simulation.step),
             text_duration(seconds).text, rate);
}

/* Bad input and a failure of the machine leave no summary. */
Error *summary_conclude(Run *run, Error *outcome)
{
    static const char *const failures[] = {[STATUS_DIVERGED] = "diverged",
                                           [STATUS_STOPPED] = "stopped",
                                           [STATUS_NOT_CONVERGED] = "not_converged"};
    g_autoptr(Error) owned = outcome;
    const char *status = outcome ? failures[outcome->status] : run_ending(run);
    g_autoptr(Error) unwritten = results_finish_series(&run->results);
    if (!status)
        return g_steal_pointer(&owned);
    TRY(g_steal_pointer(&unwritten));
    run_lap(run, ACCOUNT_OUTPUT);
    TRY(write_summary(run, status, !outcome || outcome->status != STATUS_DIVERGED));
    if (!outcome)
        report_end(run, status);
    for (int i = 0; i < run->observer_count; i++)
        if (run->observers[i].type->report)
            run->observers[i].type->report(run->observers[i].state, run, outcome);
    return g_steal_pointer(&owned);
}

#include "job.h"

#include "lbm3d/base/text.h"
#include "lbm3d/flow/steady.h"

#include <string.h>

static char *choose_folder(const CommandLine *command, const OutputOptions *output)
{
    if (command->output || output->directory)
        return g_strdup(command->output ? command->output : output->directory);
    g_autofree char *stem = g_path_get_basename(command->case_path);
    char *extension = strrchr(stem, '.');
    if (extension && extension != stem)
        *extension = '\0';
    return g_strconcat(stem, ".out", NULL);
}

static Error *plan_time(Job *job)
{
    const TimeOptions *time = &job->source.options.time;
    if (time->steady > 0 && job->flow.units.speed == 0)
        return error_in_setting("time.steady",
                                "needs a flow time, and so a speed; give reference.velocity");
    return schedule_last_step(time, job->flow.units.time_step, &job->last_step);
}

static Error *plan(Job *job)
{
    const CaseOptions *options = &job->source.options;
    TRY(flow_plan_cells(&options->flow, job->world, &job->device, &job->flow));
    job->bytes = lattice_bytes(&job->flow.lattice) +
                 (options->time.steady > 0 ? steady_bytes(&job->flow) : 0);
    g_autoptr(Error) shortage = job_check_memory(job);
    TRY(flow_plan_units(&job->flow, shortage != NULL)); /* no long wait for a refusal */
    return plan_time(job);
}

Error *job_create(const CommandLine *command, const World *world, Job *job)
{
    *job = (Job){.command = command, .world = world};
    TRY(world_agree(world, case_read(command->case_path, command->overrides, &job->source)));
    job->folder = choose_folder(command, &job->source.options.output);
    TRY(world_agree(world, device_open(command->device, &job->device)));
    return case_locate(&job->source, plan(job));
}

void job_clear(Job *job)
{
    case_clear(&job->source);
    g_free(job->folder);
}

static Error *check_own_memory(const Job *job)
{
    const Device *device = &job->device;
    if (job->bytes <= device->free_bytes)
        return NULL;
    return error_new(STATUS_MACHINE,
                     "not enough memory: the case needs %s (%.0f bytes), and the %s has %s (%.0f "
                     "bytes) free; use fewer domain.cells%s",
                     text_bytes(job->bytes).text, job->bytes, device->is_gpu ? "GPU" : "CPU",
                     text_bytes(device->free_bytes).text, device->free_bytes,
                     job->flow.lattice.precision == PRECISION_FP64 ? ", or fp32" : "");
}

Error *job_check_memory(const Job *job)
{
    return world_agree(job->world, check_own_memory(job));
}

double job_bytes_per_cell(const Job *job)
{
    return job->bytes / box_volume(&job->flow.lattice.partition.own);
}

#include "lbm3d/flow/driver.h"
#include "average_choices.h"
#include "choices.h"
#include "heat_choices.h"
#include "report.h"
#include "tunnel_choices.h"
#include "vessels.h"

#include "lbm3d/base/text.h"
#include "lbm3d/observers/observers.h"
#include "lbm3d/observers/spin_angles.h"
#include "lbm3d/observers/tunnel.h"
#include "lbm3d/run/loop.h"
#include "lbm3d/setup/plan_units.h"
#include "lbm3d/setup/steady_criterion.h"

#include <inttypes.h>
#include <math.h>

static const ObserverType *const OBSERVERS[] = {&SPIN_ANGLES_OBSERVER,    &PRESSURE_STEP_OBSERVER,
                                                &OPENINGS_OBSERVER,       &ABSORBER_OBSERVER,
                                                &PLUG_INFLOW_OBSERVER,    &MASS_FIXER_OBSERVER,
                                                &PRESSURE_LEVEL_OBSERVER, &FINAL_LOADS_OBSERVER,
                                                &FINAL_PASSAGES_OBSERVER, &FINAL_VISCOSITY_OBSERVER,
                                                &SCALARS_OBSERVER,        &STEADY_OBSERVER,
                                                &START_UP_OBSERVER,       &AVERAGES_OBSERVER,
                                                &MEAN_LOADS_OBSERVER,     &MONITOR_OBSERVER,
                                                &SURFACES_OBSERVER,       &SNAPSHOT_OBSERVER,
                                                &TUNNEL_OBSERVER,         &CHECKPOINT_OBSERVER,
                                                &ADAPTATION_OBSERVER,     NULL};

static bool fits_box(const Job *job)
{
    return job->source.options.flow.tunnel.given || vessel_needs_box(job);
}

static Error *fit_box(Job *job)
{
    return job->source.options.flow.tunnel.given ? choose_tunnel(job) : choose_vessel_box(job);
}

static Error *check_restart(const Job *job)
{
    if (job->restart.header.permeability_sides < 0)
        return NULL;
    return error_in_setting("permeability",
                            "%s is of a measurement of permeability, which cannot go on as a "
                            "simulation; start a new run",
                            job->restart.path);
}

static Error *plan_steps(Job *job)
{
    const TimeOptions *time = &job->source.options.time;
    TRY(vessel_check_rims(job));
    TRY(choose_heat(job));
    TRY(choose_start(job));
    job->plan.start_time = job->restart.path ? job->restart.header.time : 0;
    TRY(plan_units(&job->plan, time, restart_units(&job->restart), 0));
    if (time->steady > 0 && job->plan.units.speed == 0)
        return error_in_setting("time.steady",
                                "needs a flow time, and so a speed; give reference.velocity");
    TRY(schedule_check_length(time, plan_first_time_step(&job->plan)));
    job->plan.last_step = schedule_last_step(time, job->plan.units.time_step, &job->plan.halvings);
    if (job->restart.path)
        TRY(spin_angles_restore(&job->plan, &job->restart));
    TRY(choose_solver(job));
    return choose_averages(job);
}

/* The end is counted in the earlier run's own time steps. */
static bool is_covered(const Job *job, const cJSON *summary)
{
    const TimeOptions *time = &job->source.options.time;
    const CheckpointHeader *header = &job->restart.header;
    const double steps = json_get_number(summary, "steps");
    const double reached = json_get_number(summary, "time"),
                 time_step = json_get_number(summary, "time_step");
    if (time->end > 0 ? round(reached / time_step) >= round(time->end / time_step)
                      : steps >= (double)time->steps)
        return true;
    const double drag_error = json_get_number(cJSON_GetObjectItem(summary, "tunnel"), "drag_error");
    if (cJSON_IsTrue(cJSON_GetObjectItem(cJSON_GetObjectItem(summary, "tunnel"), "converged")) &&
        drag_error <= job->plan.options->tunnel.tolerance)
        return true;
    if (time->steady == 0)
        return false;
    const SteadyCriterion criterion = steady_criterion(&job->plan, time->steady);
    if (job->restart.path && (double)header->step == steps)
        return checkpoint_steady_applies(header, &job->plan) &&
               steady_criterion_met(&criterion, header->steady_change, header->steady_tick,
                                    checkpoint_tick(header));
    const int64_t tick = llround(reached / job->plan.units.time_step);
    return g_str_equal(cJSON_GetObjectItem(summary, "status")->valuestring, "steady") &&
           steady_criterion_met(&criterion, 0, tick, tick);
}

static char *describe_progress(const Run *run, double elapsed)
{
    const Plan *plan = &run->job->plan;
    const int64_t step = run->simulation.step;
    if (plan->options->tunnel.tolerance > 0) {
        g_autofree char *state = tunnel_describe_progress(run);
        return g_strdup_printf("step %" PRId64 "  time %.5g  %s  %s", step, plan_time(plan, step),
                               run_rate(run, 0).text, state);
    }
    const double left = elapsed * (double)(plan->last_step - step) / (double)run->steps_taken;
    return g_strdup_printf("%3.0f%%  step %" PRId64 "  time %.5g  %s  %s left",
                           floor(100 * (double)step / (double)plan->last_step), step,
                           plan_time(plan, step), run_rate(run, 0).text, text_duration(left).text);
}

const Driver FLOW_DRIVER = {.observers = OBSERVERS,
                            .keeps_start = true,
                            .fits_box = fits_box,
                            .fit_box = fit_box,
                            .check_restart = check_restart,
                            .plan_steps = plan_steps,
                            .is_covered = is_covered,
                            .report = flow_report,
                            .run = run_to_end,
                            .describe_progress = describe_progress};

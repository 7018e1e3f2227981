#include "progress.h"

#include "lbm3d/base/clock.h"
#include "lbm3d/base/text.h"
#include "lbm3d/base/vector.h"

#include <inttypes.h>
#include <math.h>

static double pause_after(double elapsed, const Log *log)
{
    return log->on_terminal ? 0.25 : fmin(2 + elapsed / 2, 600);
}

Progress progress_start(const Log *log)
{
    const double now = clock_now();
    return (Progress){now, now + pause_after(0, log)};
}

static char *describe_simulation(const Job *job, const Summary *so_far, double elapsed)
{
    const double left =
        elapsed * (double)(job->last_step - so_far->step) / (double)so_far->steps_taken;
    return g_strdup_printf("%3.0f%%  step %" PRId64 "  time %.5g  %.0f MLUPS  %s left",
                           floor(100 * (double)so_far->step / (double)job->last_step), so_far->step,
                           plan_time(&job->plan, so_far->step), summary_mlups(so_far, job),
                           text_duration(left).text);
}

static char *describe_measurement(const Job *job, const Summary *so_far,
                                  const Simulation *simulation)
{
    const int axis = (int)simulation->measurement.axis;
    const AxisResult result = permeability_result(simulation, axis);
    g_autofree char *state =
        isfinite(result.error)
            ? g_strdup_printf("%.4g so far, with an error of %.1e", result.estimate, result.error)
            : g_strdup("not yet settling");
    return g_strdup_printf("along %c  step %" PRId64 "  %.0f MLUPS  %s", AXIS_NAMES[axis],
                           so_far->step, summary_mlups(so_far, job), state);
}

void progress_report(Progress *progress, const Job *job, const Summary *so_far,
                     const Simulation *simulation, Log *log)
{
    const double now = clock_now(), elapsed = now - progress->started;
    if (now < progress->next_report)
        return;
    progress->next_report = now + pause_after(elapsed, log);
    g_autofree char *line = job_measures(job) ? describe_measurement(job, so_far, simulation)
                                              : describe_simulation(job, so_far, elapsed);
    log_status(log, line);
}

void progress_conclude(const Job *job, const Summary *summary, Log *log)
{
    const double seconds =
        summary->setup_seconds + summary->stepping_seconds + summary->output_seconds;
    g_autofree char *rate = summary->steps_taken > 0
                                ? g_strdup_printf(" at %.1f MLUPS", summary_mlups(summary, job))
                                : g_strdup("");
    log_line(log, "%s at step %" PRId64 ", time %.6g, after %s%s", summary->status, summary->step,
             plan_time(&job->plan, summary->step), text_duration(seconds).text, rate);
}

void progress_pressure_step(const PressureReport *report, Log *log)
{
    if (report->solves)
        log_line(log, "pressure step: divergence %.3g to %.3g, in %d iterations and %.2g s",
                 report->divergence_before, report->divergence_after, report->iterations,
                 report->seconds);
}

static void report_axis(const AxisResult *result, int axis, bool periodic, Log *log)
{
    const char name = AXIS_NAMES[axis];
    if (result->blocked)
        log_line(log,
                 "along %c: permeability 0, since the sample does not percolate: no path of pores "
                 "that share faces leads %s",
                 name, periodic ? "round the periodic box" : "from end to end");
    else if (isnan(result->permeability))
        log_line(log, "along %c: permeability not converged", name);
    else
        log_line(
            log,
            "along %c: permeability %.5g (%.5g mD if lengths are metres), creeping at Re = %.1g",
            name, result->permeability, result->permeability / MILLIDARCY, result->reynolds);
    if (isfinite(result->formation_factor))
        log_line(log, "         connected porosity %.6g, formation factor %.5g, tortuosity %.5g",
                 result->connected_porosity, result->formation_factor, result->tortuosity);
}

void progress_results(const Job *job, const Summary *summary, Log *log)
{
    const PermeabilityOptions *options = &job->plan.options->permeability;
    log_line(log, "porosity %.6g", plan_porosity(&job->plan));
    for (int axis = 0; axis < 3; axis++)
        if (options->axes & 1U << axis)
            report_axis(&summary->axes[axis], axis, options->sides == SIDES_PERIODIC, log);
}

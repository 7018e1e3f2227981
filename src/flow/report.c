#include "report.h"
#include "heat_choices.h"
#include "vessels.h"

#include "lbm3d/base/vector.h"
#include "lbm3d/run/body_report.h"
#include "lbm3d/setup/frontal_area.h"
#include "lbm3d/setup/inlets.h"
#include "lbm3d/setup/q16_ranges.h"
#include "lbm3d/setup/time_scales.h"

#include <inttypes.h>

static void describe_face(const Face *face, GString *line)
{
    static const char *const types[] = {"periodic", "wall", "slip", "velocity", "pressure"};
    const FaceOptions *options = face->options;
    const double *u = face->wall_velocity;
    g_string_append(line, types[options->type]);
    if (vector_length(u) > 0)
        g_string_append_printf(line, " sliding at [%g, %g, %g]", u[0], u[1], u[2]);
    if (options->type == FACE_VELOCITY)
        g_string_append_printf(line, " up to %.4g with an inflow of %.4g", face->fastest,
                               face->inflow);
    if (face->turbulent)
        g_string_append(line, ", turbulent");
    if (options->type == FACE_PRESSURE)
        g_string_append_printf(line, " %g", face->lowest_pressure);
    if (face->highest_pressure > face->lowest_pressure)
        g_string_append_printf(line, " to %g", face->highest_pressure);
    if (waveform_varies(face->pressure))
        g_string_append(line, " at first");
    if (face->guarded)
        g_string_append(line, " (total, where fluid enters)");
    if (face->plug)
        g_string_append(line, " (where fluid enters, the mean of a plug flow)");
    if (options->sponge > 0)
        g_string_append_printf(line, " behind a sponge of %g", options->sponge);
}

static void report_inlets(const Plan *plan, Log *log)
{
    for (int face = 0; face < FACES; face++) {
        const InletReach reach = inlet_reach(plan, face);
        if (!reach.is_inlet)
            continue;
        g_autoptr(GString) outlets = g_string_new(NULL);
        for (int outlet = 0; outlet < FACES; outlet++)
            if (reach.outlets & 1U << outlet)
                g_string_append_printf(outlets, "%s%s", outlets->len ? ", " : "",
                                       face_name(outlet));
        if (reach.outlets && reach.sealed_cells > 0)
            g_string_append_printf(outlets, ", but %.0f of its %.0f cells reach no outlet",
                                   reach.sealed_cells, plan->faces[face].fluid_cells);
        log_line(log, "  inlet      %s reaches %s", face_name(face),
                 reach.outlets ? outlets->str : "no outlet");
    }
}

static void report_faces(const Plan *plan, Log *log)
{
    for (int axis = 0; axis < 3; axis++) {
        g_autoptr(GString) line = g_string_new(axis == 0 ? "  faces      " : "             ");
        for (int face = 2 * axis; face < 2 * axis + 2; face++) {
            g_string_append_printf(line, "%s%s ", face % 2 ? ", " : "", face_name(face));
            describe_face(&plan->faces[face], line);
        }
        log_line(log, "%s", line->str);
    }
}

static void report_units(const Plan *plan, Log *log)
{
    const Units *units = &plan->units;
    log_line(log, "  time step  %.6g, set by %s", units->time_step, units->step_reason);
    log_line(log, "  tau        %.6g", units->tau);
    if (plan->options->fluid.rheology.given)
        log_line(log,
                 "  viscosity  %.4g at the typical shear rate, which tau and the Reynolds number "
                 "are for",
                 plan->scales.viscosity);
    if (units->speed > 0)
        log_line(log, "  Mach       %.3g: the speed %.6g is %.3g cells a step", units_mach(units),
                 units->speed, units->lattice_speed);
    else
        log_line(log, "  Mach       unknown without reference.velocity");
    if (isnan(plan_reynolds(plan)))
        log_line(log, "  Reynolds   unknown without reference.%s",
                 units->speed > 0 ? "length" : "velocity");
    else
        log_line(log, "  Reynolds   %.6g", plan_reynolds(plan));
    if (plan->options->solver.collision == COLLISION_BGK)
        log_line(log, "  collision  BGK");
    if (plan->options->solver.collision == COLLISION_TRT)
        log_line(log, "  collision  TRT, with a magic parameter of %g",
                 plan->options->solver.magic);
    if (plan->options->solver.smagorinsky > 0)
        log_line(log, "  eddies     Smagorinsky's model with a constant of %g, and %s wall model",
                 plan->options->solver.smagorinsky, plan->options->solver.wall_model ? "a" : "no");
}

static void report_pressure_step(const Job *job, Log *log)
{
    const FlowOptions *options = job->plan.options;
    if (pressure_step_at_start(options) && !job->restart.path)
        log_line(log, "  start      %s%s",
                 options->initial.potential ? "the potential flow"
                                            : "the velocity made free of divergence",
                 options->pressure_step.start ? ", with its own pressure" : "");
    if (options->pressure_step.every_steps)
        log_line(log, "  pressure   solved again every %" PRId64 " steps",
                 options->pressure_step.every_steps);
}

void flow_report(const Job *job, Log *log)
{
    report_faces(&job->plan, log);
    body_report(job, log);
    vessel_report(job, log);
    if (job->plan.lattice.voxels && !job->plan.openings.count &&
        !job->plan.openings.spare_rims->len)
        log_line(log, "  blockage   %.3g%% of the cross-section, seen along %c",
                 100 * frontal_blockage(&job->plan), AXIS_NAMES[frontal_axis(&job->plan)]);
    if (job->request->check_only)
        report_inlets(&job->plan, log);
    report_units(&job->plan, log);
    heat_report(&job->plan, log);
    if (job->plan.lattice.precision == PRECISION_Q16) {
        g_autofree char *ranges = q16_ranges_describe(&job->plan);
        log_line(log, "  q16        holds %s", ranges);
    }
    log_line(log, "  steps      %" PRId64 ", to time %.6g%s", job->plan.last_step,
             plan_time(&job->plan, job->plan.last_step),
             job->source.options.time.steady > 0       ? ", or until steady"
             : job->plan.options->tunnel.tolerance > 0 ? ", or until the drag is known"
                                                       : "");
    report_pressure_step(job, log);
    if (!job->plan.options->averages.given)
        return;
    g_autofree char *start =
        isinf(job->plan.averages_start)
            ? g_strdup("the end of the start-up")
            : g_strdup_printf("time %.6g",
                              (double)averages_first_tick(&job->plan) * job->plan.units.time_step);
    log_line(log, "  averages   from %s, sampled every %" PRId64 " steps", start,
             job->plan.options->averages.every_steps);
}

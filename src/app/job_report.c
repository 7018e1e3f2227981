/* The plan that a run opens with. */
#include "job.h"

#include "lbm3d/base/text.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/averages.h"
#include "lbm3d/flow/frontal_area.h"
#include "lbm3d/flow/inlets.h"
#include "lbm3d/flow/pressure_step.h"
#include "lbm3d/flow/q16_ranges.h"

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
    if (options->type == FACE_PRESSURE)
        g_string_append_printf(line, " %g", face->lowest_pressure);
    if (face->highest_pressure > face->lowest_pressure)
        g_string_append_printf(line, " to %g", face->highest_pressure);
    if (face->guarded)
        g_string_append(line, " (total, where fluid enters)");
    if (options->sponge > 0)
        g_string_append_printf(line, " behind a sponge of %g", options->sponge);
}

static void report_mesh(const MeshFlaws *flaws, bool list_holes, Log *log)
{
    if (flaws->height_maps)
        log_line(log, "               a height map spans the box, so what lies under it is solid");
    if (flaws->obstacles)
        log_line(log, "               obstacles, from closed shells within it: %d",
                 flaws->obstacles);
    for (guint i = 0; list_holes && flaws->holes && i < flaws->holes->len; i++) {
        const Hole *hole = &g_array_index(flaws->holes, Hole, i);
        log_line(log, "               closed a hole %.3g cells across at [%.6g, %.6g, %.6g]",
                 hole->width, hole->center[0], hole->center[1], hole->center[2]);
    }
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

static void report_bodies(const Job *job, Log *log)
{
    const Plan *plan = &job->plan;
    const Solids *solids = &plan->solids;
    if (!plan->lattice.voxels)
        return;
    for (int i = 0; i < solids->scene.count; i++) {
        const Body *body = &solids->scene.bodies[i];
        g_autofree char *mesh =
            body->triangles ? g_strdup_printf(", from %" PRId64 " triangles", body->triangles)
                            : g_strdup("");
        log_line(log, "  %-10s %s: %.0f solid cells and %.0f beside it%s", i ? "" : "bodies",
                 body->options->name, solids->solid_cells[i], solids->wall_cells[i], mesh);
        report_mesh(&body->flaws, job->command->action == ACTION_CHECK, log);
    }
    if (solids->filled_cells > 0)
        log_line(log, "  filled     %.0f cells that %s", solids->filled_cells,
                 plan->options->domain.has_fluid_at ? "are not connected to domain.fluid_at"
                                                    : "open surfaces shut off from the fluid");
    if (!plan->options->permeability.given)
        log_line(log, "  blockage   %.3g%% of the cross-section, seen along %c",
                 100 * frontal_blockage(plan), AXIS_NAMES[frontal_axis(plan)]);
}

static void report_domain(const Plan *plan, Log *log)
{
    const Domain *domain = &plan->domain;
    log_line(log, "  cells      %d x %d x %d = %.0f", domain->cells[0], domain->cells[1],
             domain->cells[2], plan_cell_count(plan));
    log_line(log, "  spacing    %.6g, in a box of %.6g x %.6g x %.6g", domain->spacing,
             domain_side(domain, 0), domain_side(domain, 1), domain_side(domain, 2));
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
        log_line(log, "  eddies     Smagorinsky's model with a constant of %g, and no wall model",
                 plan->options->solver.smagorinsky);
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

static void report_ranks(const Job *job, Log *log)
{
    const Layout *layout = &job->plan.lattice.layout;
    const int *ranks = layout->options.ranks;
    const char *route = !job->device.is_gpu ? ""
                        : transport_is_staged(&job->world, &job->device)
                            ? ", staged in pinned host memory"
                            : ", straight from the GPU (CUDA-aware)";
    if (halo_faces(layout))
        log_line(log, "  ranks      %d, as %d x %d x %d; halos go through MPI%s", job->world.size,
                 ranks[0], ranks[1], ranks[2], route);
}

static void report_machine(const Job *job, Log *log)
{
    const Device *device = &job->device;
    const bool fell_back = *device->why_no_gpu;
    log_line(log, "  device     %s, %s, %s%s%s%s", device->is_gpu ? "GPU" : "CPU", device->name,
             precision_name(job->plan.lattice.precision), fell_back ? " (no GPU: " : "",
             device->why_no_gpu, fell_back ? ")" : "");
    log_line(log, "  memory     %s of %s free%s, %.1f bytes a cell", text_bytes(job->bytes).text,
             text_bytes(device->free_bytes).text, job->world.size > 1 ? " for each rank" : "",
             job_bytes_per_cell(job));
}

static void report_simulation(const Job *job, Log *log)
{
    report_faces(&job->plan, log);
    report_bodies(job, log);
    if (job->command->action == ACTION_CHECK)
        report_inlets(&job->plan, log);
    report_units(&job->plan, log);
    if (job->plan.lattice.precision == PRECISION_Q16) {
        g_autofree char *ranges = q16_ranges_describe(&job->plan);
        log_line(log, "  q16        holds %s", ranges);
    }
    log_line(log, "  steps      %" PRId64 ", to time %.6g%s", job->last_step,
             plan_time(&job->plan, job->last_step),
             job->source.options.time.steady > 0 ? ", or until steady" : "");
    report_pressure_step(job, log);
    if (job->plan.options->averages.given)
        log_line(log, "  averages   from step %" PRId64 ", sampled every %" PRId64,
                 averages_first_step(&job->plan), job->plan.options->averages.every_steps);
}

static void report_measurement(const Job *job, Log *log)
{
    const Plan *plan = &job->plan;
    const PermeabilityOptions *options = &plan->options->permeability;
    g_autoptr(GString) axes = g_string_new(NULL);
    for (int axis = 0; axis < 3; axis++)
        if (options->axes & 1U << axis)
            g_string_append_printf(axes, "%s%c", axes->len ? ", " : "", AXIS_NAMES[axis]);
    log_line(log, "  faces      %s",
             options->sides == SIDES_PERIODIC
                 ? "periodic"
                 : "walls at the sides, and the sample mirrored along the flow");
    for (int axis = 0; axis < 3 && options->sides == SIDES_SEALED; axis++)
        if (plan->split.periodic[axis])
            log_line(log, "             periodic along %c, since one layer stands for a plane flow",
                     AXIS_NAMES[axis]);
    report_bodies(job, log);
    if (!plan->coarse)
        log_line(log, "  porosity   %.6g", plan_porosity(plan));
    log_line(log, "  measures   the permeability along %s, to a relative error of %g", axes->str,
             options->tolerance);
    log_line(log, "  collision  TRT, with tau = %.6g, set by %s", plan->units.tau,
             plan->units.step_reason);
}

void job_report(const Job *job, Log *log)
{
    log_line(log, "lbm3d " LBM3D_VERSION ": %s", job->command->case_path);
    report_domain(&job->plan, log);
    (job_measures(job) ? report_measurement : report_simulation)(job, log);
    if (job->restart.path)
        log_line(log, "  restart    at step %" PRId64 ", from %s", job->restart.header.step,
                 job->restart.path);
    else if (job->command->resume)
        log_line(log, "  restart    none: there is no checkpoint yet");
    report_ranks(job, log);
    report_machine(job, log);
    log_line(log, "  output     %s", job->folder.path);
}

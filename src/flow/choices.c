#include "choices.h"

#include "lbm3d/base/text.h"
#include "lbm3d/case/changes.h"
#include "lbm3d/run/memory.h"
#include "lbm3d/setup/blocks.h"
#include "lbm3d/setup/drives.h"
#include "lbm3d/setup/edges.h"
#include "lbm3d/setup/heat_survey.h"
#include "lbm3d/setup/resolution.h"
#include "lbm3d/setup/rounding.h"
#include "lbm3d/setup/walls.h"

#include <math.h>

enum { MAX_SURFACES = 1000 };

Error *choose(Job *job, const char *key, const char *value, const char *reason)
{
    job_list_choice(job, "%s = %s, since %s", key, value, reason);
    return case_record_choice(&job->source, key, value);
}

/* Why fluid at one pressure all over would ring at the start; NULL if it would not. */
static const char *pressure_difference(const Plan *plan)
{
    const FlowOptions *options = plan->options;
    double lowest = INFINITY, highest = -INFINITY;
    for (int face = 0; face < FACES; face++) {
        lowest = fmin(lowest, plan->faces[face].lowest_pressure);
        highest = fmax(highest, plan->faces[face].highest_pressure);
    }
    if (highest > lowest)
        return "the faces' pressures differ";
    for (int axis = 0; axis < 3; axis++)
        if (options->fluid.acceleration[axis] != 0 && !faces_periodic(options->faces, axis))
            return "the faces bear the body force";
    return heat_starts_buoyant(plan) ? "the fluid starts with buoyancy" : NULL;
}

/* With initial.velocity or pressure_step.start, the user has said how to start. */
static Error *choose_projection(Job *job)
{
    FlowOptions *options = &job->source.options.flow;
    const bool says_start = case_gives(&job->source, "pressure_step.start");
    if (case_gives(&job->source, "initial.velocity") ||
        (says_start && !options->pressure_step.start))
        return NULL;
    const bool sudden = drives_start_suddenly(&job->plan);
    const char *difference = pressure_difference(&job->plan);
    const bool solves =
        !says_start && !case_gives(&job->source, "initial.pressure") && (sudden || difference);
    options->initial.potential = sudden;
    options->pressure_step.start |= solves;
    if ((sudden || solves) && !says_start && !job_fit(job)) {
        options->initial.potential = options->pressure_step.start = false;
        return choose(job, "pressure_step.start", "false",
                      job->parked_bytes > 0
                          ? "the pressure step would not fit in memory and the temporary folder"
                          : "the pressure step would not fit in memory");
    }
    options->pressure_step.may_fail = !says_start;
    for (int axis = 0; axis < 3; axis++)
        options->initial.velocity[axis] = "0";
    if (sudden)
        TRY(choose(job, "initial.velocity", "\"potential\"", "an inlet starts without a ramp"));
    if (solves)
        return sudden ? case_record_choice(&job->source, "pressure_step.start", "true")
                      : choose(job, "pressure_step.start", "true", difference);
    return NULL;
}

/* All absorbing faces shift their pressure together, which moves no fluid unless another pressure
 * face stays put. A sponge absorbs the sound already. */
static Error *choose_absorbers(Job *job)
{
    FaceOptions *faces = job->source.options.flow.faces;
    unsigned unset = 0;
    for (int face = 0; face < FACES; face++) {
        g_autofree char *key = g_strdup_printf("boundaries.%s.absorb", face_name(face));
        const bool given = case_gives(&job->source, key);
        if (faces[face].sponge > 0 || (given && !faces[face].absorb))
            return NULL;
        unset |= faces[face].type == FACE_PRESSURE && !given ? 1U << face : 0;
    }
    for (int face = 0; face < FACES; face++) {
        g_autofree char *key = g_strdup_printf("boundaries.%s.absorb", face_name(face));
        if (!(unset & 1U << face))
            continue;
        faces[face].absorb = true;
        TRY(choose(job, key, "true", "that lets sound leave and does not change the flow"));
    }
    return NULL;
}

Error *choose_start(Job *job)
{
    TRY(choose_absorbers(job));
    for (int face = 0; face < FACES; face++)
        job->plan.lattice.physics.absorbing_faces |= (unsigned)job->plan.options->faces[face].absorb
                                                     << face;
    return choose_projection(job);
}

bool choice_is_kept(const Job *job, const char *key)
{
    const CheckpointHeader *header = &job->restart.header;
    return job->restart.path && header->physics.tau == job->plan.units.tau &&
           header->collision == job->plan.options->solver.collision &&
           !case_text_gives(header->case_text, key);
}

static Error *choose_eddies(Job *job)
{
    const Plan *plan = &job->plan;
    const double reynolds = resolution_cell_reynolds(plan), limit = resolution_limit(plan);
    double constant = reynolds > limit ? DEFAULT_SMAGORINSKY : 0;
    g_autofree char *reason =
        isinf(limit)
            ? g_strdup_printf("the flow through the duct is laminar, at a Reynolds number of %.0f",
                              resolution_laminar_reynolds(plan))
            : g_strdup_printf("the cell Reynolds number is %.4g, and %s%g needs LES", reynolds,
                              constant > 0 ? "one above " : "only one above ", limit);
    const bool kept = choice_is_kept(job, "solver.smagorinsky") &&
                      job->restart.header.physics.smagorinsky != constant;
    constant = kept ? job->restart.header.physics.smagorinsky : constant;
    job->plan.lattice.physics.smagorinsky = job->source.options.flow.solver.smagorinsky = constant;
    TRY(choose(job, "solver.smagorinsky", text_exact(constant).text,
               kept ? "the checkpoint has that" : reason));
    const int resolved = resolution_resolved_level(plan);
    if (constant == 0 || resolved == 0 || resolved > plan_depth(plan) ||
        case_gives(&job->source, "solver.resolved_level"))
        return NULL;
    job->source.options.flow.solver.resolved_level = resolved;
    return choose(job, "solver.resolved_level", text_exact(resolved).text,
                  "that level and any finer ones need no LES");
}

static Error *choose_magic(Job *job)
{
    double *magic = &job->source.options.flow.solver.magic;
    const bool kept = choice_is_kept(job, "solver.magic");
    const double chosen =
        kept ? job->restart.header.physics.magic : resolution_stable_magic(&job->plan);
    if (chosen == *magic)
        return NULL;
    job->plan.lattice.physics.magic = *magic = chosen;
    return choose(job, "solver.magic", text_exact(chosen).text,
                  kept ? "the checkpoint has that"
                       : "3/16 may diverge at this cell Reynolds number");
}

static void set_precision(Job *job, Precision precision)
{
    job->plan.lattice.precision = job->source.options.flow.solver.precision = precision;
    blocks_inherit(&job->plan);
}

static Error *choose_precision(Job *job)
{
    g_autofree char *flaw = rounding_flaw(&job->plan, &job->source.options.time);
    if (!flaw)
        return NULL;
    set_precision(job, PRECISION_FP64);
    if (job_fit(job))
        return choose(job, "solver.precision", "\"fp64\"", flaw);
    set_precision(job, PRECISION_FP32);
    return choose(job, "solver.precision", "\"fp32\"", "fp64 would not fit in memory");
}

static void fit_edges(Job *job)
{
    Plan *plan = &job->plan;
    const unsigned layered = edges_fit_inlets(plan), tapered = edges_taper_walls(plan);
    for (int face = 0; face < FACES; face++)
        if ((layered | tapered) & 1U << face)
            job_list_choice(job,
                            "%s comes to rest within a few cells of where it ends, since a "
                            "jump there has no finite force",
                            face_name(face));
}

static void choose_plug_inflows(Plan *plan)
{
    for (int face = 0; face < FACES; face++) {
        plan->faces[face].plug = resolution_needs_plug(plan, face);
        plan->lattice.physics.guarded_faces |= (unsigned)plan->faces[face].plug << face;
    }
    blocks_inherit(plan);
}

Error *choose_solver(Job *job)
{
    if (!case_gives(&job->source, "solver.smagorinsky"))
        TRY(choose_eddies(job));
    if (!case_gives(&job->source, "solver.magic") &&
        job->plan.options->solver.collision == COLLISION_TRT)
        TRY(choose_magic(job));
    if (!case_gives(&job->source, "solver.wall_model"))
        TRY(choose_wall_model(job));
    TRY(plan_walls(&job->plan));
    fit_edges(job);
    choose_plug_inflows(&job->plan);
    if (!case_gives(&job->source, "output.surfaces") &&
        job->plan.options->geometry.count > MAX_SURFACES) {
        job->source.options.output.surfaces = false;
        TRY(choose(job, "output.surfaces", "false",
                   "each snapshot would have a file for every body"));
    }
    if (!case_gives(&job->source, "solver.precision"))
        TRY(choose_precision(job));
    job_fits(job);
    return NULL;
}

Error *choice_record_vector(Job *job, const char *key, double x, double y, double z)
{
    g_autofree char *text =
        g_strdup_printf("[%s, %s, %s]", text_exact(x).text, text_exact(y).text, text_exact(z).text);
    return case_gives(&job->source, key) ? NULL : case_record_choice(&job->source, key, text);
}

#include "lbm3d/flow/plan.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/inflow_schedule.h"
#include "lbm3d/flow/initial.h"
#include "lbm3d/flow/q16_ranges.h"
#include "lbm3d/flow/stokes_parameters.h"

#include <string.h>

static Error *take_ranks(const int64_t asked[3], int count, LayoutOptions *split)
{
    const double product = (double)asked[0] * (double)asked[1] * (double)asked[2];
    if (product != count)
        return error_in_setting("domain.ranks",
                                "is a grid of %.0f ranks, but the run has %d; start it "
                                "with mpirun -n %.0f, or leave the setting out",
                                product, count, product);
    for (int axis = 0; axis < 3; axis++) {
        split->ranks[axis] = (int)asked[axis];
        if (split->ranks[axis] > split->cells[axis])
            return error_in_setting("domain.ranks",
                                    "has more ranks along %c than there are cells; "
                                    "split another axis",
                                    AXIS_NAMES[axis]);
    }
    return NULL;
}

/* A sample of one layer stands for a plane flow, so it has no walls before and behind it. */
static void open_single_layers(Plan *plan)
{
    const FlowOptions *given = plan->options;
    if (!given->permeability.given || given->geometry.count == 0)
        return;
    plan->measuring = *given;
    plan->options = &plan->measuring;
    for (int face = 0; face < FACES; face++)
        if (plan->domain.cells[face / 2] == 1)
            plan->measuring.faces[face] = (FaceOptions){.type = FACE_PERIODIC};
}

Error *plan_cells(const FlowOptions *options, int ranks, Plan *plan)
{
    *plan = (Plan){.options = options};
    DomainOptions domain = options->domain;
    TRY(scene_size_domain(&options->geometry, &domain));
    TRY(domain_resolve(&domain, &plan->domain));
    open_single_layers(plan);
    options = plan->options;
    TRY(faces_read(options->faces, &plan->domain, plan->faces));
    if (options->reference.area > 0 && options->reference.velocity == 0)
        return error_in_setting("reference.velocity",
                                "missing; force coefficients need it as well as reference.area");
    if (options->solver.precision == PRECISION_Q16 &&
        options->solver.collision != COLLISION_CUMULANT)
        return error_in_setting("solver.precision",
                                "q16 works only with the cumulant collision, and %s; use \"fp32\"",
                                options->permeability.given ? "a permeability is measured with TRT"
                                                            : "solver.collision is another");
    if (options->permeability.given)
        TRY(stokes_check(options));
    LayoutOptions *split = &plan->split;
    const char *self_exchange = g_getenv("LBM3D_SELF_EXCHANGE");
    for (int axis = 0; axis < 3; axis++) {
        split->cells[axis] = plan->domain.cells[axis];
        split->periodic[axis] = faces_periodic(options->faces, axis);
        split->self_exchange |=
            self_exchange && strchr(self_exchange, AXIS_NAMES[axis]) ? 1U << axis : 0;
    }
    if (options->domain.ranks[0])
        return take_ranks(options->domain.ranks, ranks, split);
    layout_choose(ranks, split->cells, orientation_row_axis(split->cells), split->ranks);
    return NULL;
}

void plan_clear(Plan *plan)
{
    faces_clear(plan->faces);
    solids_clear(&plan->solids);
}

void plan_place(Plan *plan, const World *world, const Device *device)
{
    const FaceOptions *faces = plan->options->faces;
    plan->lattice = (LatticeOptions){
        .device = device,
        .layout = layout_create(world, &plan->split),
        .scheme = collision_scheme(plan->options->solver.collision),
        .precision = plan->options->solver.precision,
        .has_means = plan->options->averages.given,
        .physics = {.smagorinsky = plan->options->solver.smagorinsky,
                    .magic = plan->options->solver.magic,
                    .wall_faces = faces_of_type(faces, FACE_WALL),
                    .slip_faces = faces_of_type(faces, FACE_SLIP),
                    .velocity_faces = faces_of_type(faces, FACE_VELOCITY),
                    .uniform_faces = faces_uniform(faces),
                    .pressure_faces = faces_of_type(faces, FACE_PRESSURE)},
    };
    for (int face = 0; face < FACES; face++)
        plan->lattice.sponge[face] = faces[face].sponge / plan->domain.spacing;
}

Error *plan_boundaries(Plan *plan, bool coarse)
{
    const Layout *layout = &plan->lattice.layout;
    plan->coarse = coarse;
    const FlowOptions *options = plan->options;
    const SceneSite site = {.open_faces = physics_open_faces(&plan->lattice.physics),
                            .has_fluid_point = options->domain.has_fluid_at,
                            .coarse = coarse};
    TRY(solids_load(&options->geometry, &plan->domain, &site, layout, &plan->solids));
    if (!coarse)
        TRY(solids_voxelise(&plan->solids, &options->domain, layout));
    plan->lattice.voxels = plan->solids.voxels.body ? &plan->solids.voxels : NULL;
    TRY(faces_sample(plan->faces, &plan->solids, layout, coarse));
    plan->lattice.physics.guarded_faces = inflow_guard_outlets(plan->faces);
    return NULL;
}

double plan_wetted_area(const Plan *plan)
{
    double wetted = plan->solids.wetted_area;
    for (int face = 0; face < FACES; face++)
        wetted += plan->options->faces[face].type == FACE_WALL ? plan->faces[face].fluid_cells : 0;
    return wetted;
}

/* Kozeny and Carman's law, with a slit's constant: 3 nu u L (wetted area / volume)^2. */
static double friction_estimate(const Plan *plan, const InflowPeak *peak)
{
    const double spacing = plan->domain.spacing, length = domain_side(&plan->domain, peak->axis);
    const double speed = peak->inflow * length / (plan->solids.fluid_cells * pow(spacing, 3));
    const double narrowness = plan_wetted_area(plan) / plan->solids.fluid_cells / spacing;
    return peak->inflow > 0
               ? 3 * plan->options->fluid.viscosity * speed * length * narrowness * narrowness
               : 0;
}

/* With pressure faces, pressure counts from the middle of their range. */
static void measure_pressure_faces(const Plan *plan, FlowScales *scales)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (int face = 0; face < FACES; face++) {
        lowest = fmin(lowest, plan->faces[face].lowest_pressure);
        highest = fmax(highest, plan->faces[face].highest_pressure);
    }
    if (lowest > highest)
        return;
    const bool given = plan->options->initial.pressure;
    scales->lowest_pressure = given ? fmin(scales->lowest_pressure, lowest) : lowest;
    scales->highest_pressure = given ? fmax(scales->highest_pressure, highest) : highest;
    scales->pressure_offset = (lowest + highest) / 2;
}

/* For a run that lasts until `end`. */
static Error *choose_units(Plan *plan, FlowScales scales, double end, const KeptUnits *kept)
{
    InflowPeak peak;
    TRY(inflow_peak(plan->faces, end, &peak));
    scales.speed = fmax(scales.speed, fmax(faces_fastest_wall(plan->faces), peak.fastest));
    scales.friction = friction_estimate(plan, &peak);
    return units_choose(plan->options, &plan->domain, &scales, kept, &plan->units);
}

/* Where the steps end if they are planned for a span; zero if a factor fails within it. */
static double trial_end(Plan *plan, FlowScales scales, double span, int64_t steps,
                        const KeptUnits *kept)
{
    plan->units.time_step = 0;
    error_free(choose_units(plan, scales, span, kept));
    return plan_time(plan, steps);
}

/* The end depends on the time step, and that on the factors until the end. Bisection finds the
 * shortest span that holds all of its own steps. */
static double span_of_steps(Plan *plan, FlowScales scales, int64_t steps, const KeptUnits *kept)
{
    double too_short = 0, enough = trial_end(plan, scales, 0, steps, kept);
    enough = fmax(enough, trial_end(plan, scales, enough, steps, kept));
    for (int halving = 0; halving < 40; halving++) {
        const double span = (too_short + enough) / 2;
        *(trial_end(plan, scales, span, steps, kept) > span ? &too_short : &enough) = span;
    }
    return enough;
}

static void convert_physics(Plan *plan)
{
    const Units *units = &plan->units;
    StepPhysics *physics = &plan->lattice.physics;
    physics->tau = units->tau;
    for (int axis = 0; axis < 3; axis++) {
        physics->acceleration[axis] =
            plan->options->fluid.acceleration[axis] * units->time_step / units->scale.velocity;
        for (int face = 0; face < FACES; face++)
            physics->wall_velocity[face][axis] =
                plan->faces[face].wall_velocity[axis] / units->scale.velocity;
    }
    if (!plan->coarse)
        faces_convert(plan->faces, &plan->lattice.layout, &units->scale);
    for (int face = 0; face < FACES; face++)
        plan->lattice.face_values[face] = plan->faces[face].values;
}

Error *plan_units(Plan *plan, const TimeOptions *time, const KeptUnits *kept)
{
    FlowScales scales;
    TRY(initial_measure_scales(plan, &scales));
    measure_pressure_faces(plan, &scales);
    scales.stokes_tau = plan->options->permeability.given ? stokes_tau(plan) : 0;
    const double span =
        time->steps > 0 ? span_of_steps(plan, scales, time->steps, kept) : time->end;
    TRY(choose_units(plan, scales, span, kept));
    convert_physics(plan);
    TRY(q16_ranges_choose(plan));
    const double end = fmax(time->end, plan_time(plan, MAX(time->steps, 1)));
    return plan->coarse ? NULL : inflow_check_balance(plan->faces, end);
}

double plan_reynolds(const Plan *plan)
{
    const ReferenceOptions *reference = &plan->options->reference;
    const double speed = reference->velocity > 0 ? reference->velocity : plan->units.speed;
    const double reynolds = speed * reference->length / plan->options->fluid.viscosity;
    return reynolds > 0 ? reynolds : NAN;
}

#include "lbm3d/flow/plan.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/flow/creep.h"
#include "lbm3d/flow/drive.h"
#include "lbm3d/flow/initial.h"
#include "lbm3d/flow/ranges.h"

#include <string.h>

static Error *take_ranks(const int64_t asked[3], int count, PartitionOptions *split)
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
static void open_single_layers(FlowPlan *plan)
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

Error *flow_plan_cells(const FlowOptions *options, int ranks, FlowPlan *plan)
{
    *plan = (FlowPlan){.options = options};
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
        TRY(creep_check(options));
    PartitionOptions *split = &plan->split;
    const char *self_exchange = g_getenv("LBM3D_SELF_EXCHANGE");
    for (int axis = 0; axis < 3; axis++) {
        split->cells[axis] = plan->domain.cells[axis];
        split->periodic[axis] = faces_periodic(options->faces, axis);
        split->self_exchange |=
            self_exchange && strchr(self_exchange, AXIS_NAMES[axis]) ? 1U << axis : 0;
    }
    if (options->domain.ranks[0])
        return take_ranks(options->domain.ranks, ranks, split);
    partition_choose(ranks, split->cells, orientation_row_axis(split->cells), split->ranks);
    return NULL;
}

void flow_plan_clear(FlowPlan *plan)
{
    faces_clear(plan->faces);
    solids_clear(&plan->solids);
}

void flow_plan_place(FlowPlan *plan, const World *world, const Device *device)
{
    const FaceOptions *faces = plan->options->faces;
    plan->lattice = (LatticeOptions){
        .device = device,
        .partition = partition_create(world, &plan->split),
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

Error *flow_plan_boundaries(FlowPlan *plan, bool coarse)
{
    const Partition *partition = &plan->lattice.partition;
    plan->coarse = coarse;
    const FlowOptions *options = plan->options;
    const SceneSite site = {.open_faces = physics_open_faces(&plan->lattice.physics),
                            .has_fluid_point = options->domain.has_fluid_at,
                            .coarse = coarse};
    TRY(solids_load(&options->geometry, &plan->domain, &site, partition, &plan->solids));
    if (!coarse)
        TRY(solids_voxelise(&plan->solids, &options->domain, partition));
    plan->lattice.voxels = plan->solids.voxels.body ? &plan->solids.voxels : NULL;
    TRY(faces_sample(plan->faces, &plan->solids, partition, coarse));
    plan->lattice.physics.guarded_faces = drive_guard_outlets(plan->faces);
    return NULL;
}

double flow_plan_wetted_area(const FlowPlan *plan)
{
    double wetted = plan->solids.wetted_area;
    for (int face = 0; face < FACES; face++)
        wetted += plan->options->faces[face].type == FACE_WALL ? plan->faces[face].fluid_cells : 0;
    return wetted;
}

/* Kozeny and Carman's law, with a slit's constant: 3 nu u L (wetted area / volume)^2. */
static double friction_estimate(const FlowPlan *plan, const DrivePeak *peak)
{
    const double spacing = plan->domain.spacing, length = domain_side(&plan->domain, peak->axis);
    const double speed = peak->inflow * length / (plan->solids.fluid_cells * pow(spacing, 3));
    const double narrowness = flow_plan_wetted_area(plan) / plan->solids.fluid_cells / spacing;
    return peak->inflow > 0
               ? 3 * plan->options->fluid.viscosity * speed * length * narrowness * narrowness
               : 0;
}

/* With pressure faces, pressure counts from the middle of their range. */
static void survey_pressure_faces(const FlowPlan *plan, Survey *survey)
{
    double lowest = INFINITY, highest = -INFINITY;
    for (int face = 0; face < FACES; face++) {
        lowest = fmin(lowest, plan->faces[face].lowest_pressure);
        highest = fmax(highest, plan->faces[face].highest_pressure);
    }
    if (lowest > highest)
        return;
    const bool given = plan->options->initial.pressure;
    survey->lowest_pressure = given ? fmin(survey->lowest_pressure, lowest) : lowest;
    survey->highest_pressure = given ? fmax(survey->highest_pressure, highest) : highest;
    survey->pressure_offset = (lowest + highest) / 2;
}

/* For a run that lasts until `end`. */
static Error *choose_units(FlowPlan *plan, Survey survey, double end, const KeptUnits *kept)
{
    DrivePeak peak;
    TRY(drive_peak(plan->faces, end, &peak));
    survey.speed = fmax(survey.speed, fmax(faces_fastest_wall(plan->faces), peak.fastest));
    survey.friction = friction_estimate(plan, &peak);
    return units_choose(plan->options, &plan->domain, &survey, kept, &plan->units);
}

/* Where the steps end if they are planned for a span; zero if a factor fails within it. */
static double trial_end(FlowPlan *plan, Survey survey, double span, int64_t steps,
                        const KeptUnits *kept)
{
    plan->units.time_step = 0;
    error_free(choose_units(plan, survey, span, kept));
    return flow_plan_time(plan, steps);
}

/* The end depends on the time step, and that on the factors until the end. Bisection finds the
 * shortest span that holds all of its own steps. */
static double span_of_steps(FlowPlan *plan, Survey survey, int64_t steps, const KeptUnits *kept)
{
    double too_short = 0, enough = trial_end(plan, survey, 0, steps, kept);
    enough = fmax(enough, trial_end(plan, survey, enough, steps, kept));
    for (int halving = 0; halving < 40; halving++) {
        const double span = (too_short + enough) / 2;
        *(trial_end(plan, survey, span, steps, kept) > span ? &too_short : &enough) = span;
    }
    return enough;
}

static void convert_physics(FlowPlan *plan)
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
        faces_convert(plan->faces, &plan->lattice.partition, &units->scale);
    for (int face = 0; face < FACES; face++)
        plan->lattice.face_values[face] = plan->faces[face].values;
}

Error *flow_plan_units(FlowPlan *plan, const TimeOptions *time, const KeptUnits *kept)
{
    Survey survey;
    TRY(initial_survey(plan, &survey));
    survey_pressure_faces(plan, &survey);
    survey.creep_tau = plan->options->permeability.given ? creep_tau(plan) : 0;
    const double span =
        time->steps > 0 ? span_of_steps(plan, survey, time->steps, kept) : time->end;
    TRY(choose_units(plan, survey, span, kept));
    convert_physics(plan);
    TRY(ranges_choose(plan));
    const double end = fmax(time->end, flow_plan_time(plan, MAX(time->steps, 1)));
    return plan->coarse ? NULL : drive_check_balance(plan->faces, end);
}

double flow_plan_reynolds(const FlowPlan *plan)
{
    const ReferenceOptions *reference = &plan->options->reference;
    const double speed = reference->velocity > 0 ? reference->velocity : plan->units.speed;
    const double reynolds = speed * reference->length / plan->options->fluid.viscosity;
    return reynolds > 0 ? reynolds : NAN;
}

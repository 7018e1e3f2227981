/* Bodies that sweep through the cells, by the method of partially saturated cells (Noble and
 * Torczynski 1998). After the collision, a cell whose centre lies d outside the body takes the
 * body's velocity u_s by the share B:
 *
 *   u = u* + B (u_s - u*),    B = SWEEP_GAIN min(max(s - d, 0), 1)^2
 *
 * A thin part is widened so that no fluid seeps through it, but the added width holds back only the
 * flow across the part. Along the part, B follows from the distance to its true surface.
 *
 * The density and the stress stay, so mass is kept exactly. docs/motion.md gives the reasons for
 * the gain and for the offset s. */
#pragma once

#include "kernels/boundary/loads.h"

#define SWEEP_GAIN 1.5F

/* In cells. The friction on a thin part is that of a cell at least so far from it. */
#define SWEEP_MIN_GAP 0.25F

/* A cell that a body covers, counted from the patch's first. */
typedef struct {
    Cell cell;
    float offset[3];                 /* from the centre of the body's pose */
    float distance, true_distance;   /* from the widened body, and from its surface */
    real across[THIN_DIRECTIONS][3]; /* as in a ThinNode, but in cells and along the storage axes */
} CoveredCell;

/* Fills in what a covered cell knows of the thin parts near it. */
KERNEL_INLINE void covered_find_thin(const SweptBody *body, const Pose *pose, Cell in_window,
                                     CoveredCell *covered)
{
    ThinNode node = {0, {{0}}};
    covered->true_distance = covered->distance;
    if (body->distances.thin) {
        float point[3];
        pose_node(pose, in_window, point);
        const NodeGap gap = gap_at(&body->distances, point);
        if (gap.first >= 0)
            covered->true_distance = true_distance_in(&body->distances, &gap, &node);
    }
    UNROLL
    for (int k = 0; k < 3 * THIN_DIRECTIONS; k++) {
        const int8_t *direction = node.across[k / 3];
        float sum = 0;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            sum += pose->nodes.gradient[axis][k % 3] * (float)direction[axis];
        covered->across[k / 3][k % 3] = sum * (1.0F / (NODES_IN_CELL * DIRECTION_STEPS));
    }
}

/* Finds the cell at a place in the window of args->body. False unless this rank holds it, it is
 * fluid, and no other body lies deeper in it. */
KERNEL_INLINE bool sweep_find(const SweepArgs *args, Cell place, CoveredCell *covered)
{
    const BoundaryArgs *boundary = &args->boundary;
    const FieldView *from = &boundary->step.from;
    const SweptBody *body = &args->bodies[args->body];
    const Pose *pose = &boundary->poses[body->pose];
    Cell in_block;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        const int index = pose->corner[axis] + place.at[axis];
        in_block.at[axis] = index < body->period[axis] ? index : index - body->period[axis];
        covered->cell.at[axis] = in_block.at[axis] - boundary->patch_first[axis];
        if (covered->cell.at[axis] < 0 || covered->cell.at[axis] >= from->cells[axis])
            return false;
    }
    const float distance = covered->distance = swept_distance_in_window(body, pose, place);
    if (distance >= DISTANCE_REACH || cell_is_solid(cell_at(from, covered->cell)))
        return false;
    covered_find_thin(body, pose, place, covered);
    for (const SweptBody *other = args->bodies; other < args->bodies + args->count; other++) {
        if (other == body)
            continue;
        const float rival = swept_distance(other, &boundary->poses[other->pose], in_block);
        if (rival < distance || (rival == distance && other < body))
            return false;
        /* A thin part opens no channel along itself through another body. */
        covered->true_distance = fminf(covered->true_distance, rival);
    }
    pose_offset(pose, place, covered->offset);
    return true;
}

/* The share B at a distance from a body. */
KERNEL_INLINE float sweep_share(const SweepArgs *args, float distance)
{
    const float depth = fminf(fmaxf(args->offset - distance, 0), 1);
    return SWEEP_GAIN * depth * depth;
}

/* The share that gives a sheet its friction. With the force k u, k = 2 nu (1 - d) / d, on the cells
 * within d < 1 of it, a shear flow on both of its sides comes to rest at the sheet. The fluid has
 * the velocity half-way through a change, so the share is 2 k / (2 + k). */
KERNEL_INLINE float sheet_share(const SweepArgs *args, float distance)
{
    const float gap = fminf(fmaxf(distance, SWEEP_MIN_GAP), 1);
    const float drag = (float)((args->boundary.step.physics.tau - 0.5) / 3) * (1 - gap);
    return 2 * drag / (gap + drag);
}

/* Gives the change B (u_s - u*) of a covered cell's stored velocity. */
KERNEL_INLINE void sweep_change(const SweepArgs *args, const CoveredCell *covered,
                                const real collided[3], real change[3])
{
    const Pose *pose = &args->boundary.poses[args->bodies[args->body].pose];
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        change[axis] = linear_field_at(&pose->velocity, covered->offset, axis) +
                       REAL(args->boundary.step.physics.acceleration[axis] / 2) - collided[axis];
    const float across = sweep_share(args, covered->distance);
    const float along = fminf(across, fmaxf(sweep_share(args, covered->true_distance),
                                            sheet_share(args, covered->true_distance)));
    const real first = (across - along) * real_dot(covered->across[0], change);
    const real second = (across - along) * real_dot(covered->across[1], change);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        change[axis] = along * change[axis] +
                       (first * covered->across[0][axis] + second * covered->across[1][axis]);
}

/* Draws one cell of step.to towards the velocity of a body. */
KERNEL_INLINE void sweep_cell(const SweepArgs *args, Cell place)
{
    const StepArgs *step = &args->boundary.step;
    CoveredCell covered;
    if (!sweep_find(args, place, &covered) || covered.distance >= args->offset)
        return;
    Word *stored = (Word *)step->to + view_offset(&step->from, covered.cell), words[STATE_WORDS];
    real state[STATE_NUMBERS], moments[MOMENTS], change[3];
    state_load(&step->quantiser, stored, step->from.component_stride, state);
    state_moments(state, moments);
    sweep_change(args, &covered, moments + M_X, change);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        moments[M_X + axis] += change[axis];
    state_amend(state, moments);
    state_pack(&step->quantiser, dither_seed(step->seed, covered.cell), state, words);
    words_copy(words, 1, stored, step->from.component_stride, FLUID_WORDS);
    if (state_overflows(&step->quantiser, state))
        fault_report(step->quantiser.overflow, 0);
}

/* Gives the density excess and the stored velocity that a cell's next collision will leave. */
KERNEL_INLINE void site_next_motion(const Site *site, real sums[MOMENTS], real velocity[3])
{
    LinkPopulations links;
    real f[POPULATIONS], stress[6];
    double taken[3] = {0};
    site_link_populations(site, &links);
    add_modelled_force(site, ~0U, &links, taken);
    UNROLL
    for (int link = 0; link < LINKS; link++)
        f[link_opposite(link)] = links.returning[link];
    f[REST] = links.leaving[REST];
    sums_of(f, sums);
    sums_motion(sums, velocity, stress);
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        velocity[axis] +=
            REAL(site->args->step.physics.acceleration[axis] - taken[axis] / (1 + sums[M_RHO]));
}

/* Adds one cell's load on a body in the next step to the sums LOAD_* of a tally, along the user's
 * axes and about the centre of the pose. The body is full of fluid, and what accelerates that fluid
 * against gravity is no load. */
KERNEL_INLINE void sweep_load_cell(const SweepArgs *args, Cell place, Tally *tally)
{
    const FluidView *fluid = &args->fluid;
    CoveredCell covered;
    if (!sweep_find(args, place, &covered))
        return;
    const Pose *pose = &args->boundary.poses[args->bodies[args->body].pose];
    const Site site = site_find(&args->boundary, covered.cell);
    const real inside = fminf(fmaxf(0.5F - covered.true_distance, 0), 1);
    const real warmth =
        fluid->temperature.data
            ? ((const real *)
                   fluid->temperature.data)[view_offset(&fluid->temperature, covered.cell)]
            : 0;
    real sums[MOMENTS], velocity[3], change[3];
    double force[3], arm[3], load[LOAD_COMPONENTS];
    site_next_motion(&site, sums, velocity);
    sweep_change(args, &covered, velocity, change);
    for (int axis = 0; axis < 3; axis++) {
        const int stored = fluid->storage_axis[axis];
        const double gravity =
            2 * (fluid->half_acceleration[axis] + fluid->half_buoyancy[axis] * warmth);
        force[stored] =
            (1 + sums[M_RHO]) *
            (inside * (linear_field_at(&pose->acceleration, covered.offset, stored) - gravity) -
             change[stored]);
        arm[axis] = covered.offset[stored];
    }
    load_of_force(fluid->storage_axis, force, arm, load);
    for (int k = 0; k < LOAD_COMPONENTS; k++)
        tally->sum[k] += load[k];
}

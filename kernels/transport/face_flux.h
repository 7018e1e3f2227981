/* What passes the face between two fluid cells. docs/transport.md gives the reasons.
 *
 * The scalars ride on a density C of their own, which the same mass flux m moves. So they are
 * conserved, and a uniform scalar stays uniform, whatever the lattice's walls, sponges and
 * interfaces do to its density rho. The last term of m keeps C near rho:
 *
 *   m = mean of (C u) - RESTORING_RATE d(C - rho)/dx
 *
 * With the Courant number c, the slopes a behind and b ahead of the upwind cell, and the velocity v
 * along the face, the value that m carries exceeds that cell's by Leonard's (1979) QUICKEST term
 *
 *   (1 - c) ((2 - c) b + (1 + c) a) / 6 - v . grad T / 2
 *
 * That excess is limited to lie between zero and the smaller of (1 - c) a and b, as Koren's (1993)
 * is. A step then makes each value a weighted mean of former ones. */
#pragma once

#include "kernels/lbm/state.h"
#include "kernels/transport/arguments.h"

/* The most that diffusion allows in a cell of half a volume. */
#define RESTORING_RATE (1.0 / 12)

/* The cells round a face. The first index is 0 below the face and 1 above it. */
typedef struct {
    const Word *state[2];
    const real *value[2];
    const real *far[2];      /* the next cells along the face's normal */
    const real *flank[2][4]; /* those before and after along each of the other two axes */
} FaceCells;

/* The face along another axis that index `k` of FaceCells.flank stands for. */
KERNEL_INLINE int flank_face(int face, int k)
{
    return 2 * ((face / 2 + 1 + k / 2) % 3) + k % 2;
}

/* The address of the cell two cells behind a face of `cell`. */
KERNEL_INLINE const real *second_behind(const TransportArgs *args, Cell cell, int face)
{
    const FieldView *now = &args->now;
    const int axis = face / 2;
    if (!now->wraps[axis] && view_faces_at(now, axis, cell.at[axis]) & 1U << face)
        return (const real *)args->next + view_offset_behind(now, cell, face);
    cell.at[axis] = view_layer(now, axis, cell.at[axis] + face_sign(face));
    return (const real *)now->data + view_offset_behind(now, cell, face);
}

/* Finds the cells round one of a cell's faces. */
KERNEL_INLINE FaceCells face_cells(const TransportArgs *args, Cell cell, int face)
{
    const FieldView *now = &args->now;
    const real *values = (const real *)now->data;
    const Word *states = (const Word *)args->states.data;
    const int own = face % 2 ? 0 : 1, other = 1 - own;
    const ptrdiff_t place = view_place(now, cell), across = view_step(now, cell, face);
    FaceCells cells;
    cells.state[own] = states + view_offset(&args->states, cell);
    cells.state[other] = states + view_offset_behind(&args->states, cell, face);
    cells.value[own] = values + view_locate(now, place);
    cells.value[other] = values + view_locate(now, place + across);
    cells.far[own] = values + view_offset_behind(now, cell, face ^ 1);
    cells.far[other] = second_behind(args, cell, face);
    UNROLL
    for (int k = 0; k < 4; k++) {
        const ptrdiff_t beside = place + view_step(now, cell, flank_face(face, k));
        cells.flank[own][k] = values + view_locate(now, beside);
        cells.flank[other][k] = values + view_locate(now, beside + across);
    }
    return cells;
}

KERNEL_INLINE real real_smaller(real a, real b)
{
    return a < b ? a : b;
}

/* The density with which a cell's velocity carries mass. It falls to zero at C = 1/2, so that a
 * cell whose supply the faces miss, as one behind a diagonal gap, is never drained. */
KERNEL_INLINE real carrying_density(real excess)
{
    return real_smaller(1 + excess, REAL(1.5) + 3 * excess);
}

/* The flow through a face, upwards. */
typedef struct {
    real advected, restoring; /* the two terms of m */
    real velocity[3];         /* across the face, and along the axes of the flanks */
    real eddy;                /* the eddy diffusivity */
} FaceFlow;

/* The flow through the face across `axis` that lies `x` cells along the row from `cells`. */
KERNEL_INLINE FaceFlow face_flow(const TransportArgs *args, const FaceCells *cells, int axis, int x)
{
    const int stride = args->now.component_stride;
    real u[2][3], carried[2], surplus[2], eddy[2];
    UNROLL
    for (int side = 0; side < 2; side++) {
        real state[MOMENTS];
        state_load(&args->quantiser, cells->state[side] + x, args->states.component_stride, state);
        const real *value = cells->value[side] + x;
        UNROLL
        for (int k = 0; k < 3; k++)
            u[side][k] = moments_velocity(state, (axis + k) % 3);
        u[side][0] -= args->half_acceleration[axis] +
                      args->half_buoyancy[axis] * value[FIRST_SCALAR * stride];
        carried[side] = carrying_density(value[CARRIER]) * u[side][0];
        surplus[side] = value[CARRIER] - state[M_RHO];
        eddy[side] = value[args->eddy_component * stride];
    }
    const FaceFlow flow = {
        (carried[0] + carried[1]) / 2,
        REAL(RESTORING_RATE) * (surplus[0] - surplus[1]),
        {(u[0][0] + u[1][0]) / 2, (u[0][1] + u[1][1]) / 2, (u[0][2] + u[1][2]) / 2},
        (eddy[0] + eddy[1]) * (args->eddy_component ? REAL(0.5) : 0)};
    return flow;
}

/* The sum of both cells' central differences along one flank axis; zero beside a cell without a
 * value. */
KERNEL_INLINE real flank_rise(const FaceCells *cells, int k, int offset)
{
    const real rise = (cells->flank[0][k + 1][offset] - cells->flank[0][k][offset]) +
                      (cells->flank[1][k + 1][offset] - cells->flank[1][k][offset]);
    return isnan(rise) ? 0 : rise;
}

/* The limited excess of the face's value over the upwind cell's, with the sign that it has in a
 * flow upwards. It is zero where the cell behind has no value. */
KERNEL_INLINE real face_excess(const TransportArgs *args, const FaceCells *cells,
                               const FaceFlow *flow, bool rises, int offset)
{
    const real lower = cells->value[0][offset], upper = cells->value[1][offset];
    const real below = lower - cells->far[0][offset], above = cells->far[1][offset] - upper;
    const real a = rises ? below : above, b = upper - lower;
    const real c = args->share * REAL_ABS(flow->velocity[0]);
    const real along = args->share / 8 *
                       (flow->velocity[1] * flank_rise(cells, 0, offset) +
                        flow->velocity[2] * flank_rise(cells, 2, offset));
    const real aim =
        (1 - c) * REAL(1.0 / 6) * ((2 - c) * b + (1 + c) * a) - (rises ? along : -along);
    const real sign = b > 0 ? 1 : -1;
    const real size = real_smaller(real_smaller(sign * aim, sign * b), (1 - c) * (sign * a));
    return size > 0 ? sign * size : 0;
}

/* What one face gives a cell in a step: mass, and one scalar beyond what that mass would have at
 * the cell's own value. */
typedef struct {
    real mass, amount;
} Gain;

/* Adds to `gain` what an open face gives the cell `x` along the row from that of `cells`. Diffusion
 * has the share `aperture` of the face. */
KERNEL_INLINE void face_add_gain(const TransportArgs *args, const FaceCells *cells, int face, int x,
                                 int scalar, real aperture, Gain *gain)
{
    const int offset = x + (FIRST_SCALAR + scalar) * args->now.component_stride;
    const FaceFlow flow = face_flow(args, cells, face / 2, x);
    const real mass = flow.advected + flow.restoring;
    const bool rises = mass > 0;
    const real excess = face_excess(args, cells, &flow, rises, offset);
    const real step = cells->value[1][offset] - cells->value[0][offset];
    const real diffused = aperture * (args->diffusivity[scalar] + flow.eddy) * step;
    if (face % 2) {
        gain->mass -= mass;
        gain->amount += diffused - mass * (rises ? excess : step - excess);
    } else {
        gain->mass += mass;
        gain->amount += mass * (rises ? excess - step : -excess) - diffused;
    }
}

/* Whether nothing passes the faces across an axis, because the cell is its own neighbour there. */
KERNEL_INLINE bool axis_is_flat(const TransportArgs *args, int axis)
{
    return args->now.wraps[axis] && args->now.cells[axis] == 1;
}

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
 * That excess is limited to lie between zero and the smaller of b and (1 - c) a + G b / m, where G
 * is the face's conductance. A step then makes each value a weighted mean of former ones. Without G
 * this is Koren's (1993) limit; with it, nothing is clipped where diffusion keeps the scheme
 * bounded. */
#pragma once

#include "kernels/lbm/state.h"
#include "kernels/primitives/vector.h"
#include "kernels/transport/arguments.h"

/* The most that diffusion allows in a cell of half a volume. */
#define RESTORING_RATE (1.0 / 12)

/* The addresses of what a cell's step reads. */
typedef struct {
    const Word *own_state, *states[FACES]; /* of the cell, and behind each face */
    const real *values[POPULATIONS];       /* at the far end of each link */
    const real *seconds[FACES];            /* two cells behind each face */
} Neighbourhood;

/* Finds a cell's neighbours. The second one behind a patch's face is in a ghost cell of `next`. */
KERNEL_INLINE Neighbourhood neighbourhood_of(const TransportArgs *args, Cell cell)
{
    const FieldView *now = &args->now;
    const real *values = (const real *)now->data;
    const Word *states = (const Word *)args->states.data;
    const ptrdiff_t place = view_place(now, cell);
    ptrdiff_t steps[FACES];
    Neighbourhood near;
    near.own_state = states + view_offset(&args->states, cell);
    UNROLL
    for (int face = 0; face < FACES; face++) {
        const int axis = face / 2;
        const bool is_ghost =
            !now->wraps[axis] && view_faces_at(now, axis, cell.at[axis]) & 1U << face;
        Cell next = cell;
        next.at[axis] = view_layer(now, axis, cell.at[axis] + face_sign(face));
        steps[face] = view_step(now, cell, face);
        near.states[face] = states + view_offset_behind(&args->states, cell, face);
        near.seconds[face] =
            (is_ghost ? (const real *)args->next : values) +
            view_locate(now, place + steps[face] + (is_ghost ? 0 : view_step(now, next, face)));
    }
    UNROLL
    for (int link = 0; link < POPULATIONS; link++) {
        ptrdiff_t end = place;
        UNROLL
        for (int axis = 0; axis < 3; axis++)
            end += link_velocity(link, axis) ? steps[link_face(link, axis)] : 0;
        near.values[link] = values + view_locate(now, end);
    }
    return near;
}

/* The cells round a face. The first index is 0 below the face and 1 above it. */
typedef struct {
    const Word *state[2];
    const real *value[2];
    const real *far[2];      /* the next cells along the face's normal */
    const real *flank[2][4]; /* those before and after along each of the other two axes */
} FaceCells;

/* The diagonal link that leaves through two faces of different axes. */
KERNEL_INLINE int link_between(int face, int other)
{
    const int first = int_min(face, other), second = face + other - first;
    return XP_YP + 4 * (first / 2 + second / 2 - 1) + (first % 2 ? 0 : 1) +
           (first % 2 == second % 2 ? 0 : 2);
}

/* Picks the cells round one of a cell's faces. */
KERNEL_INLINE FaceCells face_cells(const Neighbourhood *near, int face)
{
    const int own = face % 2 ? 0 : 1, other = 1 - own;
    FaceCells cells;
    cells.state[own] = near->own_state;
    cells.state[other] = near->states[face];
    cells.value[own] = near->values[REST];
    cells.value[other] = near->values[face_link(face)];
    cells.far[own] = near->values[face_link(face ^ 1)];
    cells.far[other] = near->seconds[face];
    UNROLL
    for (int k = 0; k < 4; k++) {
        const int flank = 2 * ((face / 2 + 1 + k / 2) % 3) + k % 2;
        cells.flank[own][k] = near->values[face_link(flank)];
        cells.flank[other][k] = near->values[link_between(face, flank)];
    }
    return cells;
}

/* The smaller of two numbers. With one NaN the result depends on the device. */
KERNEL_INLINE real real_smaller(real a, real b)
{
#ifdef __CUDA_ARCH__
    return fmin(a, b);
#else
    return a < b ? a : b;
#endif
}

/* The density with which a cell's velocity carries mass. It falls to zero at C = 1/2, so that a
 * cell whose supply the faces miss, as one behind a diagonal gap, is never drained. */
KERNEL_INLINE real carrying_density(real excess)
{
    return real_smaller(1 + excess, REAL(1.5) + 3 * excess);
}

/* A cell's half of the means at its faces. */
typedef struct {
    real velocity[3];
    real density, eddy;
    real surplus; /* RESTORING_RATE (C - rho) */
} CellFlow;

/* The CellFlow of a cell's state and of its numbers in the scalars' field. The stored velocity
 * leads by half a step's acceleration. */
KERNEL_INLINE CellFlow cell_flow(const TransportArgs *args, const real state[MOMENTS], real carrier,
                                 real temperature, real eddy)
{
    CellFlow flow;
    UNROLL
    for (int axis = 0; axis < 3; axis++)
        flow.velocity[axis] = (state[M_X + axis] - (args->half_acceleration[axis] +
                                                    args->half_buoyancy[axis] * temperature)) /
                              2;
    flow.density = carrying_density(carrier);
    flow.eddy = eddy * (args->eddy_component ? REAL(0.5) : 0);
    flow.surplus = REAL(RESTORING_RATE) * (carrier - state[M_RHO]);
    return flow;
}

/* The flow through a face, upwards. */
typedef struct {
    real advected, restoring; /* the two terms of m */
    real velocity[3];         /* across the face, and along the axes of the flanks */
    real eddy;                /* the eddy diffusivity */
} FaceFlow;

/* The flow between two cells along an axis. */
KERNEL_INLINE FaceFlow flow_between(const CellFlow *lower, const CellFlow *upper, int axis)
{
    FaceFlow flow;
    flow.advected = lower->density * axis_component(lower->velocity, axis) +
                    upper->density * axis_component(upper->velocity, axis);
    flow.restoring = lower->surplus - upper->surplus;
    UNROLL
    for (int k = 0; k < 3; k++)
        flow.velocity[k] = axis_component(lower->velocity, (axis + k) % 3) +
                           axis_component(upper->velocity, (axis + k) % 3);
    flow.eddy = lower->eddy + upper->eddy;
    return flow;
}

/* The flow through the face across `axis` that lies `x` cells along the row from `cells`. */
KERNEL_INLINE FaceFlow face_flow(const TransportArgs *args, const FaceCells *cells, int axis, int x)
{
    const int stride = args->now.component_stride;
    CellFlow sides[2];
    UNROLL
    for (int side = 0; side < 2; side++) {
        real state[MOMENTS];
        state_load(&args->quantiser, cells->state[side] + x, args->states.component_stride, state);
        const real *value = cells->value[side] + x;
        sides[side] = cell_flow(args, state, value[CARRIER], value[FIRST_SCALAR * stride],
                                value[args->eddy_component * stride]);
    }
    return flow_between(&sides[0], &sides[1], axis);
}

/* The sum of both cells' central differences along one flank axis; zero beside a cell without a
 * value. */
KERNEL_INLINE real flank_rise(const FaceCells *cells, int k, int offset)
{
    const real rise = (cells->flank[0][k + 1][offset] - cells->flank[0][k][offset]) +
                      (cells->flank[1][k + 1][offset] - cells->flank[1][k][offset]);
    return isnan(rise) ? 0 : rise;
}

/* What the limited excess of the face's value over the upwind cell's adds to the flux upwards.
 * Where the cell behind has no value, the slope ahead stands in for that one. */
KERNEL_INLINE real face_excess_flux(const TransportArgs *args, const FaceCells *cells,
                                    const FaceFlow *flow, real mass, real conductance, int offset)
{
    const real lower = cells->value[0][offset], upper = cells->value[1][offset];
    const real below = lower - cells->far[0][offset], above = cells->far[1][offset] - upper;
    const real step = upper - lower, sign = REAL_COPYSIGN(REAL(1), step), b = REAL_ABS(step);
    const real behind = sign * (mass > 0 ? below : above), a = isnan(behind) ? b : behind;
    const real c = args->share * REAL_ABS(flow->velocity[0]), size = REAL_ABS(mass);
    const real along = args->share / 8 * sign *
                       (flow->velocity[1] * flank_rise(cells, 0, offset) +
                        flow->velocity[2] * flank_rise(cells, 2, offset));
    const real aim = size * (1 - c) * REAL(1.0 / 6) * ((2 - c) * b + (1 + c) * a) - mass * along;
    const real most =
        real_smaller(size * b, size * (1 - c) * (behind > 0 ? behind : 0) + conductance * b);
    const real flux = real_smaller(aim, most);
    return REAL_COPYSIGN(flux > 0 ? flux : 0, step);
}

/* What one face gives a cell in a step: mass, and one scalar beyond what that mass would have at
 * the cell's own value. */
typedef struct {
    real mass, amount;
} Gain;

/* What a face gives the cells below and above it. */
typedef struct {
    Gain lower, upper;
} FaceGains;

/* The gains of the scalar that lies at `offset` from the addresses in `cells`. */
KERNEL_INLINE FaceGains face_gains(const TransportArgs *args, const FaceCells *cells,
                                   const FaceFlow *flow, real conductance, int offset)
{
    const real mass = flow->advected + flow->restoring;
    const real step = cells->value[1][offset] - cells->value[0][offset];
    const real rising =
        face_excess_flux(args, cells, flow, mass, conductance, offset) - conductance * step;
    const FaceGains gains = {{-mass, -(rising + real_smaller(mass, 0) * step)},
                             {mass, rising - (mass > 0 ? mass : 0) * step}};
    return gains;
}

KERNEL_INLINE void gain_add(Gain *sum, Gain gain)
{
    sum->mass += gain.mass;
    sum->amount += gain.amount;
}

/* Adds to `gain` what an open face gives the cell `x` along the row from that of `cells`. Diffusion
 * has the share `aperture` of the face, and advection `width` times the face. */
KERNEL_INLINE void face_add_gain(const TransportArgs *args, const FaceCells *cells, int face, int x,
                                 int scalar, real aperture, real width, Gain *gain)
{
    FaceFlow flow = face_flow(args, cells, face / 2, x);
    flow.advected *= width;
    const FaceGains gains =
        face_gains(args, cells, &flow, aperture * (args->diffusivity[scalar] + flow.eddy),
                   x + (FIRST_SCALAR + scalar) * args->now.component_stride);
    gain_add(gain, face % 2 ? gains.lower : gains.upper);
}

/* Whether nothing passes the faces across an axis, because the cell is its own neighbour there. */
KERNEL_INLINE bool axis_is_flat(const TransportArgs *args, int axis)
{
    return args->now.wraps[axis] && args->now.cells[axis] == 1;
}

/* The fluid is sampled at two heights above each triangle, clear of the cells that the body forces.
 * The pressure is a straight line through the samples, and the shear follows from a parabola
 * through them and the wall. */
#include "lbm3d/diagnostics/swept_surface.h"
#include "lbm3d/base/vector.h"
#include "lbm3d/diagnostics/cell_sampler.h"
#include "lbm3d/diagnostics/weights.h"
#include "lbm3d/setup/poses.h"

enum { HEIGHTS = 2, TRIANGLES_AT_ONCE = 1 << 14 };

/* In cells above the body as it is widened, which bears the pressure. The fluid rests at its true
 * surface. */
static const double HEIGHT[HEIGHTS] = {1.25, 2.5};

/* A point above a triangle. */
typedef struct {
    double weights[CORNERS]; /* zero for a cell outside the box */
    double body_velocity[3]; /* that the body would have there, in cells a step */
} SamplePoint;

typedef struct {
    double normal[3], swelling;
    SamplePoint points[HEIGHTS];
} SampledTriangle;

typedef struct {
    const Block *block;
    const MovingBody *moving;
    Movement movement;
} SweptState;

/* Appends the cells round a position in the user's units, and gives their weights. */
static void add_corners(const Plan *block, const double position[3], GArray *cells,
                        double weights[CORNERS])
{
    for (int corner = 0; corner < CORNERS; corner++) {
        Cell cell;
        weights[corner] = 1;
        for (int axis = 0; axis < 3; axis++) {
            const double side = block->domain.cells[axis],
                         place = domain_to_cells(&block->domain, axis, position[axis]);
            const double index = floor(place) + (corner >> axis & 1),
                         wrapped = index - side * floor(index / side);
            weights[corner] *=
                index == wrapped || block->split.periodic[axis] ? 1 - fabs(place - index) : 0;
            cell.at[axis] = (int)CLAMP(wrapped, 0, side - 1);
        }
        g_array_append_val(cells, cell);
    }
}

static SampledTriangle place_samples(const SweptState *state, guint index, GArray *cells)
{
    const MovingShape *shape = &state->moving->shape;
    const Plan *block = state->block->plan;
    SampledTriangle triangle = {.swelling = shape->swelling[index]};
    double centroid[3], normal[3], rest[3], position[3];
    surface_triangle(&shape->surface, index, centroid, normal);
    vector_turn(normal, state->moving->kinematics.axis, cos(state->movement.angle.value),
                sin(state->movement.angle.value), triangle.normal);
    for (int k = 0; k < HEIGHTS; k++) {
        SamplePoint *point = &triangle.points[k];
        for (int axis = 0; axis < 3; axis++)
            rest[axis] = shape->grid.origin[axis] +
                         shape->grid.spacing * (centroid[axis] + 0.5 +
                                                (triangle.swelling + HEIGHT[k]) * normal[axis]);
        pose_move_point(state->moving, &state->movement, rest, position, point->body_velocity);
        for (int axis = 0; axis < 3; axis++)
            point->body_velocity[axis] /= block->units.scale.velocity;
        add_corners(block, position, cells, point->weights);
    }
    return triangle;
}

/* The density excess, and the velocity along the wall and relative to the body. NaN unless a fair
 * part of the point's cells is fluid. */
static FluidCell interpolate(const SamplePoint *point, const FluidCell corners[CORNERS],
                             const double normal[3])
{
    FluidCell sum = {0};
    double total = 0;
    for (int corner = 0; corner < CORNERS; corner++) {
        const double weight = point->weights[corner];
        if (isnan(corners[corner].density_excess))
            continue;
        total += weight;
        sum.density_excess += weight * corners[corner].density_excess;
        for (int axis = 0; axis < 3; axis++)
            sum.velocity[axis] +=
                weight * (corners[corner].velocity[axis] - point->body_velocity[axis]);
    }
    const double scale = total > 0.1 ? 1 / total : NAN, across = vector_dot(sum.velocity, normal);
    sum.density_excess *= scale;
    for (int axis = 0; axis < 3; axis++)
        sum.velocity[axis] = scale * (sum.velocity[axis] - across * normal[axis]);
    return sum;
}

/* False if the triangle is dry. Near another wall the lower sample must do alone. */
static bool find_traction(const Block *block, const SampledTriangle *triangle,
                          const FluidCell *cells, double traction[TRACTION_COMPONENTS])
{
    const StepPhysics *physics = &block->lattice.options.physics;
    const SampleScale *scale = &block->plan->units.scale;
    const FluidCell low = interpolate(&triangle->points[0], cells, triangle->normal);
    const FluidCell high = interpolate(&triangle->points[1], cells + CORNERS, triangle->normal);
    const bool has_high = !isnan(high.density_excess);
    const double reach = HEIGHT[0] / (HEIGHT[1] - HEIGHT[0]);
    const double near = triangle->swelling + HEIGHT[0], far = triangle->swelling + HEIGHT[1];
    double slope[3];
    for (int axis = 0; axis < 3; axis++) {
        const double secant = low.velocity[axis] / near;
        slope[axis] =
            secant + (has_high ? near / (far - near) * (secant - high.velocity[axis] / far) : 0);
    }
    const double rate = vector_length(slope), unit_stress = 3 * scale->pressure;
    const double viscosity =
        rheology_lattice_viscosity(&block->lattice.options.rheology, physics->tau, rate) +
        pow(physics->smagorinsky, 2) * rate;
    traction[TRACTION_PRESSURE] =
        scale->pressure_offset +
        scale->pressure * (low.density_excess +
                           (has_high ? reach * (low.density_excess - high.density_excess) : 0));
    for (int axis = 0; axis < 3; axis++)
        traction[TRACTION_SHEAR + axis] = unit_stress * viscosity * slope[axis];
    traction[TRACTION_Y_PLUS] = 1.5 * sqrt(viscosity * rate) / (physics->tau - 0.5);
    traction[TRACTION_SHEAR_SIZE] = unit_stress * viscosity * rate;
    return !isnan(low.density_excess);
}

/* Collective. Appends those of the triangles from `first` up to `end` that are wetted. */
static Error *add_triangles(const SweptState *state, guint first, guint end, GArray *wetted,
                            GArray *tractions)
{
    g_autofree SampledTriangle *triangles = g_new(SampledTriangle, end - first);
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(Cell));
    for (guint i = first; i < end; i++)
        triangles[i - first] = place_samples(state, i, cells);
    g_autofree FluidCell *values = g_new(FluidCell, cells->len);
    g_autofree CellScalars *scalars = g_new(CellScalars, cells->len);
    CellSampler sampler;
    g_autoptr(Error) failure =
        world_agree(plan_world(state->block->plan),
                    cell_sampler_create(&state->block->lattice, cells, &sampler));
    failure = failure ? failure : cell_sampler_read(&sampler, values, scalars);
    cell_sampler_destroy(&sampler);
    for (size_t i = first; i < end && !failure; i++) {
        double traction[TRACTION_COMPONENTS];
        const bool is_wetted = find_traction(state->block, &triangles[i - first],
                                             values + (i - first) * HEIGHTS * CORNERS, traction);
        g_array_append_vals(
            wetted, &g_array_index(state->moving->shape.surface.triangles, int, 3 * i), is_wetted);
        g_array_append_vals(tractions, traction, is_wetted);
    }
    return g_steal_pointer(&failure);
}

Error *swept_surface_measure(Simulation *simulation, const MovingBody *moving, SurfaceMap *map,
                             double **tractions)
{
    const Plan *plan = simulation->plan;
    const SurfaceMesh *surface = &moving->shape.surface;
    SweptState state = {&simulation->blocks[moving->block], .moving = moving};
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double[TRACTION_COMPONENTS]));
    *map = (SurfaceMap){.mesh = {g_array_new(FALSE, FALSE, sizeof(double[3])),
                                 g_array_new(FALSE, FALSE, sizeof(int[3]))}};
    TRY(pose_movement(plan, moving, plan_time(plan, simulation->step), &state.movement));
    for (guint i = 0; i < surface->points->len; i++) {
        double rest[3], point[3];
        moving_shape_point(&moving->shape, i, rest);
        pose_move_point(moving, &state.movement, rest, point, (double[3]){0});
        for (int axis = 0; axis < 3; axis++)
            point[axis] = domain_to_cells(&plan->domain, axis, point[axis]);
        g_array_append_vals(map->mesh.points, point, 1);
    }
    for (guint first = 0; first < surface->triangles->len; first += TRIANGLES_AT_ONCE)
        TRY(add_triangles(&state, first, MIN(first + TRIANGLES_AT_ONCE, surface->triangles->len),
                          map->mesh.triangles, values));
    *tractions = g_array_steal(values, NULL);
    return NULL;
}

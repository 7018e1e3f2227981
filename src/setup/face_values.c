/* The faces' formulas, on their cells. */
#include "lbm3d/base/vector.h"
#include "lbm3d/lbm/options.h"
#include "lbm3d/setup/faces.h"

enum { COARSE_SIDE = 128 };

/* The flow through a face is summed in whole parts of its fastest speed, so any split gives the
 * same sum. */
static const double SPEED_PARTS = 1 << 30;

typedef struct {
    const Solids *solids;
    const Layout *layout;
    int index;
    Box box;
    int components;
    Face *face;
} Sampling;

static int components_of(const Face *face)
{
    return face->options->type == FACE_VELOCITY ? 3 : face->options->type == FACE_PRESSURE;
}

/* Beyond the domain, a periodic axis wraps and any other repeats its last cell. */
static void position_on_face(const Sampling *sampling, const int cell[3], double position[3])
{
    const Domain *domain = &sampling->solids->scene.domain;
    for (int axis = 0; axis < 3; axis++) {
        const int cells = domain->cells[axis];
        position[axis] = domain_centre(domain, axis,
                                       sampling->layout->options.periodic[axis]
                                           ? (cell[axis] + cells) % cells
                                           : CLAMP(cell[axis], 0, cells - 1));
    }
    const int normal = sampling->index / 2;
    position[normal] = domain->origin[normal] + sampling->index % 2 * domain_side(domain, normal);
}

static bool counts(const Sampling *sampling, const int cell[3])
{
    return box_holds(&sampling->layout->patch, cell) && !solids_hold(sampling->solids, cell);
}

/* A formula need not hold inside a body. */
static Error *evaluate(const Sampling *sampling, int component)
{
    const FaceOptions *options = sampling->face->options;
    const bool velocity = options->type == FACE_VELOCITY;
    g_autoptr(Formula) formula =
        formula_new(velocity ? options->velocity[component] : options->pressure);
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        double position[3];
        box_cell(&sampling->box, cell_index, cell);
        position_on_face(sampling, cell, position);
        const double value = formula_at(formula, position);
        sampling->face->values[cell_index * sampling->components + component] =
            isfinite(value) ? value : 0;
        if (isfinite(value) || !counts(sampling, cell))
            continue;
        g_autoptr(Error) cause = formula_refuse(formula, &sampling->solids->scene.domain, cell);
        return face_error(sampling->index, velocity ? "velocity" : "pressure", "%s",
                          cause->message);
    }
    return NULL;
}

static Error *evaluate_all(const Sampling *sampling)
{
    sampling->face->values =
        g_new0(double, (size_t)box_volume(&sampling->box) * (size_t)sampling->components);
    for (int component = 0; component < sampling->components; component++)
        TRY(evaluate(sampling, component));
    return NULL;
}

static void measure_extremes(const Sampling *sampling)
{
    Face *face = sampling->face;
    double extremes[] = {0, -INFINITY, -INFINITY};
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        box_cell(&sampling->box, cell_index, cell);
        if (!counts(sampling, cell))
            continue;
        face->fluid_cells += sampling->box.stride[0] * (double)sampling->box.stride[0];
        if (face->options->type == FACE_VELOCITY)
            extremes[0] = fmax(extremes[0], vector_length(face->values + 3 * cell_index));
        if (face->options->type == FACE_PRESSURE) {
            extremes[1] = fmax(extremes[1], face->values[cell_index]);
            extremes[2] = fmax(extremes[2], -face->values[cell_index]);
        }
    }
    world_sum(sampling->layout->world, &face->fluid_cells, 1);
    world_max(sampling->layout->world, extremes, G_N_ELEMENTS(extremes));
    face->fastest = extremes[0];
    face->highest_pressure = extremes[1];
    face->lowest_pressure = -extremes[2];
}

static double sum_inflow(const Sampling *sampling)
{
    const Face *face = sampling->face;
    const double side = sampling->box.stride[0] * sampling->solids->scene.domain.spacing;
    uint64_t parts = 0;
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        box_cell(&sampling->box, cell_index, cell);
        if (counts(sampling, cell))
            parts += (uint64_t)llround(face->values[3 * cell_index + sampling->index / 2] /
                                       face->fastest * SPEED_PARTS);
    }
    world_sum_code(sampling->layout->world, &parts);
    return (sampling->index % 2 ? -1 : 1) * (double)(int64_t)parts / SPEED_PARTS * face->fastest *
           side * side;
}

Error *faces_sample(Face faces[FACES], const Solids *solids, const Layout *layout, bool coarse)
{
    for (int index = 0; index < FACES; index++) {
        Face *face = &faces[index];
        Sampling sampling = {
            solids, layout, index, lattice_face_box(layout, index), components_of(face), face};
        if (coarse)
            sampling.box = box_thin_out(&sampling.box, COARSE_SIDE);
        if (face->options->type == FACE_PERIODIC || !(layout->outer_faces & 1U << index))
            sampling.box.cells[0] = 0;
        TRY(world_agree(layout->world, evaluate_all(&sampling)));
        measure_extremes(&sampling);
        if (face->fastest > 0 && isfinite(face->fastest))
            face->inflow = sum_inflow(&sampling);
        face->gross_flow = face->fastest * face->fluid_cells * pow(solids->scene.domain.spacing, 2);
        if (face_is_open(face->options) && face->fluid_cells == 0 && !coarse)
            return face_error(index, NULL,
                              "is open, but the geometry covers all of it; let the fluid reach the "
                              "face, or make it a wall");
    }
    return NULL;
}

void faces_convert(Face faces[FACES], const Layout *layout, const SampleScale *scale)
{
    for (int index = 0; index < FACES; index++) {
        const Box box = lattice_face_box(layout, index);
        const int components = components_of(&faces[index]);
        double *values = faces[index].values;
        for (int64_t i = 0; values && i < (int64_t)box_volume(&box) * components; i++)
            values[i] = components == 3 ? values[i] / scale->velocity
                                        : (values[i] - scale->pressure_offset) / scale->pressure;
    }
}

#include "face_values.h"

#include "lbm3d/base/text.h"
#include "lbm3d/base/vector.h"

enum { COARSE_SIDE = 128 };

/* The flow through a face is summed in whole parts of its fastest speed, so any split gives the
 * same sum. */
static const double SPEED_PARTS = 1 << 30;

typedef struct {
    const Plan *block;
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
    const Domain *domain = &sampling->block->domain;
    for (int axis = 0; axis < 3; axis++) {
        const int cells = domain->cells[axis];
        const int lowest = plan_reaches(sampling->block, 2 * axis) ? 0 : -1;
        const int highest = plan_reaches(sampling->block, 2 * axis + 1) ? cells - 1 : cells;
        position[axis] = domain_centre(domain, axis,
                                       sampling->block->split.periodic[axis]
                                           ? (cell[axis] + cells) % cells
                                           : CLAMP(cell[axis], lowest, highest));
    }
    const int normal = sampling->index / 2;
    position[normal] = domain->origin[normal] + sampling->index % 2 * domain_side(domain, normal);
}

static bool counts(const Sampling *sampling, const int cell[3])
{
    const Plan *block = sampling->block;
    return box_holds(&block->lattice.layout.patch, cell) && !solids_hold(&block->solids, cell) &&
           nesting_owns(&block->split, cell);
}

/* Fills one component of `values` from the face's setting `member`. A formula need not hold inside
 * a body. */
static Error *evaluate(const Sampling *sampling, const char *member, const char *text,
                       double *values)
{
    g_autoptr(Formula) formula = formula_new(text);
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        double position[3];
        box_cell(&sampling->box, cell_index, cell);
        position_on_face(sampling, cell, position);
        const double value = formula_at(formula, position);
        values[cell_index * sampling->components] = isfinite(value) ? value : 0;
        if (isfinite(value) || !counts(sampling, cell))
            continue;
        g_autoptr(Error) cause = formula_refuse(formula, &sampling->block->domain, cell);
        return face_error(sampling->index, member, "%s", cause->message);
    }
    return NULL;
}

static Error *evaluate_all(const Sampling *sampling, const Face *whole)
{
    Face *face = sampling->face;
    const FaceOptions *options = face->options;
    const size_t count = (size_t)box_volume(&sampling->box) * (size_t)sampling->components;
    if (count == 0)
        return NULL;
    face->values = g_new0(double, count);
    if (options->type == FACE_PRESSURE)
        return evaluate(sampling, "pressure",
                        options->pressure.formula
                            ? options->pressure.formula
                            : text_exact(waveform_at(whole->pressure, 0)).text,
                        face->values);
    for (int axis = 0; axis < 3; axis++)
        TRY(evaluate(sampling, options->wind.given ? "wind" : "velocity", options->velocity[axis],
                     face->values + axis));
    if (!options->turbulence.rms[0])
        return NULL;
    face->rms = g_new0(double, count);
    for (int axis = 0; axis < 3; axis++)
        TRY(evaluate(sampling, "turbulence.rms", options->turbulence.rms[axis], face->rms + axis));
    return NULL;
}

/* The area that each of the sampled cells stands for. */
static double cell_area(const Sampling *sampling)
{
    return pow(sampling->box.stride[0], 2) *
           nesting_area_share(plan_nesting(sampling->block), sampling->index / 2);
}

/* Collective. Takes one block's values into the area and the extremes of the whole face. */
static void measure_extremes(const Sampling *sampling, Face *whole)
{
    const Face *face = sampling->face;
    double extremes[] = {whole->fastest, whole->highest_pressure, -whole->lowest_pressure,
                         whole->turbulent},
           cells = 0;
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        box_cell(&sampling->box, cell_index, cell);
        if (!counts(sampling, cell))
            continue;
        cells++;
        if (face->options->type == FACE_VELOCITY)
            extremes[0] = fmax(extremes[0], vector_length(face->values + 3 * cell_index));
        if (face->rms && vector_length(face->rms + 3 * cell_index) > 0)
            extremes[3] = 1;
        if (face->options->type == FACE_PRESSURE) {
            extremes[1] = fmax(extremes[1], face->values[cell_index]);
            extremes[2] = fmax(extremes[2], -face->values[cell_index]);
        }
    }
    world_sum(plan_world(sampling->block), &cells, 1);
    world_max(plan_world(sampling->block), extremes, G_N_ELEMENTS(extremes));
    whole->fluid_cells += cells * cell_area(sampling);
    whole->fastest = extremes[0];
    whole->highest_pressure = extremes[1];
    whole->lowest_pressure = -extremes[2];
    whole->turbulent = extremes[3] > 0;
}

/* Collective. Sums a power of the normal velocity over the fastest speed. */
static double sum_normal_velocity(const Sampling *sampling, int power)
{
    const Face *face = sampling->face;
    uint64_t parts = 0;
    for (int64_t cell_index = 0; cell_index < (int64_t)box_volume(&sampling->box); cell_index++) {
        int cell[3];
        box_cell(&sampling->box, cell_index, cell);
        const double share = face->values[3 * cell_index + sampling->index / 2] / face->fastest;
        if (counts(sampling, cell))
            parts += (uint64_t)llround(pow(share, power) * SPEED_PARTS);
    }
    world_sum_code(plan_world(sampling->block), &parts);
    return (double)(int64_t)parts / SPEED_PARTS;
}

static Sampling sampling_of(Plan *block, int index)
{
    const Layout *layout = &block->lattice.layout;
    Face *face = &block->faces[index];
    Sampling sampling = {block, index, lattice_face_box(layout, index), components_of(face), face};
    if (block->coarse)
        sampling.box = box_thin_out(&sampling.box, COARSE_SIDE);
    if (face->options->type == FACE_PERIODIC || !(layout->outer_faces & 1U << index) ||
        !plan_reaches(block, index))
        sampling.box.cells[0] = 0;
    return sampling;
}

static Error *sample_face(Plan *plan, int index)
{
    Face *face = &plan->faces[index];
    face->highest_pressure = -INFINITY;
    face->lowest_pressure = INFINITY;
    for (int i = 0; i < plan->block_count; i++) {
        const Sampling sampling = sampling_of(plan->blocks[i], index);
        TRY(world_agree(plan_world(plan), evaluate_all(&sampling, face)));
        measure_extremes(&sampling, face);
    }
    const double spacing = plan->domain.spacing;
    double flow = 0, momentum = 0;
    for (int i = 0; i < plan->block_count && face->fastest > 0 && isfinite(face->fastest); i++) {
        const Sampling sampling = sampling_of(plan->blocks[i], index);
        sampling.face->fastest = face->fastest;
        const double sum = sum_normal_velocity(&sampling, 1), area = cell_area(&sampling);
        face->inflow -= face_sign(index) * sum * face->fastest * spacing * spacing * area;
        flow += sum * area;
        momentum += sum_normal_velocity(&sampling, 2) * area;
    }
    face->momentum_coefficient = momentum > 0 ? momentum * face->fluid_cells / (flow * flow) : 0;
    face->gross_flow = face->fastest * face->fluid_cells * pow(spacing, 2);
    if (face_is_open(face->options) && face->fluid_cells == 0 && !plan->coarse)
        return face_error(index, NULL,
                          "is open, but the geometry covers all of it; let the fluid reach the "
                          "face, or make it a wall");
    return NULL;
}

Error *faces_sample(Plan *plan)
{
    for (int index = 0; index < FACES; index++)
        TRY(sample_face(plan, index));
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

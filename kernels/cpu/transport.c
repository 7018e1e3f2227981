/* The scalars' kernels for a CPU, in one precision. The bulk update takes spans of a row as
 * vectors. Like a GPU's, all of them flush subnormal numbers, which a front is full of. */

#define MAP_PART_BEGIN const unsigned mode = simd_begin();
#define MAP_PART_END simd_end(mode);

#include "kernels/cpu/launch.h"
#include "kernels/cpu/simd.h"
#include "kernels/transport/buoyancy.h"

enum { MAX_SPAN = 256 };

/* Takes one step in `count` dense cells of a row, whose neighbours lie at the same offsets. */
VECTOR_CLONES static void carry_span(const TransportArgs *shared, Cell first, int count)
{
    TransportArgs args = *shared;
    args.now.list.map = args.states.list.map = NULL;
    const ptrdiff_t offset = view_offset(&args.now, first);
    const real *now = (const real *)args.now.data + offset;
    real *next = (real *)args.next + offset;
    const uint32_t seed = fair_seed(&args.rounding, first);
    const Neighbourhood near = neighbourhood_of(&args, first);
    for (int scalar = 0; scalar < args.scalars; scalar++) {
        real masses[MAX_SPAN], amounts[MAX_SPAN];
        for (int x = 0; x < count; x++)
            masses[x] = amounts[x] = 0;
        UNROLL
        for (int face = 0; face < FACES; face++) {
            if (axis_is_flat(&args, face / 2))
                continue;
            const FaceCells cells = face_cells(&near, face);
            INDEPENDENT_ITERATIONS
            for (int x = 0; x < count; x++) {
                Gain gain = {masses[x], amounts[x]};
                face_add_gain(&args, &cells, face, x, scalar, 1, 1, &gain);
                masses[x] = gain.mass;
                amounts[x] = gain.amount;
            }
        }
        INDEPENDENT_ITERATIONS
        for (int x = 0; x < count; x++)
            bulk_store(&args, now[x + CARRIER],
                       now[x + (FIRST_SCALAR + scalar) * args.now.component_stride], next + x,
                       scalar, (Gain){masses[x], amounts[x]}, dither_seed(seed, (Cell){{x, 0, 0}}));
    }
    if (!args.eddy_component)
        return;
    const Word *states = cell_at(&args.states, first);
    next += args.eddy_component * args.now.component_stride;
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < count; x++)
        next[x] = cell_eddy_diffusivity(&args, states + x);
}

VECTOR_CLONES static void carry_single(const TransportArgs *args, Cell place)
{
    carry_place(args, place);
}

/* Spans have whole vectors, and the last one overlaps the one before. The cells at a row's ends
 * find their neighbours elsewhere, so they go singly. */
static void carry_row(const TransportArgs *args, Cell row, int width)
{
    const int left = args->part.begin[0], rim = args->now.wraps[0] ? 2 : 1;
    const int begin = left < rim ? rim - left : 0;
    const int end = int_min(width, args->now.cells[0] - rim - left);
    const bool has_spans = !view_is_sparse(&args->now) && end - begin >= LINE_REALS;
    for (row.at[0] = 0; row.at[0] < width;) {
        if (!has_spans || row.at[0] < begin || row.at[0] >= end) {
            carry_single(args, row);
            row.at[0]++;
            continue;
        }
        Cell first = row;
        first.at[0] = int_min(row.at[0], end - LINE_REALS);
        const int count = int_min(MAX_SPAN, (end - first.at[0]) / LINE_REALS * LINE_REALS);
        row.at[0] = first.at[0] + count;
        part_visit(&args->now, &args->part, &first);
        carry_span(args, first, count);
    }
}

static void carry(const TransportArgs *args, Stream stream)
{
    (void)stream;
    const Cell sides = part_launch(&args->now, &args->part);
#pragma omp parallel
    {
        const unsigned mode = simd_begin();
#pragma omp for collapse(2) nowait
        for (int z = 0; z < sides.at[2]; z++)
            for (int y = 0; y < sides.at[1]; y++)
                carry_row(args, (Cell){{0, y, z}}, sides.at[0]);
        simd_end(mode);
    }
}

VECTOR_CLONES static void buoy_row(const BuoyancyArgs *shared, Cell first, int width)
{
    const BuoyancyArgs args = *shared;
    if (view_is_sparse(&args.states)) {
        for (; first.at[0] < width; first.at[0]++)
            buoy_place(&args, first);
        return;
    }
    part_visit(&args.states, &args.part, &first);
    Word *states = cell_at(&args.states, first);
    const real *temperature =
        (const real *)args.temperature.data + view_offset(&args.temperature, first);
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < width; x++)
        buoy_store(&args, buoy_load(&args, states + x, temperature + x),
                   (Cell){{first.at[0] + x, first.at[1], first.at[2]}}, states + x);
}

static void buoy(const BuoyancyArgs *args, Stream stream)
{
    (void)stream;
    const Cell sides = part_launch(&args->states, &args->part);
#pragma omp parallel
    {
        const unsigned mode = simd_begin();
#pragma omp for collapse(2) nowait
        for (int z = 0; z < sides.at[2]; z++)
            for (int y = 0; y < sides.at[1]; y++)
                buoy_row(args, (Cell){{0, y, z}}, sides.at[0]);
        simd_end(mode);
    }
}

#include "kernels/transport/define_table.h"

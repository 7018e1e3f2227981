/* The marching step on a CPU.
 *
 * A thread owns a tile and marches along z, a row at a time. It rebuilds each row's populations
 * into a ring of three rows, from which the middle row receives; they pass between planes in the
 * tile's Columns. Rows are worked on in whole cache lines, which fields are padded to, and the
 * surplus cells are dropped. */
#pragma once

#include "kernels/cpu/tile.h"

/* Rebuilds a cell's populations into `sent`. Only those that leave through all of `faces` are
 * worked out. */
KERNEL_INLINE void send_cell(const Quantiser *quantiser, const Word *cell, int component_stride,
                             unsigned faces, real *sent)
{
    real state[MOMENTS], f[POPULATIONS];
    state_load(quantiser, cell, component_stride, state);
    state_populations(state, f);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        if ((link_faces(link) & faces) == faces)
            sent[link * SENT_PITCH] = f[link];
}

/* A walk over the cache lines of a row, in the order of their addresses. */
typedef struct {
    const Word *component;
    int x;
} RowWalk;

/* Prefetches the next STATE_WORDS cache lines of a row of `width` cells, and advances the walk. */
KERNEL_INLINE void prefetch_lines(RowWalk *walk, int width, int component_stride)
{
    for (int count = 0; count < STATE_WORDS; count++) {
        line_prefetch(walk->component + walk->x);
        walk->x += LINE_REALS;
        if (walk->x >= width)
            *walk = (RowWalk){walk->component + component_stride, 0};
    }
}

/* Rebuilds the populations that enter a row from the cell beyond its X_MIN or X_MAX end, and
 * prefetches the next row's such cell. */
KERNEL_INLINE void send_side(Tile *tile, int side, Cell row, Cell next_row)
{
    const int stride = tile->step->from.component_stride, x = side == X_MIN ? -1 : tile->cells[0];
    cell_prefetch(tile_source(tile, x, next_row.at[1], next_row.at[2]), stride, STATE_WORDS);
    send_cell(&tile->step->quantiser, tile_source(tile, x, row.at[1], row.at[2]), stride,
              1U << (side ^ 1), tile_sent(tile, x, row.at[1]));
}

/* Rebuilds all populations of one cache line of cells into `sent`. */
KERNEL_INLINE void send_line(const Quantiser *quantiser, const Word *cells, int component_stride,
                             real *sent)
{
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < LINE_REALS; x++)
        send_cell(quantiser, cells + x, component_stride, 0, sent + x);
}

/* Moves the columns of a cache line of cells up a plane, and leaves the new states of the cells
 * below in `next`. `sent` holds the populations of the row before the cells, of their own row, and
 * of the row after. Counts the faulty states in each lane. */
KERNEL_INLINE void receive_line(const Collision *collision, const Quantiser *quantiser,
                                ViscosityKind viscosity, real *const sent[3], real *columns,
                                real *next, real faulty[LINE_REALS])
{
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < LINE_REALS; x++) {
        real f[POPULATIONS], sums[MOMENTS], state[MOMENTS];
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            f[link] =
                sent[1 - link_velocity(link, 1)][link * SENT_PITCH + x - link_velocity(link, 0)];
        Column column;
        column_load(columns + x, &column);
        column_close(&column, f, sums);
        column_advance(&column, f);
        column_store(columns + x, &column);
        cumulant_collide(collision, viscosity, sums, state);
        moments_store(next + x, TILE_PITCH, state);
        faulty[x] += state_is_faulty(quantiser, state) ? REAL(1) : 0;
    }
}

/* Streams into one row of a tile and collides. The row after `row` sends while `row` receives, one
 * cache line behind, and the row after both is prefetched: the processor does not foresee ten short
 * streams. Returns false if a new state is faulty, even that of a surplus cell. */
KERNEL_INLINE bool sweep_row(Tile *tile, ViscosityKind viscosity, int row, int plane)
{
    const Collision collision = tile->step->collision;
    const Quantiser quantiser = tile->step->quantiser;
    const int stride = tile->step->from.component_stride, width = tile->cells[0];
    const Cell sender = {{0, row + 1, plane}}, after = tile_row_after(tile, sender);
    const Word *source = tile_source(tile, 0, row + 1, plane);
    real *const sent[3] = {tile_sent(tile, 0, row - 1), tile_sent(tile, 0, row),
                           tile_sent(tile, 0, row + 1)};
    RowWalk ahead = {tile_source(tile, 0, after.at[1], after.at[2]), 0};
    real faulty[LINE_REALS] = {0};

    send_side(tile, X_MIN, sender, after);
    for (int line = 0; line < width + LINE_REALS; line += LINE_REALS) {
        if (line < width) {
            prefetch_lines(&ahead, width, stride);
            send_line(&quantiser, OPAQUE(source + line), stride, OPAQUE(sent[2] + line));
        } else {
            send_side(tile, X_MAX, sender, after);
        }
        if (row < 0 || line == 0)
            continue;
        const int x = line - LINE_REALS;
        real *const around[3] = {OPAQUE(sent[0] + x), OPAQUE(sent[1] + x), OPAQUE(sent[2] + x)};
        receive_line(&collision, &quantiser, viscosity, around, OPAQUE(tile->columns[row] + x),
                     OPAQUE(tile->next + x), faulty);
    }
    bool sound = true;
    for (int lane = 0; lane < LINE_REALS; lane++)
        sound &= faulty[lane] == 0;
    return sound;
}

/* Applies bounce-back at the cells from `begin` to `end` of a row, which all touch the walls in the
 * mask `touched`. */
KERNEL_INLINE void reflect_span(Tile *tile, int row, int begin, int end, unsigned touched)
{
    const real *sent = tile_sent(tile, 0, row);
    real *open = tile->columns[row];
    UNROLL
    for (int face = 0; face < FACES; face++) {
        if (!(touched & 1U << face))
            continue;
        const Reflection reflection = wall_reflection(&tile->step->walls, face, touched);
        INDEPENDENT_ITERATIONS
        for (int x = begin; x < end; x++) {
            real f[POPULATIONS], sums[MOMENTS];
            UNROLL
            for (int link = 0; link < POPULATIONS; link++)
                f[link] = sent[link * SENT_PITCH + x];
            moments_load(open + x, TILE_PITCH, sums);
            wall_reflect(&reflection, face, f, sums);
            moments_store(open + x, TILE_PITCH, sums);
        }
    }
}

/* Applies bounce-back at every cell of a tile's row that touches a wall of the box. */
KERNEL_INLINE void reflect_row(Tile *tile, int row, int plane)
{
    const Step *step = tile->step;
    const int *corner = tile->corner.at, width = tile->cells[0];
    const unsigned along =
        step_walls_at(step, 1, corner[1] + row) | step_walls_at(step, 2, corner[2] + plane);
    /* Only the first and the last cell can touch a wall on x, so there are three spans at most. */
    for (int begin = 0, end = 1; begin < width;
         begin = end, end = end < width - 1 ? width - 1 : width)
        reflect_span(tile, row, begin, end, along | step_walls_at(step, 0, corner[0] + begin));
}

/* Returns the stored words of the row's new states, TILE_PITCH apart, in the tile's own memory. */
KERNEL_INLINE const Word *pack_row(Tile *tile, Cell start)
{
#ifdef STORE_Q16
    const Quantiser quantiser = tile->step->quantiser;
    const uint32_t seed = dither_seed(tile->step->seed, start);
    const int width = pieces(tile->cells[0], LINE_REALS) * LINE_REALS;
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < width; x++) {
        real state[MOMENTS];
        moments_load(tile->next + x, TILE_PITCH, state);
        state_store_dithered(&quantiser, dither_seed(seed, (Cell){{x, 0, 0}}), tile->packed + x,
                             TILE_PITCH, state);
    }
    return tile->packed;
#else
    (void)start;
    return tile->next;
#endif
}

/* Writes the new states of the row that begins at `start` to step->to. A line that the row fills
 * only in part must be read first, so the next row's such lines are prefetched. */
KERNEL_INLINE void store_row(Tile *tile, Cell start)
{
    const FieldView *layout = &tile->step->from;
    const int width = tile->cells[0], whole = width - width % LINE_REALS;
    Word *target = tile->step->to + view_place(layout, start);
    const Word *next = pack_row(tile, start);
    for (int k = 0; k < STATE_WORDS; k++, target += layout->component_stride, next += TILE_PITCH) {
        for (int x = 0; x < whole; x += LINE_REALS)
            line_stream(target + x, next + x);
        for (int x = whole; x < width; x++)
            target[x] = next[x];
        if (whole < width)
            line_prefetch(target + layout->stride[1] + whole);
    }
}

/* Reports each faulty state among the new ones of the row that begins at `start`. */
static void report_faulty(const Tile *tile, Cell start)
{
    for (int x = 0; x < tile->cells[0]; x++) {
        real state[MOMENTS];
        moments_load(tile->next + x, TILE_PITCH, state);
        if (state_is_faulty(&tile->step->quantiser, state))
            fault_report(tile->step->fault, step_fault_code(tile->step, start) + (uint64_t)x);
    }
}

/* Takes one step in all cells of a tile, plane by plane along z. */
VECTOR_CLONES static void march_tile(Tile *tile)
{
    const int *corner = tile->corner.at;
    const ViscosityKind kind = collision_viscosity(&tile->step->collision);
    for (int plane = -1; plane <= tile->cells[2]; plane++)
        for (int row = -2; row < tile->cells[1]; row++) {
            const bool sound =
                kind == VISCOSITY_CONSTANT    ? sweep_row(tile, VISCOSITY_CONSTANT, row, plane)
                : kind == VISCOSITY_OF_EDDIES ? sweep_row(tile, VISCOSITY_OF_EDDIES, row, plane)
                                              : sweep_row(tile, VISCOSITY_OF_RHEOLOGY, row, plane);
            if (row < 0)
                continue;
            reflect_row(tile, row, plane);
            if (plane < 1)
                continue;
            const Cell finished = {{corner[0], corner[1] + row, corner[2] + plane - 1}};
            store_row(tile, finished);
            if (!sound)
                report_faulty(tile, finished);
        }
}

/* Takes one step in args->part, sharing its tiles among the OpenMP threads. */
static void march(const StepArgs *args, Stream stream)
{
    (void)stream;
    const Step step = step_from(args);
    const int *begin = step.part.begin, *end = step.part.end;
    const int rows = end[1] - begin[1]; /* which the tiles share evenly */
    const int size[3] = {TILE_WIDTH, pieces(rows, pieces(rows, TILE_HEIGHT)), step.depth};
#pragma omp parallel
    {
        static _Thread_local Tile tile; /* scratch, too large for some threads' stacks */
        const unsigned mode = simd_begin();
#pragma omp for collapse(3) schedule(dynamic) nowait
        for (int z = begin[2]; z < end[2]; z += size[2])
            for (int y = begin[1]; y < end[1]; y += size[1])
                for (int x = begin[0]; x < end[0]; x += size[0]) {
                    tile.step = &step;
                    tile.corner = (Cell){{x, y, z}};
                    for (int axis = 0; axis < 3; axis++)
                        tile.cells[axis] = int_min(size[axis], end[axis] - tile.corner.at[axis]);
                    if (!step_skips_tile(&step, tile.corner, size[0], size[1]))
                        march_tile(&tile);
                }
        simd_end(mode);
    }
}

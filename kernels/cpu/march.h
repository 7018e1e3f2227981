/* The marching step on a CPU.
 *
 * A thread owns a tile and marches along z, a row at a time. It rebuilds each row's populations
 * into a ring of three rows, from which the middle row receives; they pass between planes in the
 * tile's Columns. Rows are worked on in whole cache lines, which fields are padded to, and the
 * surplus cells are dropped. */
#pragma once

#include "kernels/cpu/tile.h"

/* Only the populations that leave through all of `faces` are worked out. */
KERNEL_INLINE void send_cell(const real *cell, int component_stride, unsigned faces, SentRow *sent,
                             int x)
{
    real state[MOMENTS], f[POPULATIONS];
    state_load(cell, component_stride, state);
    state_populations(state, f);
    UNROLL
    for (int link = 0; link < POPULATIONS; link++)
        if ((link_faces(link) & faces) == faces)
            sent->f[link][LINE_REALS + x] = f[link];
}

/* A walk over the cache lines of a row, in the order of their addresses. */
typedef struct {
    const real *component;
    int x;
} RowWalk;

KERNEL_INLINE void prefetch_lines(RowWalk *walk, int width, int component_stride)
{
    for (int count = 0; count < MOMENTS; count++) {
        line_prefetch(walk->component + walk->x);
        walk->x += LINE_REALS;
        if (walk->x >= width)
            *walk = (RowWalk){walk->component + component_stride, 0};
    }
}

/* The processor does not foresee ten short streams, so each row fetches the one after it. */
KERNEL_INLINE void send_row(Tile *tile, int row, int plane)
{
    const int stride = tile->step->from.component_stride, width = tile->cells[0];
    const bool last = row == tile->cells[1];
    const int next_row = last ? -1 : row + 1, next_plane = int_min(plane + last, tile->cells[2]);
    const real *source = tile_source(tile, 0, row, plane);
    RowWalk ahead = {tile_source(tile, 0, next_row, next_plane), 0};
    SentRow *sent = tile_sent(tile, row);
    for (int line = 0; line < width; line += LINE_REALS) {
        prefetch_lines(&ahead, width, stride);
        INDEPENDENT_ITERATIONS
        for (int lane = 0; lane < LINE_REALS; lane++)
            send_cell(source + line + lane, stride, 0, sent, line + lane);
    }
    UNROLL
    for (int side = X_MIN; side <= X_MAX; side++) {
        const int x = side == X_MIN ? -1 : width;
        const real *next_side = tile_source(tile, x, next_row, next_plane);
        for (int k = 0; k < MOMENTS; k++, next_side += stride)
            line_prefetch(next_side);
        send_cell(tile_source(tile, x, row, plane), stride, 1U << (side ^ 1), sent, x);
    }
}

/* Moves a row's columns up a plane, and leaves the new states of the cells below in `next`.
 * Returns false if any of those is unsound. */
KERNEL_INLINE bool receive_row(Tile *tile, int row)
{
    const Collision collision = tile->step->collision;
    const SentRow *sent[3] = {tile_sent(tile, row - 1), tile_sent(tile, row),
                              tile_sent(tile, row + 1)};
    ColumnRow *columns = &tile->columns[row];
    const int width = tile->cells[0], padded = pieces(width, LINE_REALS) * LINE_REALS;
    int sound = 1;
    INDEPENDENT_ITERATIONS
    for (int x = 0; x < padded; x++) {
        real f[POPULATIONS], sums[MOMENTS], state[MOMENTS];
        UNROLL
        for (int link = 0; link < POPULATIONS; link++)
            f[link] =
                sent[1 - link_velocity(link, 1)]->f[link][LINE_REALS + x - link_velocity(link, 0)];
        Column column;
        column_load(columns, x, &column);
        column_close(&column, f, sums);
        column_advance(&column, f);
        column_store(columns, x, &column);
        cumulant_collide(&collision, sums, state);
        state_store(tile->next + x, TILE_PITCH, state);
        sound &= state_is_sound(state) | (x >= width);
    }
    return sound;
}

/* Reflects at the cells from `begin` to `end` of a row, which all touch the same walls. */
KERNEL_INLINE void reflect_span(Tile *tile, int row, int begin, int end, unsigned touched)
{
    const SentRow *sent = tile_sent(tile, row);
    real *open = tile->columns[row].open;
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
                f[link] = sent->f[link][LINE_REALS + x];
            state_load(open + x, TILE_PITCH, sums);
            wall_reflect(&reflection, face, f, sums);
            state_store(open + x, TILE_PITCH, sums);
        }
    }
}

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

KERNEL_INLINE void store_row(const Tile *tile, Cell start)
{
    const FieldView *layout = &tile->step->from;
    const int width = tile->cells[0], whole = width - width % LINE_REALS;
    real *target = tile->step->to + view_offset(layout, start);
    const real *next = tile->next;
    for (int k = 0; k < MOMENTS; k++, target += layout->component_stride, next += TILE_PITCH) {
        for (int x = 0; x < whole; x += LINE_REALS)
            line_stream(target + x, next + x);
        for (int x = whole; x < width; x++)
            target[x] = next[x];
    }
}

static void report_unsound(const Tile *tile, Cell start)
{
    for (int x = 0; x < tile->cells[0]; x++) {
        real state[MOMENTS];
        state_load(tile->next + x, TILE_PITCH, state);
        if (state_is_sound(state))
            continue;
        const uint64_t code = step_fault_code(tile->step, start) + (uint64_t)x;
#pragma omp critical
        if (code < *tile->step->fault)
            *tile->step->fault = code;
        return;
    }
}

VECTOR_CLONES static void march_tile(Tile *tile)
{
    const int *corner = tile->corner.at;
    for (int plane = -1; plane <= tile->cells[2]; plane++)
        for (int row = -2; row < tile->cells[1]; row++) {
            send_row(tile, row + 1, plane);
            if (row < 0)
                continue;
            const bool sound = receive_row(tile, row);
            reflect_row(tile, row, plane);
            if (plane < 1)
                continue;
            const Cell finished = {{corner[0], corner[1] + row, corner[2] + plane - 1}};
            store_row(tile, finished);
            if (!sound)
                report_unsound(tile, finished);
        }
}

static void march(const StepArgs *args)
{
    const Step step = step_from(args);
    const int *cells = step.from.cells, size[3] = {TILE_WIDTH, TILE_HEIGHT, step.depth};
#pragma omp parallel
    {
        static _Thread_local Tile tile; /* scratch, too large for some threads' stacks */
        const unsigned mode = simd_begin();
#pragma omp for collapse(3) schedule(dynamic) nowait
        for (int z = 0; z < cells[2]; z += size[2])
            for (int y = 0; y < cells[1]; y += size[1])
                for (int x = 0; x < cells[0]; x += size[0]) {
                    tile.step = &step;
                    tile.corner = (Cell){{x, y, z}};
                    for (int axis = 0; axis < 3; axis++)
                        tile.cells[axis] = int_min(size[axis], cells[axis] - tile.corner.at[axis]);
                    march_tile(&tile);
                }
        simd_end(mode);
    }
}

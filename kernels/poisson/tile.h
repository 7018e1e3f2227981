/* A smoother for the finest level that takes a tile of 8 x 8 x 8 cells at a time, with the cells
 * round it held still. It solves a plain tile exactly, and sweeps any other. The residual, the
 * solution and the update are one kernel. */
#pragma once

#include "kernels/poisson/diagonalisation.h"
#include "kernels/poisson/sweep.h"

enum { TILE_HALF_SWEEPS = 7 }; /* odd, so that the order of colours is symmetric */

typedef struct {
    Cube change, residual;
    uint8_t diagonal[CUBE_PLACES], face_masks[CUBE_PLACES];
} TileWork;

/* Gives the cell at height z on a lane's line of a tile. Returns false unless this rank stores it.
 */
KERNEL_INLINE bool tile_cell(const LevelView *level, Cell tile, int lane, int z, Cell *cell)
{
    const int within[3] = {lane % CUBE_SIDE, lane / CUBE_SIDE, z};
    bool inside = true;
    UNROLL
    for (int axis = 0; axis < 3; axis++) {
        cell->at[axis] = tile.at[axis] * CUBE_SIDE - level->first[axis] % CUBE_SIDE + within[axis];
        inside &= cell->at[axis] >= 0 && cell->at[axis] < level->source.cells[axis];
    }
    return inside && view_stores(&level->source, *cell);
}

/* Gives the exact change of the correction in a tile without walls, by fast diagonalisation. */
KERNEL_INLINE void solve_plain_tile(const SmoothArgs *args, Cell tile, TileKind kind, Cube *change)
{
    FOR_LANES (lane) {
        UNROLL
        for (int z = 0; z < CUBE_SIDE; z++) {
            Cell cell;
            tile_cell(&args->level, tile, lane, z, &cell);
            change->at[cube_place(lane, 2, z)] = level_row(&args->level, cell).residual;
        }
    }
    const LineBasis *const bases[3] = {&args->bases[kind.basis[0]], &args->bases[kind.basis[1]],
                                       &args->bases[kind.basis[2]]};
    cube_solve(change, bases);
}

/* Loads the residual, the diagonal and the inner open faces of a tile that is not plain. */
KERNEL_INLINE void load_rough_tile(const LevelView *level, Cell tile, TileWork *work)
{
    const FieldView within = {NULL, {CUBE_SIDE, CUBE_SIDE, CUBE_SIDE}, {0}, {0}, 0, {0}};
    FOR_LANES (lane) {
        for (int z = 0; z < CUBE_SIDE; z++) {
            const int place = cube_place(lane, 2, z);
            Cell cell, in_tile = {{lane % CUBE_SIDE, lane / CUBE_SIDE, z}};
            work->change.at[place] = 0;
            work->diagonal[place] = 0;
            if (!tile_cell(level, tile, lane, z, &cell))
                continue;
            const Row row = level_row(level, cell);
            work->residual.at[place] = row.residual;
            work->diagonal[place] = (uint8_t)row.diagonal;
            work->face_masks[place] =
                finest_face_masks(level, cell) & ~view_faces_of(&within, in_tile);
        }
    }
}

/* Takes half of a red-black Gauss-Seidel sweep, in a tile that load_rough_tile has loaded. */
KERNEL_INLINE void sweep_rough_tile(TileWork *work, int colour)
{
    FOR_LANES (lane) {
        for (int z = (lane + lane / CUBE_SIDE + colour) & 1; z < CUBE_SIDE; z += 2) {
            const int place = cube_place(lane, 2, z);
            if (!work->diagonal[place])
                continue;
            float sum = work->residual.at[place];
            UNROLL
            for (int face = 0; face < FACES; face++)
                if (work->face_masks[place] & 1U << face)
                    sum += work->change.at[place + face_sign(face) * cube_stride(face / 2)];
            float *change = &work->change.at[place];
            *change += OVER_RELAXATION * (sum / (float)work->diagonal[place] - *change);
        }
    }
}

/* Smooths the correction in the tile of a pair that has the launch's colour. */
KERNEL_INLINE void smooth_tile_pair(const SmoothArgs *args, Cell tile, TileWork *work)
{
    if (!pick_from_pair(args, &tile))
        return;
    const int *tiles = args->colouring.cells;
    const TileKind kind =
        args->kinds[((int64_t)tile.at[2] * tiles[1] + tile.at[1]) * tiles[0] + tile.at[0]];
    if (kind.plain) {
        solve_plain_tile(args, tile, kind, &work->change);
    } else {
        load_rough_tile(&args->level, tile, work);
        for (int half = 0; half < TILE_HALF_SWEEPS; half++)
            sweep_rough_tile(work, half);
    }
    FOR_LANES (lane) {
        UNROLL
        for (int z = 0; z < CUBE_SIDE; z++) {
            const int place = cube_place(lane, 2, z);
            Cell cell;
            if (!tile_cell(&args->level, tile, lane, z, &cell))
                continue;
            float *own = float_at(&args->level.correction, cell);
            *own = kind.plain || work->diagonal[place] ? *own + work->change.at[place] : 0;
        }
    }
}

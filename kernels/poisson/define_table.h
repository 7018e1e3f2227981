/* Defines the function named by KERNEL_TABLE. A back end includes this after its launch
 * mechanism. */
#pragma once

#include "kernels/poisson/coarsening.h"
#include "kernels/poisson/conduction.h"
#include "kernels/poisson/kernel_table.h"
#include "kernels/poisson/krylov.h"
#include "kernels/poisson/strips.h"
#include "kernels/poisson/tile.h"

DEFINE_MAP(clear_correction, LevelView, clear_correction_cell)
DEFINE_MAP(sweep, SmoothArgs, sweep_pair)
DEFINE_TEAMS(smooth_tiles, SmoothArgs, TileWork, smooth_tile_pair)
DEFINE_MAP(restrict_residual, CoarseningArgs, restrict_aggregate)
DEFINE_MAP(prolong, CoarseningArgs, prolong_aggregate)
DEFINE_MAP(sum_area, CoarseningArgs, sum_aggregate_area)
DEFINE_MAP(weigh, CoarseningArgs, weigh_coarse_cell)
DEFINE_MAP(clear_solution, KrylovArgs, clear_solution_cell)
DEFINE_MAP(update_direction, KrylovArgs, update_direction_cell)
DEFINE_MAP(subtract_Ax, KrylovArgs, subtract_Ax_pencil)
DEFINE_REDUCTION(r_dot_z, KrylovArgs, r_dot_z_cell)
DEFINE_REDUCTION(p_dot_Ap, KrylovArgs, p_dot_Ap_pencil)
DEFINE_REDUCTION(update_solution, KrylovArgs, update_solution_pencil)
DEFINE_REDUCTION(measure, FieldView, measure_cell)
DEFINE_MAP(sum_strips, StripArgs, sum_strip)
DEFINE_MAP(shift_strips, StripArgs, shift_strip)
DEFINE_MAP(field_source, ConductionArgs, field_source_cell)
DEFINE_REDUCTION(current, ConductionArgs, current_cell)

TABLE_FUNCTION const PoissonKernels *KERNEL_TABLE(void);

/* The static table of kernels that the including source compiles. */
const PoissonKernels *KERNEL_TABLE(void)
{
    static const PoissonKernels table = {
        .pencil_cells = PENCIL_CELLS,
        .clear_correction = clear_correction,
        .sweep = sweep,
        .smooth_tiles = smooth_tiles,
        .restrict_residual = restrict_residual,
        .prolong = prolong,
        .sum_area = sum_area,
        .weigh = weigh,
        .clear_solution = clear_solution,
        .update_direction = update_direction,
        .subtract_Ax = subtract_Ax,
        .r_dot_z = r_dot_z,
        .p_dot_Ap = p_dot_Ap,
        .update_solution = update_solution,
        .measure = measure,
        .sum_strips = sum_strips,
        .shift_strips = shift_strips,
        .field_source = field_source,
        .current = current,
    };
    return &table;
}

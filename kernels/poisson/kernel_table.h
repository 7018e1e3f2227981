/* The Poisson solver's launchers, which behave as kernels/primitives/launchers.h says. */
#pragma once

#include "kernels/poisson/arguments.h"
#include "kernels/primitives/launchers.h"

typedef void SmoothKernel(const int cells[3], const SmoothArgs *args, Stream stream);
typedef void CoarseningKernel(const int cells[3], const CoarseningArgs *args, Stream stream);
typedef void KrylovKernel(const int cells[3], const KrylovArgs *args, Stream stream);
typedef int KrylovReduction(const int cells[3], const KrylovArgs *args, Tally *parts);
typedef void StripKernel(const int cells[3], const StripArgs *args, Stream stream);

typedef struct {
    int pencil_cells; /* along z, for the kernels that apply the operator in double precision */
    void (*clear_correction)(const int cells[3], const LevelView *level, Stream stream);
    SmoothKernel *sweep, *smooth_tiles;
    CoarseningKernel *restrict_residual, *prolong, *sum_area, *weigh;
    KrylovKernel *clear_solution, *update_direction, *subtract_Ax;
    KrylovReduction *r_dot_z, *p_dot_Ap, *update_solution;
    int (*measure)(const int cells[3], const FieldView *field, Tally *parts);
    StripKernel *sum_strips, *shift_strips;
    void (*field_source)(const int cells[3], const ConductionArgs *args, Stream stream);
    int (*current)(const int cells[3], const ConductionArgs *args, Tally *parts);
} PoissonKernels;

/* The Poisson solver's static table of kernels for one back end, and for the storage of a level. */
const PoissonKernels *poisson_kernels(bool on_gpu, bool sparse);

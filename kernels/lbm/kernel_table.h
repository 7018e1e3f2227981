/* All that host code sees of the kernels that work on a lattice: a table of launchers for each back
 * end, scheme and precision. */
#pragma once

#include "kernels/primitives/tally.h"
#include "kernels/projection/arguments.h"

/* A tuned step for tiles of width x height cells. */
typedef struct {
    int width, height;
    int ring;     /* cells all round a tile that it reads whole */
    int resident; /* tiles that one processor works on at a time */
    int max_depth;
    size_t shared_bytes;
    void (*launch)(const StepArgs *args, Stream stream);
} StepKernel;

typedef void ConvertKernel(const int cells[3], const ConvertArgs *args, Stream stream);
typedef void PressureKernel(const int cells[3], const PressureArgs *args, Stream stream);

/* A launcher visits a box of `cells`, and may return before the device has finished. A reduction
 * writes up to TALLY_MAX_PARTS tallies and returns their number. */
typedef struct {
    const StepKernel *steps;
    int step_count;
    void (*fill_ghosts)(const int cells[3], const BoundaryArgs *args, Stream stream);
    void (*gather_step)(const int cells[3], const BoundaryArgs *args, Stream stream);
    void (*gather_walls)(const int cells[3], const BoundaryArgs *args, Stream stream);
    void (*sponge)(const int cells[3], const SpongeArgs *args, Stream stream);
    void (*loads)(const int cells[3], const LoadArgs *args, Stream stream);
    void (*set)(const int cells[3], const SetArgs *args, Stream stream);
    void (*solidify)(const int cells[3], const SolidArgs *args, Stream stream);
    void (*average)(const int cells[3], const AverageArgs *args, Stream stream);
    void (*sample)(const int cells[3], const SampleArgs *args, Stream stream);
    void (*transfer_states)(const int cells[3], const StateTransferArgs *args, Stream stream);
    void (*sum_groups)(const int cells[3], const GroupArgs *args, Stream stream);
    ConvertKernel *to_moments, *from_moments;
    /* Only the moment scheme in floating point has these two lines. */
    void (*transfer)(const int cells[3], const TransferArgs *args, Stream stream);
    PressureKernel *load_mass_flux, *minus_divergence, *project, *viscous, *load_acceleration,
        *store_pressure;
    int (*totals)(const int cells[3], const FluidView *fluid, Tally *parts);
    int (*change)(const int cells[3], const ChangeArgs *args, Tally *parts);
    int (*face_totals)(const int cells[3], const BoundaryArgs *args, Tally *parts);
} KernelTable;

#ifdef __cplusplus
extern "C" {
#endif
const KernelTable *moments_cpu_fp32(void);
const KernelTable *moments_cpu_fp64(void);
const KernelTable *moments_cpu_q16(void);
const KernelTable *populations_cpu_fp32(void);
const KernelTable *populations_cpu_fp64(void);
const KernelTable *moments_cuda_fp32(void);
const KernelTable *moments_cuda_fp64(void);
const KernelTable *moments_cuda_q16(void);
const KernelTable *populations_cuda_fp32(void);
const KernelTable *populations_cuda_fp64(void);
#ifdef __cplusplus
}
#endif

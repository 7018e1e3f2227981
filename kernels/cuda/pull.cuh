/* The population scheme's step on a GPU: a thread for each cell. */
#pragma once

#include "kernels/lbm/pull.h"

constexpr int PULL_THREADS = 128, PULL_BLOCKS = REAL_BITS == 32 ? 8 : 4;

/* Whether all cells in this thread's memory sector are solid; the whole warp must call it. Memory
 * moves in sectors of 32 bytes, and a sector that is written in part must be read first. So solid
 * cells are skipped only where they fill a sector. */
static __device__ __forceinline__ bool sector_is_solid(unsigned cuts)
{
    constexpr unsigned CELLS = 32 / sizeof(real);
    const unsigned fluid = __ballot_sync(~0U, !(cuts & CUT_SOLID));
    return !(fluid >> (threadIdx.x % 32 & ~(CELLS - 1)) & ((1U << CELLS) - 1));
}

/* Takes one step in a cell whose cut links are the mask `cuts`: streams, collides and stores. */
template <bool WALLS, bool EDDIES>
static __device__ __forceinline__ void pull_cell(const Step &step, Cell cell, unsigned cuts)
{
    const FieldView *from = &step.from;
    const int stride = from->component_stride;
    const unsigned touched = WALLS ? step.walls.faces & view_faces_of(from, cell) : 0;
    const unsigned blocked = touched ? cuts | faces_links(touched) : cuts;
    const Surround surround = surround_of(from, cell);
    const real *own = (const real *)from->data + view_place(from, cell);
    real f[POPULATIONS], fluid[FLUID_MOMENTS];
    f[REST] = __ldg(own + REST * stride);
    UNROLL
    for (int link = 0; link < LINKS; link++)
        f[link_opposite(link)] = __ldg(
            own + (blocked & 1U << link ? link * stride : pull_offset(&surround, stride, link)));
    if (touched & step.walls.sliding)
        pull_push(&step.walls, touched, cuts, f, 1);
    trt_collide(&step.collision, EDDIES, f, fluid);
    words_copy(f, 1, step_target(&step, own), stride, POPULATIONS);
    if (moments_are_unsound(fluid))
        fault_report(step.fault, step_fault_code(&step, cell));
}

/* One step in this thread's cells, skipping sectors that are solid. */
template <bool WALLS, bool EDDIES>
static __global__ void __launch_bounds__(PULL_THREADS, PULL_BLOCKS)
    pull_kernel(const IN_PLACE Step step)
{
    const CellRange *part = &step.part;
    Cell cell = {{(int)(part->begin[0] + blockIdx.x * blockDim.x + threadIdx.x),
                  (int)(part->begin[1] + blockIdx.y * blockDim.y + threadIdx.y),
                  (int)(part->begin[2] + blockIdx.z)}};
    const bool inside = cell.at[0] < part->end[0] && cell.at[1] < part->end[1];
#pragma unroll 1
    for (; cell.at[2] < part->end[2]; cell.at[2] += gridDim.z) {
        const bool masked = WALLS && step.cuts.data;
        const unsigned cuts = !masked ? 0 : inside ? __ldg(pull_cuts(&step, cell)) : CUT_SOLID;
        if (!(masked && sector_is_solid(cuts)) && inside)
            pull_cell<WALLS, EDDIES>(step, cell, cuts);
    }
}

/* Queues one step in args->part on `stream`, with blocks of WIDTH x HEIGHT threads. */
template <int WIDTH, int HEIGHT>
static void pull(const StepArgs *args, Stream stream)
{
    const Step step = step_from(args);
    const int *begin = args->part.begin, *end = args->part.end;
    const dim3 grid(pieces(end[0] - begin[0], WIDTH), pieces(end[1] - begin[1], HEIGHT),
                    pieces(end[2] - begin[2], args->depth));
    const auto kernel = step.collision.eddy > 0              ? pull_kernel<true, true>
                        : step.walls.faces || step.cuts.data ? pull_kernel<true, false>
                                                             : pull_kernel<false, false>;
    kernel<<<grid, dim3(WIDTH, HEIGHT), 0, (cudaStream_t)stream>>>(step);
}

template <int WIDTH, int HEIGHT>
constexpr StepKernel pull_with_tile = {WIDTH, HEIGHT, 0, PULL_BLOCKS, 1, 0, pull<WIDTH, HEIGHT>,
                                       false};

/* The marching step on a GPU.
 *
 * A block owns a tile and marches along z. Each thread rebuilds the populations of its run of
 * cells; they cross the plane through shared memory, and pass between planes in the thread's
 * Columns. The warps of the ring round the tile only send, and work out only the populations that
 * enter it.
 *
 * The fastest tiles leave a thread 64 registers, or 96 for two cells, and the kernel needs them
 * all. One spill costs over a tenth of the speed, so check `nvcc -Xptxas -v` after any change. */
#pragma once

#include "kernels/cuda/march_walls.cuh"

/* A thread's column of cells, and the planes that its block updates. */
struct ThreadColumn {
    int2 in_tile;
    int x, y, first, end;
};

/* The column of cells that a thread of this block marches through. */
template <class T>
static __device__ __forceinline__ ThreadColumn thread_column(const Step &step, int thread)
{
    const int *begin = step.part.begin;
    const int2 in_tile = T::in_tile(thread);
    const int left = begin[0] + blockIdx.x * T::WIDTH, front = begin[1] + blockIdx.y * T::HEIGHT;
    const int first = begin[2] + blockIdx.z * step.depth;
    return {in_tile, left + in_tile.x, front + in_tile.y, first,
            int_min(first + step.depth, step.part.end[2])};
}

/* Takes a thread's RUN cells through its block's planes, and one more at each end. In each it sends
 * what leaves through the faces in SENT, waits for the block, and calls `receive`. */
template <class T, int RUN, unsigned SENT, class Receive>
static __device__ __forceinline__ void march_planes(const Step &step, const ThreadColumn &place,
                                                    Receive receive)
{
    extern __shared__ __align__(8) real shared[];
    const FieldView *from = &step.from;
    /* Threads beyond the box repeat the ring's work; no cell takes what they send. */
    const Word *source = step_source_column(&step, int_min(place.x, from->cells[0] & -RUN),
                                            int_min(place.y, from->cells[1]));
    Word words[RUN][STATE_WORDS];
    run_load(source + step_source_plane(&step, place.first - 1), from->component_stride, words);
    source += (place.first - 1) * from->stride[2];
#pragma unroll 1
    for (int z = place.first - 1; z <= place.end; z++, source += from->stride[2]) {
        real *own = T::own_slots(shared, place.in_tile, z);
        real state[MOMENTS], f[RUN][POPULATIONS];
        UNROLL
        for (int i = 0; i < RUN; i++) {
            state_unpack(&step.quantiser, words[i], state);
            state_populations(state, f[i]);
        }
        if (z < place.end) /* in flight while this plane is worked on */
            run_load(source + (z == step.last_plane ? step.beyond_last : from->stride[2]),
                     from->component_stride, words);
        T::send(own, faces_links(SENT), f);
        /* Unlike __syncthreads, this joins warps in different copies of the loop. */
        __barrier_sync(0);
        receive(z, (Word *)((char *)source + step.to_below), own, f);
    }
}

/* Reports that cell `i` of this thread's run is faulty in the plane z. The thread's index is read
 * anew, so that its ThreadColumn takes no registers during the march. */
template <class T>
static __device__ __forceinline__ void march_report(const Step &step, int i, int z)
{
    int thread;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
    const ThreadColumn place = thread_column<T>(step, thread);
    fault_report(step.fault, step_fault_code(&step, Cell{{place.x + i, place.y, z}}));
}

/* Streams, collides and stores the columns of cells of a thread inside the tile. */
template <class T, ViscosityKind VISCOSITY>
static __device__ __forceinline__ void march_cells(const Step &step, const ThreadColumn &place)
{
    enum : unsigned {
        SIDE_WALLS = run_faces(ALL_FACES, 0, T::RUN - 1),
        FIRST_IN_PART = 1U << 30,
        ALL_IN_PART = 1U << 31,
    };
    const int cells_left = place.y < step.part.end[1] ? step.part.end[0] - place.x : 0;
    unsigned flags = run_side_walls<T>(step, place.x, place.y) |
                     (cells_left > 0 ? FIRST_IN_PART : 0U) |
                     (cells_left >= T::RUN ? ALL_IN_PART : 0U);
    const unsigned falling = face_links(Z_MIN);
    uint32_t seed = dither_seed(step.seed, Cell{{place.x, place.y, 0}});
    keep_whole(flags);
    keep_whole(seed);
    Column columns[T::RUN] = {};
    const auto update = [&](int z, Word *below, const real *own, real(*f)[POPULATIONS]) {
        if (flags & FIRST_IN_PART && z > place.first) {
            Word words[T::RUN][STATE_WORDS];
            bool faulty[T::RUN];
            T::receive(own, falling, f);
            UNROLL
            for (int i = 0; i < T::RUN; i++) {
                real sums[MOMENTS], next[MOMENTS];
                column_close(&columns[i], f[i], sums);
                cumulant_collide(&step.collision, VISCOSITY, sums, next);
                state_pack(&step.quantiser, dither_seed(seed, Cell{{i, 0, z - 1}}), next, words[i]);
                faulty[i] = state_is_faulty(&step.quantiser, next);
            }
            const bool is_whole = T::RUN == 1 || flags & ALL_IN_PART;
            run_store(words, is_whole, below, step.from.component_stride);
            if (faulty[0] | (faulty[T::RUN - 1] & is_whole))
                march_report<T>(step, !faulty[0], z - 1);
        }
        T::receive(own, ~falling, f);
        UNROLL
        for (int i = 0; i < T::RUN; i++)
            column_advance(&columns[i], f[i]);
        run_reflect<T>(step, flags & SIDE_WALLS, z, own, f, columns);
    };
    march_planes<T, T::RUN, ALL_FACES>(step, place, update);
}

/* One step in a block's tile: the inner warps update cells, and the ring's warps only send. */
template <class T, int BLOCKS, ViscosityKind VISCOSITY>
static __global__ void __launch_bounds__(T::THREADS, BLOCKS) march_kernel(const Step step)
{
    const ThreadColumn place = thread_column<T>(step, threadIdx.x);
    const ThreadColumn corner = thread_column<T>(step, 0);
    if (step_skips_tile(&step, Cell{{corner.x, corner.y, corner.first}}, T::WIDTH, T::HEIGHT))
        return;
    const auto ignore = [](int, Word *, const real *, real(*)[POPULATIONS]) {};
    /* The shuffle tells the compiler that a warp stays together, which saves registers. */
    const int row = __shfl_sync(~0U, threadIdx.x / T::ROW_THREADS, 0);
    if (row < T::HEIGHT)
        march_cells<T, VISCOSITY>(step, place);
    else if (row < T::HEIGHT + 2)
        march_planes<T, T::RUN, 1U << Y_MIN | 1U << Y_MAX>(step, place, ignore);
    else
        march_planes<T, 1, 1U << X_MIN | 1U << X_MAX>(step, place, ignore);
}

/* Queues one step in args->part on `stream`, with the tiles T. */
template <class T, int BLOCKS>
static void march(const StepArgs *args, Stream stream)
{
    const int *begin = args->part.begin, *end = args->part.end;
    const dim3 grid(pieces(end[0] - begin[0], T::WIDTH), pieces(end[1] - begin[1], T::HEIGHT),
                    pieces(end[2] - begin[2], args->depth));
    const Step step = step_from(args);
    const ViscosityKind kind = collision_viscosity(&step.collision);
    const auto kernel = kind == VISCOSITY_CONSTANT ? march_kernel<T, BLOCKS, VISCOSITY_CONSTANT>
                        : kind == VISCOSITY_OF_EDDIES
                            ? march_kernel<T, BLOCKS, VISCOSITY_OF_EDDIES>
                            : march_kernel<T, BLOCKS, VISCOSITY_OF_RHEOLOGY>;
    /* A failure of either call is reported when the host next waits for the device. */
    cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, T::SHARED_BYTES);
    kernel<<<grid, T::THREADS, T::SHARED_BYTES, (cudaStream_t)stream>>>(step);
}

/* The StepKernel of one tile shape. BLOCKS is how many blocks should share a multiprocessor. Beyond
 * DEPTH planes, neighbouring tiles drift apart and stop finding each other's rows in the cache. */
template <class T, int BLOCKS, int DEPTH>
constexpr StepKernel march_with = {
    T::WIDTH, T::HEIGHT, 1, BLOCKS, DEPTH, T::SHARED_BYTES, march<T, BLOCKS>, T::RUN == 2,
};

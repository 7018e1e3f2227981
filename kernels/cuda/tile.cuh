/* How a block's threads cover a tile and the ring of cells around it, and how populations cross the
 * tile through shared memory. */
#pragma once

#include "kernels/cuda/run.cuh"

/* A thread has a run of RUN cells along x, but one at a side of the ring has a single cell. */
template <int CELLS_X, int CELLS_Y, int CELLS_IN_RUN = 1>
struct Tile {
    static constexpr int WIDTH = CELLS_X, HEIGHT = CELLS_Y, RUN = CELLS_IN_RUN;
    static constexpr int ROW_THREADS = WIDTH / RUN, THREADS = (ROW_THREADS + 2) * (HEIGHT + 2);
    static_assert(ROW_THREADS % 32 == 0, "a warp lies in one row");
    static constexpr int ROW = WIDTH + 2 * RUN, PLACES = ROW * (HEIGHT + 2);
    /* The sixteen populations that leave their column. Planes alternate between two such buffers,
     * so that one barrier a plane is enough. */
    static constexpr int BUFFER = 16 * PLACES;
    static constexpr size_t SHARED_BYTES = 2 * BUFFER * sizeof(real);

    /* A thread's first cell, from the tile's corner. Whole rows come first, so that warps read
     * whole cache lines; the last threads take the two sides of the ring. */
    static __device__ __forceinline__ int2 in_tile(int thread)
    {
        const int side = thread - ROW_THREADS * (HEIGHT + 2), row = thread / ROW_THREADS;
        if (side >= 0)
            return make_int2(side % 2 ? WIDTH : -1, side / 2 - 1);
        return make_int2(thread % ROW_THREADS * RUN, row > HEIGHT ? -1 : row);
    }

    /* Where in shared memory the cell at `in_tile` puts a plane's populations. */
    static __device__ __forceinline__ real *own_slots(real *shared, int2 in_tile, int plane)
    {
        return shared + (plane & 1) * BUFFER + (in_tile.y + 1) * ROW + in_tile.x + RUN;
    }

    /* Writes the populations in the mask `links` to the slots of a run of cells. */
    template <int LENGTH>
    static __device__ __forceinline__ void send(real *own, unsigned links,
                                                const real (&f)[LENGTH][POPULATIONS])
    {
        UNROLL
        for (int link = 0; link < LINKS; link++) {
            Run<real, LENGTH> run;
            UNROLL
            for (int i = 0; i < LENGTH; i++)
                run.of[i] = f[i][link];
            if (is_shared(links, link))
                *(Run<real, LENGTH> *)(own + slot(link)) = run;
        }
    }

    /* Replaces a run's shared populations in the mask `links` by those that arrive. The slots are
     * volatile so that the compiler does not gather all reads behind the barrier, where every warp
     * would wait for them. */
    static __device__ __forceinline__ void receive(const volatile real *own, unsigned links,
                                                   real f[RUN][POPULATIONS])
    {
        UNROLL
        for (int link = 0; link < LINKS; link++) {
            const int cx = link_velocity(link, 0), cy = link_velocity(link, 1);
            const volatile real *sent = own + slot(link) - cy * ROW - cx;
            if (!is_shared(links, link))
                continue;
            Run<real, RUN> arrived;
            if (RUN > 1 && cx == 0)
                arrived = *(const Run<real, RUN> *)sent;
            else
                UNROLL
            for (int i = 0; i < RUN; i++)
                arrived.of[i] = cy == 0 && i - cx >= 0 && i - cx < RUN ? f[i - cx][link] : sent[i];
            UNROLL
            for (int i = 0; i < RUN; i++)
                f[i][link] = arrived.of[i];
        }
    }

    /* Replaces one cell's shared populations in the mask `links` by those that it sent. */
    static __device__ __forceinline__ void recall(const volatile real *own, unsigned links,
                                                  real f[POPULATIONS])
    {
        UNROLL
        for (int link = 0; link < LINKS; link++)
            if (is_shared(links, link))
                f[link] = own[slot(link)];
    }

  private:
    /* Whether a link is in a mask, and leaves its column. */
    static __device__ __forceinline__ bool is_shared(unsigned links, int link)
    {
        return links & 1U << link && link != ZP && link != ZM;
    }

    /* The offset of a link's population from a cell's first slot. */
    static __device__ __forceinline__ int slot(int link)
    {
        return (link < ZP ? link : link - 2) * PLACES;
    }
};

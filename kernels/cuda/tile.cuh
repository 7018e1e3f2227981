/* How a block's threads cover a tile and the ring of cells around it, and how populations cross the
 * tile through shared memory. */
#pragma once

#include "kernels/lbm/d3q19.h"
#include "kernels/primitives/real.h"

template <int CELLS_X, int CELLS_Y>
struct Tile {
    static constexpr int WIDTH = CELLS_X, HEIGHT = CELLS_Y;
    static_assert(WIDTH % 32 == 0, "a warp lies in one row");
    static constexpr int ROW = WIDTH + 2, THREADS = ROW * (HEIGHT + 2);
    /* The sixteen populations that leave their column. Planes alternate between two such buffers,
     * so that one barrier a plane is enough. */
    static constexpr int BUFFER = 16 * THREADS;
    static constexpr size_t SHARED_BYTES = 2 * BUFFER * sizeof(real);

    /* A thread's cell, from the tile's corner. Whole rows come first, so that warps read whole
     * cache lines; the last threads take the two sides of the ring. */
    static __device__ __forceinline__ int2 in_tile(int thread)
    {
        const int side = thread - WIDTH * (HEIGHT + 2), row = thread / WIDTH;
        if (side >= 0)
            return make_int2(side % 2 ? WIDTH : -1, side / 2 - 1);
        return make_int2(thread % WIDTH, row > HEIGHT ? -1 : row);
    }

    /* Where in shared memory the cell at `in_tile` puts a plane's populations. */
    static __device__ __forceinline__ real *own_slots(real *shared, int2 in_tile, int plane)
    {
        return shared + (plane & 1) * BUFFER + (in_tile.y + 1) * ROW + in_tile.x + 1;
    }

    /* Writes the populations in the mask `links` to the thread's slots in shared memory. */
    static __device__ __forceinline__ void send(real *own, unsigned links,
                                                const real f[POPULATIONS])
    {
        UNROLL
        for (int link = 0; link < LINKS; link++)
            if (links & 1U << link && link != ZP && link != ZM)
                own[slot(link)] = f[link];
    }

    /* Replaces the shared populations in the mask `links` by those sent from `distance` links
     * upstream: 1 for what arrives, 0 for the thread's own again. The slots are volatile so that
     * the compiler does not gather all reads behind the barrier, where every warp would wait for
     * them. */
    static __device__ __forceinline__ void fetch(const volatile real *own, unsigned links,
                                                 int distance, real f[POPULATIONS])
    {
        UNROLL
        for (int link = 0; link < LINKS; link++) {
            const int hop = link_velocity(link, 1) * ROW + link_velocity(link, 0);
            if (links & 1U << link && link != ZP && link != ZM)
                f[link] = own[slot(link) - distance * hop];
        }
    }

  private:
    /* The offset of a link's population from a cell's first slot. */
    static __device__ __forceinline__ int slot(int link)
    {
        return (link < ZP ? link : link - 2) * THREADS;
    }
};

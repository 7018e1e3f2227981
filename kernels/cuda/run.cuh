/* A run: one or two neighbouring cells along x, which one thread updates. With two, they share the
 * instructions that address and move them. A run begins at a multiple of its length. */
#pragma once

#include "kernels/lbm/state.h"

/* One number for each of LENGTH cells in a row, which a thread moves with one instruction. */
template <class Number, int LENGTH>
struct alignas(LENGTH * sizeof(Number)) Run {
    Number of[LENGTH];
};

/* Loads the stored words of a run of cells. */
template <int RUN>
static __device__ __forceinline__ void run_load(const Word *cell, int component_stride,
                                                Word (&words)[RUN][STATE_WORDS])
{
    UNROLL
    for (int k = 0; k < STATE_WORDS; k++) {
        const Run<Word, RUN> run = *(const Run<Word, RUN> *)(cell + k * component_stride);
        UNROLL
        for (int i = 0; i < RUN; i++)
            words[i][k] = run.of[i];
    }
}

/* Stores the words of a whole run, or of its first cell. */
template <int RUN>
static __device__ __forceinline__ void run_store(const Word (&words)[RUN][STATE_WORDS],
                                                 bool is_whole, Word *cell, int component_stride)
{
    static_assert(RUN <= 2, "a part of a run is one cell");
    if (!is_whole)
        return words_copy(words[0], 1, cell, component_stride, STATE_WORDS);
    UNROLL
    for (int k = 0; k < STATE_WORDS; k++) {
        Run<Word, RUN> run;
        UNROLL
        for (int i = 0; i < RUN; i++)
            run.of[i] = words[i][k];
        *(Run<Word, RUN> *)(cell + k * component_stride) = run;
    }
}

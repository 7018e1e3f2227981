/* What a kind of device provides. */
#pragma once

#include "lbm3d/device/device.h"

struct Backend {
    void *(*allocate)(size_t bytes); /* zeroed; NULL on failure */
    void (*release)(void *data);
    Error *(*copy)(void *to, const void *from, size_t bytes);
    void *(*allocate_pinned)(size_t bytes);
    void (*release_pinned)(void *data);

    /* Only a GPU has the rest. */
    Stream (*stream_create)(bool urgent);
    void (*stream_destroy)(Stream stream);
    void (*stream_follow)(Stream stream, Stream leader);
    void (*stream_wait)(Stream stream);
    void (*stream_copy)(Stream stream, void *to, const void *from, size_t bytes);
    void (*graph_begin)(Stream stream);
    Graph (*graph_end)(Stream stream);
    void (*graph_launch)(Graph graph, Stream stream);
    void (*graph_destroy)(Graph graph);
};

/* Fills in `device` for the CPU. Ranks that share a node each take their share of its cores, unless
 * OMP_NUM_THREADS is set. */
void cpu_open(NodeShare share, Device *device);

/* Makes this rank's GPU current and fills in `device`. On failure the error's message says why
 * there is no GPU to use. */
Error *gpu_open(NodeShare share, Device *device);

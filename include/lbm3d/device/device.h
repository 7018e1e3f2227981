/* The processor that runs the kernels, and its memory: a GPU, or the CPU's cores. */
#pragma once

#include "lbm3d/base/error.h"

#include "kernels/primitives/arguments.h"
#include "kernels/primitives/precision.h"

typedef enum { DEVICE_AUTO, DEVICE_GPU, DEVICE_CPU } DeviceChoice;

/* A rank's place on its node. */
typedef struct {
    int rank, ranks;
    int cores; /* its share of them */
} NodeShare;

typedef struct Backend Backend;

typedef struct {
    const Backend *backend;
    bool is_gpu;
    char name[256];       /* a GPU's model, or how many threads */
    char model[256];      /* of either; empty if the system does not say */
    char why_no_gpu[256]; /* if DEVICE_AUTO fell back to the CPU */
    int processors;       /* threads, or a GPU's multiprocessors */
    size_t shared_bytes;  /* the most that a block may have */
    double free_bytes;    /* this rank's share, when the device was opened */
    double peak_rate;     /* of a GPU's memory by its clock and bus, in bytes a second */
    int sharers;          /* ranks that use its memory */
    char uuid[16];        /* of a GPU; no other has it */
} Device;

typedef struct {
    const Device *device;
    void *data;
    void (*release)(void *data);
} Buffer;

/* The ranks of a node take the GPUs that they see in turn. A GPU counts as this rank's alone, until
 * world_share_gpu finds the others on it. */
Error *device_open(DeviceChoice choice, NodeShare share, Device *device);

/* What this process can count on in the host's memory now, if it has the node to itself. */
double device_host_free_bytes(void);

/* The same, if it shares the node equally with `ranks` - 1 others. */
double device_host_share_bytes(int ranks);

/* The memory is zeroed, and aligned to DEVICE_ALIGNMENT. */
enum { DEVICE_ALIGNMENT = 128 };
Error *buffer_create(const Device *device, size_t bytes, Buffer *buffer);

/* Creates a buffer that holds a copy of host memory. */
Error *buffer_upload(const Device *device, const void *values, size_t bytes, Buffer *buffer);

/* Host memory that a GPU's streams can copy to and from. */
Error *buffer_create_pinned(const Device *device, size_t bytes, Buffer *buffer);

void buffer_destroy(Buffer *buffer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Buffer, buffer_destroy)

/* Copies between the host's memory and the device's, either way, once the default stream's work
 * is done. Reports any failure of the device's queued work. */
Error *device_copy(const Device *device, void *to, const void *from, size_t bytes);

/* Streams run side by side, and an urgent one's work goes first. On a CPU these calls do nothing.
 */
Stream stream_create(const Device *device, bool urgent);
void stream_destroy(const Device *device, Stream stream);

/* Work queued on `stream` from now on starts after the work queued on `leader` so far. */
void stream_follow(const Device *device, Stream stream, Stream leader);

void stream_wait(const Device *device, Stream stream);

/* Between a GPU and pinned memory. */
void stream_copy(const Device *device, Stream stream, void *to, const void *from, size_t bytes);

/* Only a GPU has graphs. What is queued on a stream between `begin` and `end` does not run; it
 * becomes a graph, which can be queued whole any number of times. */
typedef struct GraphHandle *Graph;
void graph_begin(const Device *device, Stream stream);
Graph graph_end(const Device *device, Stream stream);
void graph_launch(const Device *device, Graph graph, Stream stream);
void graph_destroy(const Device *device, Graph graph);

/* Carries the parts of one device buffer to other ranks, and fills another with what they send. */
#pragma once

#include "lbm3d/device/device.h"
#include "lbm3d/parallel/world.h"

/* A run of blocks in a buffer. */
typedef struct {
    int rank, first_block, blocks;
} Message;

typedef struct {
    GArray *messages; /* of Message, in the order of their blocks */
    size_t bytes;
    Buffer on_device;
    Buffer staged; /* pinned host memory, if MPI cannot take the device's */
} Mailbox;

typedef struct {
    const World *world;
    const Device *device;
    size_t block_bytes;
    Mailbox out, in;
    MPI_Datatype block;
    MPI_Request *requests;
} Transport;

/* Whether messages go through host memory. */
bool transport_is_staged(const World *world, const Device *device);

/* The caller has filled in the world, the device, block_bytes and both lists of messages. After a
 * failure the transport must still be closed. */
Error *transport_open(Transport *transport);
void transport_close(Transport *transport);

/* `out` will be full when the stream's work so far is done; `in` is full for its work after `end`.
 */
void transport_begin(Transport *transport, Stream stream);
void transport_end(Transport *transport, Stream stream);

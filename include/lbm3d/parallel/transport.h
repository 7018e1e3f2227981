/* Carries the parts of one device buffer to other ranks, and fills another with what they send. */
#pragma once

#include "lbm3d/device/device.h"
#include "lbm3d/parallel/world.h"

/* Consecutive blocks of a buffer that go to, or come from, one rank. */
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

/* Whether messages go through host memory, because MPI cannot take the GPU's. */
bool transport_is_staged(const World *world, const Device *device);

/* Allocates the mailboxes. The caller has filled in the world, the device, block_bytes and both
 * lists of messages, which the transport then owns. Call transport_close even after a failure. */
Error *transport_open(Transport *transport);

/* Frees a transport's mailboxes and lists. One that was never opened is allowed. */
void transport_close(Transport *transport);

/* Starts sending the mailbox `out`, which the work queued on `stream` so far must fill. The ranks
 * at the other ends must call it too. */
void transport_begin(Transport *transport, Stream stream);

/* Waits for all messages. Work queued on `stream` afterwards finds the mailbox `in` full. */
void transport_end(Transport *transport, Stream stream);

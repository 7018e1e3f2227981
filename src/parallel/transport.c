#include "lbm3d/parallel/transport.h"

bool transport_is_staged(const World *world, const Device *device)
{
    return device->is_gpu && !world->takes_gpu_memory;
}

static Error *open_mailbox(const Transport *transport, Mailbox *box)
{
    for (unsigned i = 0; i < box->messages->len; i++)
        box->bytes +=
            (size_t)g_array_index(box->messages, Message, i).blocks * transport->block_bytes;
    if (box->bytes == 0)
        return NULL;
    if (transport_is_staged(transport->world, transport->device))
        TRY(buffer_create_pinned(transport->device, box->bytes, &box->staged));
    return buffer_create(transport->device, box->bytes, &box->on_device);
}

static int message_count(const Transport *transport)
{
    return (int)(transport->in.messages->len + transport->out.messages->len);
}

Error *transport_open(Transport *transport)
{
    MPI_Type_contiguous((int)transport->block_bytes, MPI_BYTE, &transport->block);
    MPI_Type_commit(&transport->block);
    transport->requests = g_new(MPI_Request, message_count(transport) + 1);
    TRY(open_mailbox(transport, &transport->out));
    return open_mailbox(transport, &transport->in);
}

static void close_mailbox(Mailbox *box)
{
    g_array_unref(box->messages);
    buffer_destroy(&box->on_device);
    buffer_destroy(&box->staged);
}

void transport_close(Transport *transport)
{
    if (!transport->requests)
        return;
    close_mailbox(&transport->out);
    close_mailbox(&transport->in);
    MPI_Type_free(&transport->block);
    g_clear_pointer(&transport->requests, g_free);
}

static void *message_data(const Transport *transport, const Mailbox *box, const Message *message)
{
    char *data = box->staged.data ? box->staged.data : box->on_device.data;
    return data + (size_t)message->first_block * transport->block_bytes;
}

/* Once the stream is idle, `out` is full and the last exchange has finished with `in`. */
static void post_messages(Transport *transport, Stream stream)
{
    const Mailbox *in = &transport->in, *out = &transport->out;
    MPI_Request *request = transport->requests;
    stream_wait(transport->device, stream);
    for (unsigned i = 0; i < in->messages->len; i++) {
        const Message *message = &g_array_index(in->messages, Message, i);
        MPI_Irecv(message_data(transport, in, message), message->blocks, transport->block,
                  message->rank, 0, transport->world->comm, request++);
    }
    for (unsigned i = 0; i < out->messages->len; i++) {
        const Message *message = &g_array_index(out->messages, Message, i);
        MPI_Isend(message_data(transport, out, message), message->blocks, transport->block,
                  message->rank, 0, transport->world->comm, request++);
    }
}

/* For a GPU, transport_end posts the messages, so that the caller can queue other work first. */
void transport_begin(Transport *transport, Stream stream)
{
    const Mailbox *out = &transport->out;
    if (out->staged.data)
        stream_copy(transport->device, stream, out->staged.data, out->on_device.data, out->bytes);
    if (!transport->device->is_gpu)
        post_messages(transport, stream);
}

void transport_end(Transport *transport, Stream stream)
{
    const Mailbox *in = &transport->in;
    if (transport->device->is_gpu && message_count(transport) > 0)
        post_messages(transport, stream);
    MPI_Waitall(message_count(transport), transport->requests, MPI_STATUSES_IGNORE);
    if (in->staged.data)
        stream_copy(transport->device, stream, in->on_device.data, in->staged.data, in->bytes);
}

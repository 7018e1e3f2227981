#include "lbm3d/lbm/replay.h"

enum { MAX_BATCHES = 32 };

void replay_queue(Replay *replay, const Batch *batch, Stream stream, BatchQueuer *queue,
                  void *context)
{
    g_autoptr(GBytes) key = g_bytes_new(batch, sizeof *batch);
    void *graph = NULL;
    if (!replay->graphs || !g_hash_table_lookup_extended(replay->graphs, key, NULL, &graph)) {
        if (replay->graphs && g_hash_table_size(replay->graphs) == MAX_BATCHES)
            replay_clear(replay);
        if (!replay->graphs)
            replay->graphs = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                   (GDestroyNotify)g_bytes_unref, NULL);
        g_hash_table_insert(replay->graphs, g_steal_pointer(&key), NULL);
        queue(context);
        return;
    }
    if (!graph) {
        graph_begin(replay->device, stream);
        queue(context);
        graph = graph_end(replay->device, stream);
        g_hash_table_insert(replay->graphs, g_steal_pointer(&key), graph);
    }
    graph_launch(replay->device, graph, stream);
}

static void destroy_graph(G_GNUC_UNUSED void *batch, void *graph, void *replay)
{
    graph_destroy(((Replay *)replay)->device, graph);
}

void replay_clear(Replay *replay)
{
    if (replay->graphs)
        g_hash_table_foreach(replay->graphs, destroy_graph, replay);
    g_clear_pointer(&replay->graphs, g_hash_table_unref);
}

#include "lbm3d/lbm/cuda_graph.h"

enum { MAX_BATCHES = 32 };

void graph_cache_queue(GraphCache *cache, const Batch *batch, Stream stream, BatchQueuer *queue,
                       void *context)
{
    g_autoptr(GBytes) key = g_bytes_new(batch, sizeof *batch);
    void *graph = NULL;
    if (!cache->graphs || !g_hash_table_lookup_extended(cache->graphs, key, NULL, &graph)) {
        if (cache->graphs && g_hash_table_size(cache->graphs) == MAX_BATCHES)
            graph_cache_clear(cache);
        if (!cache->graphs)
            cache->graphs = g_hash_table_new_full(g_bytes_hash, g_bytes_equal,
                                                  (GDestroyNotify)g_bytes_unref, NULL);
        g_hash_table_insert(cache->graphs, g_steal_pointer(&key), NULL);
        queue(context);
        return;
    }
    if (!graph) {
        graph_begin(cache->device, stream);
        queue(context);
        graph = graph_end(cache->device, stream);
        g_hash_table_insert(cache->graphs, g_steal_pointer(&key), graph);
    }
    graph_launch(cache->device, graph, stream);
}

static void destroy_graph(G_GNUC_UNUSED void *batch, void *graph, void *cache)
{
    graph_destroy(((GraphCache *)cache)->device, graph);
}

void graph_cache_clear(GraphCache *cache)
{
    if (cache->graphs)
        g_hash_table_foreach(cache->graphs, destroy_graph, cache);
    g_clear_pointer(&cache->graphs, g_hash_table_unref);
}

#include "lbm3d/transport/borders.h"

void borders_clear(Borders *borders)
{
    GArray **arrays[] = {
        &borders->fluid,        &borders->solids,        &borders->bodies,
        &borders->volumes,      &borders->links,         &borders->places,
        &borders->parent_links, &borders->contact_sends, &borders->contact_receives,
        &borders->thin_bodies};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_clear_pointer(arrays[i], g_array_unref);
}

/* The ends of a body, which an opening can take: the lids of its open rims, and its flat ends. */
#pragma once

#include "cap_shape.h"

/* Appends the lid of each of a body's holes to an array of Cap. */
void ends_add_rims(const Scene *scene, int body, GArray *caps);

/* Appends to an array of Cap the two ends of a cylinder, or each flat piece of a mesh that sharp
 * edges surround. */
void ends_add_flat(const Scene *scene, int body, GArray *caps);

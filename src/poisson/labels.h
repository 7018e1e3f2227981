/* The fluid's connected components over all ranks. A cavity is one that touches no fixed face. */
#pragma once

#include "connected_components.h"

/* Collective. Appends this rank's cells of every cavity to an array of Strip, with offsets into
 * `field`. The cavities of all ranks are numbered below *count, with gaps. */
Error *labels_find_cavities(const PoissonOptions *options, const FaceMasks *face_masks,
                            const FieldView *field, GArray *strips, int *count);

/* Collective. Counts the cells of the components that percolate along a storage axis: from one
 * fixed face to the other, or all the way round if the axis is periodic. */
Error *labels_count_connected(const PoissonOptions *options, int axis, double *cells);

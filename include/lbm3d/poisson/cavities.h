/* Sealed cavities: the parts of the fluid that touch no fixed face. In each, a source must add up
 * to zero, and the solution has a free constant. */
#pragma once

#include "lbm3d/grid/field.h"
#include "lbm3d/parallel/segment_sums.h"
#include "lbm3d/poisson/options.h"

typedef struct {
    const PoissonOptions *options;
    int count;     /* cavities on all ranks, some of them empty; zero if all are */
    double *cells; /* of each cavity */
    int strip_count;
    Buffer strips, means;
    SegmentSums sums;
} Cavities;

struct FaceMasks;

/* An estimate of the bytes of device memory that cavities_create takes on this rank. */
double cavities_bytes(const PoissonOptions *options);

/* Collective. Finds the cavities, for every field of doubles of the same shape as `field`. The
 * options must outlive them. Free them with cavities_destroy, even after a failure. */
Error *cavities_create(const PoissonOptions *options, const struct FaceMasks *face_masks,
                       const Field *field, Cavities *cavities);

/* Frees the cavities' host and device memory. */
void cavities_destroy(Cavities *cavities);

/* Collective. Subtracts from the field its mean over each cavity. No value's magnitude may be above
 * `largest`. */
Error *cavities_centre(Cavities *cavities, const Field *field, double largest);

/* Where a body is solid along lattice lines, once its parts and images are united, and it is
 * inverted with the other inverted shapes, and clipped to the domain. */
#pragma once

#include "lines.h"

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/scene.h"

/* Cells of the domain, and the whole periods that bring them next to a box. What lies across a
 * periodic face is traced where it is in the domain, so both ends of a link see the same bits. */
typedef struct {
    Box cells;
    int shift[3];
} PeriodicPiece;

typedef struct {
    PeriodicPiece pieces[27];
    int count;
} PeriodicPieces;

/* They cover a box and one cell more on each side, but stop at faces that are not periodic. */
PeriodicPieces periodic_pieces_around(const Scene *scene, const Box *box);

/* One thread's work space. */
typedef struct {
    const Scene *scene;
    int layer;
    GArray *bodies; /* of int: those that may be solid in the layer, in order */
    GArray
        *inverted; /* of int: the inverted shapes in the layer, traced with Scene.first_inverted */
    GArray *spans; /* of Span: the result of trace_body() */
    GArray *pieces;
} Tracer;

Tracer tracer_new(const Scene *scene);
void tracer_clear(Tracer *tracer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracer, tracer_clear)

/* The axis across the layers in which a link, which is the first of its pair, is traced. */
int trace_normal(int link);

void trace_layer(Tracer *tracer, int normal, int layer);

/* The lines of the layer that pass through `cells` in the direction of `link`. */
Lines trace_lines(const Tracer *tracer, int link, const Box *cells);

/* Traces one of `bodies`. The spans hold only within `cells`, and half a link beyond. */
void trace_body(Tracer *tracer, int body, const Lines *lines, const Box *cells);

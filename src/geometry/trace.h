/* Ray casting: finds the spans of lattice lines in which a body is solid. The body's parts and
 * periodic copies are united, and the result is clipped to the domain. The inverted shapes are
 * united too, and what lies outside them all is traced as the solid of the first. */
#pragma once

#include "lines.h"

#include "lbm3d/base/box.h"
#include "lbm3d/geometry/scene.h"

/* Cells of the domain, and the shift, by whole periods, that brings them next to a box. What lies
 * across a periodic face is traced where it is in the domain, so both ends of a link see the same
 * bits. */
typedef struct {
    Box cells;
    int shift[3];
} PeriodicPiece;

typedef struct {
    PeriodicPiece pieces[27];
    int count;
} PeriodicPieces;

/* Returns the pieces of the domain that cover a box and a border of one cell round it. The border
 * stops at faces that are not periodic. */
PeriodicPieces periodic_pieces_around(const Scene *scene, const Box *box);

/* One thread's work space. */
typedef struct {
    const Scene *scene;
    int layer;
    GArray *bodies;     /* of int: the bodies that may be solid in the layer, in order */
    GArray *inverted;   /* of int: the bodies with `invert` whose shapes reach the layer */
    GArray *spans;      /* of LineSpan: the result of trace_body() */
    GArray *part_spans; /* of LineSpan: those of each part and copy, before they are united */
} Tracer;

/* Returns a tracer for a scene, which must outlive it. The caller clears the tracer. */
Tracer tracer_new(const Scene *scene);

/* Frees the arrays of a tracer. */
void tracer_clear(Tracer *tracer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tracer, tracer_clear)

/* Returns the axis normal to the layers in which a link is traced. `link` is the first of a pair of
 * opposites, so it is even. */
int trace_normal(int link);

/* Moves a tracer to the layer of cells with index `layer` along the axis `normal`, and lists the
 * bodies there. */
void trace_layer(Tracer *tracer, int normal, int layer);

/* Returns the lines of the tracer's layer that pass through `cells` in the direction of `link`. */
Lines trace_lines(const Tracer *tracer, int link, const Box *cells);

/* Sets `tracer->spans` to where one of `tracer->bodies` is solid on `lines`. The spans are valid
 * only within `cells`, and half a link beyond. */
void trace_body(Tracer *tracer, int body, const Lines *lines, const Box *cells);

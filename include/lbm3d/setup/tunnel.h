/* The box, the grid and the times of a wind tunnel round some bodies. */
#pragma once

#include "lbm3d/geometry/outline.h"
#include "lbm3d/setup/options.h"

/* In flow times: the shortest start-up, the shortest averages, and the longest run. */
enum { TUNNEL_MIN_START_UP = 2, TUNNEL_MIN_AVERAGES = 4, TUNNEL_MAX_RUN = 100 };

#define TUNNEL_TOLERANCE 0.01

/* The tolerance by which the drag is judged, also in a run that does not stop by it. */
static inline double tunnel_tolerance(const TunnelOptions *tunnel)
{
    return tunnel->tolerance > 0 ? tunnel->tolerance : TUNNEL_TOLERANCE;
}

/* The share of the drag that its interval must be within, for a stop after averages of this many
 * flow times. `freedom` is the interval's degrees of freedom. */
double tunnel_share_for_stop(double tolerance, double flow_times, int freedom);

/* Measures a tunnel's bodies, and refuses those that cannot stand in one. */
Error *tunnel_measure(const FlowOptions *options, Outline *outline);

/* The bodies' size across the stream: the root of their frontal area. */
double tunnel_girth(const Outline *outline);

/* The bodies' length along x; for a plate across the stream, the root of its area. */
double tunnel_length(const Outline *outline);

/* The time in which the stream passes the bodies, or four times the root of their frontal area if
 * that is longer, since a wake's eddies scale with that. */
double tunnel_flow_time(const TunnelOptions *tunnel, const Outline *outline);

/* The corners of the box that a tunnel would have round its bodies. */
Outline tunnel_box(const FlowOptions *options, const Outline *bodies);

/* The spacing near `wanted` that fills a box of this size with cubes; `wanted` if there is none. */
double tunnel_spacing_that_fills(const double size[3], double wanted);

/* Completes options->domain, which has an origin only if `has_origin`. `spacing` is for a domain
 * that does not fix its own. */
DomainOptions tunnel_domain(const FlowOptions *options, const Outline *outline, double spacing,
                            bool has_origin);

/* Sharp convex edges, as the grid sees them: a rounded edge under about five cells in radius is
 * one. */
#pragma once

#include "vicinity.h"

/* Notes the cells of other ranks that sharp_edge_near will look at. */
void sharp_edge_want(Vicinity *around, Cell cell);

/* The edge near a wall cell, after the vicinity's exchange. */
SharpEdge sharp_edge_near(const Vicinity *around, Cell cell);

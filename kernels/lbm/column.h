/* Streaming along z, for the marching steps.
 *
 * A march visits the planes of a tile in turn. In each plane, a column of cells receives the
 * populations that its neighbours in that plane send towards it. Those with cz = -1 complete the
 * cell below, those with cz = 0 belong to the cell in the plane, and those with cz = +1 wait for
 * the cell above. So each plane is read once, and a column carries fifteen numbers between
 * planes. */
#pragma once

#include "kernels/lbm/moments.h"

/* The five populations that cross a plane one way, summed with weights 1, cx, cy, cx^2 and cy^2. */
enum { CROSS_ALL, CROSS_X, CROSS_Y, CROSS_XX, CROSS_YY, CROSS_SUMS };

typedef struct {
    real open[MOMENTS];      /* the sums of the last plane's cell, lacking what comes from above */
    real rising[CROSS_SUMS]; /* what the last plane sent up */
} Column;

/* Gives the CROSS_SUMS of five populations with the same cz. */
KERNEL_INLINE void cross_sums(real centre, real xp, real xm, real yp, real ym, real sum[CROSS_SUMS])
{
    sum[CROSS_X] = xp - xm;
    sum[CROSS_Y] = yp - ym;
    sum[CROSS_XX] = xp + xm;
    sum[CROSS_YY] = yp + ym;
    sum[CROSS_ALL] = centre + sum[CROSS_XX] + sum[CROSS_YY];
}

/* Gives the complete sums of the cell below the plane in which the populations f arrived. */
KERNEL_INLINE void column_close(const Column *column, const real f[POPULATIONS], real sums[MOMENTS])
{
    const real *open = column->open;
    real falling[CROSS_SUMS];
    cross_sums(f[ZM], f[XP_ZM], f[XM_ZM], f[YP_ZM], f[YM_ZM], falling);
    sums[M_RHO] = open[M_RHO] + falling[CROSS_ALL];
    sums[M_X] = open[M_X] + falling[CROSS_X];
    sums[M_Y] = open[M_Y] + falling[CROSS_Y];
    sums[M_Z] = open[M_Z] - falling[CROSS_ALL];
    sums[M_XX] = open[M_XX] + falling[CROSS_XX];
    sums[M_YY] = open[M_YY] + falling[CROSS_YY];
    sums[M_ZZ] = open[M_ZZ] + falling[CROSS_ALL];
    sums[M_XY] = open[M_XY];
    sums[M_XZ] = open[M_XZ] - falling[CROSS_X];
    sums[M_YZ] = open[M_YZ] - falling[CROSS_Y];
}

/* Moves the column up to the plane in which the populations f arrived. */
KERNEL_INLINE void column_advance(Column *column, const real f[POPULATIONS])
{
    real *open = column->open, *rising = column->rising;
    real level[CROSS_SUMS];
    cross_sums(f[REST], f[XP], f[XM], f[YP], f[YM], level);
    const real alike = f[XP_YP] + f[XM_YM], unlike = f[XP_YM] + f[XM_YP], corners = alike + unlike;
    const real along = f[XP_YP] - f[XM_YM], across = f[XP_YM] - f[XM_YP];
    open[M_RHO] = rising[CROSS_ALL] + level[CROSS_ALL] + corners;
    open[M_X] = rising[CROSS_X] + level[CROSS_X] + (along + across);
    open[M_Y] = rising[CROSS_Y] + level[CROSS_Y] + (along - across);
    open[M_Z] = rising[CROSS_ALL];
    open[M_XX] = rising[CROSS_XX] + level[CROSS_XX] + corners;
    open[M_YY] = rising[CROSS_YY] + level[CROSS_YY] + corners;
    open[M_ZZ] = rising[CROSS_ALL];
    open[M_XY] = alike - unlike;
    open[M_XZ] = rising[CROSS_X];
    open[M_YZ] = rising[CROSS_Y];
    cross_sums(f[ZP], f[XP_ZP], f[XM_ZP], f[YP_ZP], f[YM_ZP], rising);
}

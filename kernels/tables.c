/* Finds the table that the build compiled for a back end, scheme and precision. */
#include "kernels/lattice_tables.h"
#include "kernels/poisson/kernel_table.h"
#include "kernels/primitives/bandwidth.h"
#include "kernels/primitives/kernel_table.h"
#include "kernels/projection/kernel_table.h"
#include "kernels/refinement/kernel_table.h"
#include "kernels/transport/kernel_table.h"

#ifdef LBM3D_CUDA
#define ON_BACKEND(on_cpu, on_cuda) (on_gpu ? (on_cuda)() : (on_cpu)())
#else
#define ON_BACKEND(on_cpu, on_cuda) ((void)on_gpu, (on_cpu)())
#endif

#define DECLARE_TABLES(job, variant) *job##_cpu_##variant(void), *job##_cuda_##variant(void)
#define TABLE(job, variant) ON_BACKEND(job##_cpu_##variant, job##_cuda_##variant)

const LatticeKernels DECLARE_TABLES(moments, fp32), DECLARE_TABLES(moments, fp64),
    DECLARE_TABLES(moments, q16), DECLARE_TABLES(populations, fp32),
    DECLARE_TABLES(populations, fp64);
const ArrayKernels DECLARE_TABLES(arrays, fp32), DECLARE_TABLES(arrays, fp64),
    DECLARE_TABLES(arrays, q16);
const ProjectionKernels DECLARE_TABLES(projection, fp32), DECLARE_TABLES(projection, fp64);
const RefinementKernels DECLARE_TABLES(refinement, fp32), DECLARE_TABLES(refinement, fp64),
    DECLARE_TABLES(refinement, q16);
const TransportKernels DECLARE_TABLES(transport, fp32), DECLARE_TABLES(transport, fp64),
    DECLARE_TABLES(transport, q16);

const PoissonKernels DECLARE_TABLES(poisson, dense), DECLARE_TABLES(poisson, sparse);

const LatticeKernels *lattice_kernels(bool on_gpu, Scheme scheme, Precision precision)
{
    if (precision == PRECISION_Q16)
        return scheme == SCHEME_MOMENTS ? TABLE(moments, q16) : NULL;
    if (scheme == SCHEME_MOMENTS)
        return precision == PRECISION_FP32 ? TABLE(moments, fp32) : TABLE(moments, fp64);
    return precision == PRECISION_FP32 ? TABLE(populations, fp32) : TABLE(populations, fp64);
}

const ArrayKernels *array_kernels(bool on_gpu, Precision precision)
{
    if (precision == PRECISION_Q16)
        return TABLE(arrays, q16);
    return precision == PRECISION_FP32 ? TABLE(arrays, fp32) : TABLE(arrays, fp64);
}

const ProjectionKernels *projection_kernels(bool on_gpu, Precision precision)
{
    return precision == PRECISION_FP64 ? TABLE(projection, fp64) : TABLE(projection, fp32);
}

const RefinementKernels *refinement_kernels(bool on_gpu, Precision precision)
{
    if (precision == PRECISION_Q16)
        return TABLE(refinement, q16);
    return precision == PRECISION_FP32 ? TABLE(refinement, fp32) : TABLE(refinement, fp64);
}

const TransportKernels *transport_kernels(bool on_gpu, Precision precision)
{
    if (precision == PRECISION_Q16)
        return TABLE(transport, q16);
    return precision == PRECISION_FP32 ? TABLE(transport, fp32) : TABLE(transport, fp64);
}

const PoissonKernels *poisson_kernels(bool on_gpu, bool sparse)
{
    return sparse ? TABLE(poisson, sparse) : TABLE(poisson, dense);
}

const BandwidthKernels *bandwidth_kernels(bool on_gpu)
{
    return ON_BACKEND(bandwidth_kernels_cpu, bandwidth_kernels_cuda);
}

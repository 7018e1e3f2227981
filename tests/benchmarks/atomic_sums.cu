#include "atomic_sums.h"

constexpr int THREADS = 256;

template <class Real>
static __global__ void clear(AtomicSums sums)
{
    const int index = blockIdx.x * THREADS + threadIdx.x;
    if (index >= sums.cleared)
        return;
    Real *to = (Real *)sums.items.data + sums.cleared_places[index];
    for (int k = 0; k < sums.components; k++)
        to[k * sums.items.component_stride] = 0;
}

template <class Real>
static __global__ void add(AtomicSums sums)
{
    const int entry = blockIdx.x * THREADS + threadIdx.x;
    if (entry >= sums.entries)
        return;
    const Real *from = (Real *)sums.items.data + sums.source[entry];
    Real *to = (Real *)sums.items.data + sums.destination[entry];
    for (int k = 0; k < sums.components; k++)
        atomicAdd(&to[k * sums.items.component_stride], from[k * sums.items.component_stride]);
}

template <class Real>
static void run(const AtomicSums &sums)
{
    if (sums.cleared)
        clear<Real><<<pieces(sums.cleared, THREADS), THREADS>>>(sums);
    add<Real><<<pieces(sums.entries, THREADS), THREADS>>>(sums);
}

void atomic_sums_run(void *sums)
{
    const AtomicSums &given = *(const AtomicSums *)sums;
    (given.of_doubles ? run<double> : run<float>)(given);
}

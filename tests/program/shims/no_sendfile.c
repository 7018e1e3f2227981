/* Preloaded into lbm3d, this makes sendfile fail, as it has on GPFS, ZFS and Lustre. */
#include <errno.h>

long sendfile(void)
{
    errno = EINVAL;
    return -1;
}

#include "codelets/codelet.h"

#include <math.h>

uint32_t sfx_footprint(struct starpu_task *task)
{
    /* Costs within about 9% share an entry, so that tiles of nearly one size calibrate once. */
    return (uint32_t)lround(8 * log2(1 + task->flops));
}

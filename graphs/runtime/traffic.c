#include "graphs/runtime/traffic.h"

#include <starpu.h>

static struct sfx_traffic counted;
static bool counting;

static void add_copies(int bus, int64_t bytes)
{
    bool from_gpu = starpu_node_get_kind(starpu_bus_get_src(bus)) == STARPU_CUDA_RAM;
    bool to_gpu = starpu_node_get_kind(starpu_bus_get_dst(bus)) == STARPU_CUDA_RAM;
    if (from_gpu && to_gpu)
        counted.gpu_to_gpu += bytes;
    else if (from_gpu)
        counted.gpu_to_host += bytes;
    else if (to_gpu)
        counted.host_to_gpu += bytes;
}

/* StarPU counts every copy on its bus even with profiling off, and a reading clears the count. */
void sfx_traffic_enable(bool enabled)
{
    for (int bus = 0; bus < starpu_bus_get_count(); bus++) {
        struct starpu_profiling_bus_info since_last;
        starpu_bus_get_profiling_info(bus, &since_last);
        if (counting)
            add_copies(bus, since_last.transferred_bytes);
    }
    counting = enabled;
}

void sfx_traffic_add_message(int64_t bytes)
{
    if (!counting)
        return;
    counted.between_ranks += bytes;
    counted.messages++;
}

struct sfx_traffic sfx_traffic_counted(void)
{
    return counted;
}

#include <starpu.h>
#include <string.h>

#include "codelets/isa.h"
#include "graphs/runtime/ranks.h"
#include "graphs/solver.h"
#include "meshes/raster.h"
#include "src/cli/commands.h"
#include "src/run/print.h"

static void print_build(void)
{
    int starpu[3];
    starpu_get_version(&starpu[0], &starpu[1], &starpu[2]);
    char mpi[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    MPI_Get_library_version(mpi, &length);
    mpi[strcspn(mpi, ",\n")] = '\0';
    sfx_say("version    Starflux %s, StarPU %d.%d.%d, %s\n", SFX_VERSION, starpu[0], starpu[1],
            starpu[2], mpi);
#ifdef SFX_HAVE_CUDA
    sfx_say("CUDA       %d.%d\n", CUDART_VERSION / 1000, CUDART_VERSION % 1000 / 10);
#else
    sfx_say("CUDA       not in this build\n");
#endif
    const char *gdal = sfx_raster_gdal_version();
    sfx_say("GDAL       %s\n", gdal ? gdal : "not in this build");
    sfx_say("solvers   ");
    for (int i = 0; i < sfx_solver_type_count; i++)
        sfx_say(" %s", sfx_solver_types[i]->schema.solver);
    sfx_say("\n");
}

int sfx_info(const struct sfx_options *options)
{
    (void)options;
    SFX_TRY(sfx_agree(sfx_isa_choose()));
    struct sfx_machine machine;
    struct sfx_gpus gpus;
    sfx_machine_claim(&machine);
    sfx_gpus_find(&machine, &gpus);
    print_build();
    sfx_say("ranks      %d, of which %d on this host\n", sfx_rank_count(), machine.local_ranks);
    sfx_say("cores      %d per rank%s, of %d on this host; %s\n", machine.cores,
            machine.exclusive ? "" : " (shared)", machine.host_cores, sfx_isa_name());
    sfx_say("memory     %s per rank\n", sfx_bytes_text(machine.memory).text);
    if (gpus.count == 0)
        sfx_say("GPUs       none\n");
    else
        sfx_say("GPUs       %d per rank%s, of %d on this host; %s, %s per rank\n", gpus.count,
                gpus.sharers > 1 ? " (shared)" : "", gpus.visible, gpus.name,
                sfx_bytes_text(gpus.memory).text);
    return SFX_OK;
}

#include "codelets/vlasov/nodes.h"

#include "codelets/denormals.h"

/* The tails of a distribution underflow. */
static void run(sfx_vlasov_tile_function *function, void *buffers[], void *arguments)
{
    unsigned mode = sfx_flush_denormals();
    function(sfx_vlasov_find_nodes(buffers, arguments));
    sfx_restore_denormals(mode);
}

static void moments_cpu(void *buffers[], void *arguments)
{
    run(SFX_SIMD(sfx_vlasov_moments_tile), buffers, arguments);
}

SFX_CODELET(sfx_vlasov_moments_codelet, "vlasov_moments", moments_cpu, sfx_vlasov_moments_cuda);

static void accelerate_cpu(void *buffers[], void *arguments)
{
    run(SFX_SIMD(sfx_vlasov_accelerate_tile), buffers, arguments);
}

SFX_CODELET(sfx_vlasov_accelerate_codelet, "vlasov_accelerate", accelerate_cpu,
            sfx_vlasov_accelerate_cuda);

static void collide_cpu(void *buffers[], void *arguments)
{
    run(SFX_SIMD(sfx_vlasov_collide_tile), buffers, arguments);
}

SFX_CODELET(sfx_vlasov_collide_codelet, "vlasov_collide", collide_cpu, sfx_vlasov_collide_cuda);

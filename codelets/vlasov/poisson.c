#include "codelets/vlasov/poisson.h"

static void charge_cpu(void *buffers[], void *arguments)
{
    const struct sfx_vlasov_charge *c = sfx_vlasov_find_charge(buffers, arguments);
    for (int column = 0; column < c->columns; column++)
        sfx_vlasov_charge_column(c, column);
}

SFX_CODELET(sfx_vlasov_charge_codelet, "vlasov_charge", charge_cpu, sfx_vlasov_charge_cuda);

static void field_cpu(void *buffers[], void *arguments)
{
    const struct sfx_vlasov_field *f = sfx_vlasov_find_field(buffers, arguments);
    struct sfx_charge_sums sums = sfx_vlasov_scan_charges(f);
    for (int column = 0; column < f->subcells * f->points; column++)
        sfx_vlasov_field_column(f, sums, column);
}

SFX_CODELET(sfx_vlasov_field_codelet, "vlasov_field", field_cpu, sfx_vlasov_field_cuda);

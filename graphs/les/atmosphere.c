#include "graphs/les/les.h"

static int configure(struct sfx_les *les, void **own)
{
    (void)les;
    (void)own;
    return SFX_OK;
}

const struct sfx_les_addition sfx_les_atmosphere = {configure};

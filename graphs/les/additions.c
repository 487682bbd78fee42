#include "graphs/les/les.h"

static const struct sfx_les_addition *const additions[SFX_LES_ADDITIONS] = {
    &sfx_les_atmosphere, &sfx_les_scalars, &sfx_les_site};

#define FOR_EACH_WITH(function, i)                                                                 \
    for (int i = 0; (i) < SFX_LES_ADDITIONS; (i)++) /* NOLINT(bugprone-macro-parentheses) */       \
        if (les->additions[i] && additions[i]->function)

int sfx_les_additions_configure(struct sfx_les *les)
{
    for (int i = 0; i < SFX_LES_ADDITIONS; i++)
        SFX_TRY(additions[i]->configure(les, &les->additions[i]));
    return SFX_OK;
}

double sfx_les_additions_decompose(struct sfx_les *les)
{
    double bytes = 0;
    FOR_EACH_WITH (decompose, i)
        bytes += additions[i]->decompose(les, les->additions[i]);
    return bytes;
}

int sfx_les_additions_allocate(struct sfx_les *les)
{
    FOR_EACH_WITH (allocate, i)
        SFX_TRY(additions[i]->allocate(les, les->additions[i]));
    return SFX_OK;
}

int sfx_les_additions_initialise(struct sfx_les *les)
{
    FOR_EACH_WITH (initialise, i)
        SFX_TRY(additions[i]->initialise(les, les->additions[i]));
    return SFX_OK;
}

int sfx_les_additions_start(struct sfx_les *les, struct sfx_clock now, bool restarted)
{
    FOR_EACH_WITH (start, i)
        SFX_TRY(additions[i]->start(les, les->additions[i], now, restarted));
    return SFX_OK;
}

int sfx_les_additions_submit(struct sfx_les *les, struct sfx_clock now)
{
    FOR_EACH_WITH (submit, i)
        SFX_TRY(additions[i]->submit(les, les->additions[i], now));
    return SFX_OK;
}

void sfx_les_additions_destroy(struct sfx_les *les)
{
    FOR_EACH_WITH (destroy, i)
        additions[i]->destroy(les, les->additions[i]);
}

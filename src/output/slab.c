#include "src/output/slab.h"

#include "src/output/family.h"

static uint64_t transfer(struct sfx_nc *file, const struct sfx_nc_slab *slab, bool writing)
{
    struct sfx_nc_box box = sfx_nc_whole(file, slab->name);
    if (sfx_nc_check(file) != SFX_OK)
        return 0;
    if (box.has_records) {
        box.start[0] = slab->record;
        box.count[0] = 1;
    }
    return sfx_family_of(slab->array->tiling)->transfer(file, slab, box, writing);
}

void sfx_nc_write_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    transfer(file, slab, true);
}

uint64_t sfx_nc_read_slab(struct sfx_nc *file, const struct sfx_nc_slab *slab)
{
    return transfer(file, slab, false);
}

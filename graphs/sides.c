#include "graphs/sides.h"

const char *const sfx_side_names[6] = {"xmin", "xmax", "ymin", "ymax", "zmin", "zmax"};

int sfx_check_periodic_sides(const struct sfx_settings *settings, unsigned periodic)
{
    for (int side = 0; side < SFX_COUNT(sfx_side_names); side++) {
        const char *name = sfx_side_names[side];
        if (!(periodic >> side & 1) && periodic >> (side ^ 1) & 1)
            return sfx_refuse(settings, sfx_boundary_path(settings, name, "type").text,
                              "%s is not periodic, so %s cannot be; give it a type too", name,
                              sfx_side_names[side ^ 1]);
    }
    return SFX_OK;
}

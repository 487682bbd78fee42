#include "graphs/les/atmosphere_wind.h"

#include <math.h>
#include <stdlib.h>

#include "base/key_paths.h"
#include "base/memory.h"
#include "base/settings_store.h"

static int find_wind(const struct sfx_settings *settings, const char *section, bool *found)
{
    *found = sfx_has(settings, sfx_path_join(section, "speed").text);
    if (*found != sfx_has(settings, sfx_path_join(section, "direction").text))
        return sfx_refuse(settings, section, "needs both `speed` and `direction`");
    return SFX_OK;
}

int sfx_les_read_wind(const struct sfx_les *les, const char *section, double wind[2])
{
    bool found;
    SFX_TRY(find_wind(les->settings, section, &found));
    if (!found)
        return SFX_OK;
    double speed = sfx_number(les->settings, sfx_path_join(section, "speed").text);
    double direction = sfx_number(les->settings, sfx_path_join(section, "direction").text);
    double from_y = direction * M_PI / 180 + les->domain.terrain.map.angle;
    wind[0] = -speed * sin(from_y);
    wind[1] = -speed * cos(from_y);
    return SFX_OK;
}

int sfx_les_read_wind_formulas(const struct sfx_les *les, const char *section,
                               struct sfx_formula *wind[2])
{
    bool found;
    SFX_TRY(find_wind(les->settings, section, &found));
    const struct sfx_formula *speed =
        sfx_field(les->settings, sfx_path_join(section, "speed").text);
    const struct sfx_formula *direction =
        sfx_field(les->settings, sfx_path_join(section, "direction").text);
    int status = SFX_OK;
    for (int axis = 0; found && axis < 2 && status == SFX_OK; axis++) {
        char *text = sfx_format("-(%s) * %s((%s) * pi/180 + (%.17g))", sfx_formula_text(speed),
                                axis == 0 ? "sin" : "cos", sfx_formula_text(direction),
                                les->domain.terrain.map.angle);
        status = sfx_formula_parse(text, sfx_formula_label(speed), &les->settings->constants,
                                   SFX_USES_ALL, &wind[axis]);
        free(text);
    }
    return status;
}

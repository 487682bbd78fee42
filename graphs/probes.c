#include "graphs/probes.h"

#include <string.h>

#include "base/key_paths.h"

struct sfx_path sfx_probe_path(const char *name)
{
    return sfx_path_join(sfx_path_join("output.probes", name).text, "at");
}

int sfx_read_probe_names(const struct sfx_settings *settings, struct sfx_names *names)
{
    *names = sfx_entries_of(settings, "output.probes");
    if (names->count > SFX_MOST_PROBES)
        return sfx_refuse(settings, "output.probes", "there are more than %d", SFX_MOST_PROBES);
    for (int i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        if (strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_") < strlen(name) ||
            strlen(name) > SFX_MOST_PROBE_NAME)
            return sfx_refuse(settings, sfx_probe_path(name).text,
                              "a probe's name has at most %d letters, digits and '_'",
                              SFX_MOST_PROBE_NAME);
    }
    return SFX_OK;
}

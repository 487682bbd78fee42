/* The command line of one run. */
#include <stdlib.h>
#include <string.h>

#include "src/study/parts.h"
#include "src/study/process.h"

static void add_launcher_word(json_t *command, const char *pattern, const json_t *point)
{
    char *word = NULL;
    sfx_append(&word, "%s", "");
    while (*pattern) {
        bool ranks = strncmp(pattern, "{ranks}", strlen("{ranks}")) == 0;
        if (ranks || strncmp(pattern, "{workers}", strlen("{workers}")) == 0) {
            sfx_append(&word, "%d", SFX_MAX(sfx_json_count(point, ranks ? "ranks" : "workers"), 1));
            pattern = strchr(pattern, '}') + 1;
        } else {
            sfx_append(&word, "%c", *pattern++);
        }
    }
    sfx_add_word(command, "%s", word);
    free(word);
}

static void add_launcher(json_t *command, const json_t *launcher, const json_t *point)
{
    bool counted = json_array_size(launcher) == 0;
    SFX_EACH (word, launcher) {
        add_launcher_word(command, json_string_value(word), point);
        counted |= strstr(json_string_value(word), "{ranks}") != NULL;
    }
    if (!counted) {
        sfx_add_word(command, "-n");
        add_launcher_word(command, "{ranks}", point);
    }
}

static void add_count(json_t *command, const json_t *point, const char *name)
{
    if (sfx_json_count(point, name) == 0)
        return;
    sfx_add_word(command, "--%s", name);
    sfx_add_word(command, "%d", sfx_json_count(point, name));
}

json_t *sfx_study_command(const json_t *plan, const json_t *point, const char *verb,
                          const char *case_path)
{
    json_t *command = json_array();
    add_launcher(command, json_object_get(plan, "launcher"), point);
    sfx_add_word(command, "%s", sfx_program());
    sfx_add_word(command, "%s", verb);
    sfx_add_word(command, "%s%s", *case_path == '-' ? "./" : "", case_path);
    sfx_add_word(command, "--device");
    sfx_add_word(command, "%s", sfx_json_text(point, "device"));
    add_count(command, point, "workers");
    add_count(command, point, "tiles");
    return command;
}

void sfx_add_overrides(json_t *command, const json_t *overrides)
{
    SFX_EACH (override, overrides) {
        sfx_add_word(command, "--set");
        json_array_append(command, override);
    }
}

/* What a study ran on. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

#include "src/study/parts.h"
#include "src/study/process.h"

static void add_processor(json_t *machine)
{
    FILE *file = fopen("/proc/cpuinfo", "re");
    if (!file)
        return;
    char line[256];
    char name[256] = "";
    while (!*name && fgets(line, sizeof line, file))
        if (sscanf(line, "model name : %255[^\n]", name) == 1)
            json_object_set_new(machine, "processor", sfx_json_string(name));
    fclose(file);
}

static void add_system(json_t *machine)
{
    struct utsname system;
    if (uname(&system) != 0)
        return;
    json_object_set_new(machine, "host", sfx_json_string(system.nodename));
    json_object_set_new(machine, "system",
                        json_sprintf("%s %s %s", system.sysname, system.release, system.machine));
}

static void add_info(json_t *machine, char *info)
{
    struct sfx_names wanted = sfx_names_split("version|CUDA|cores|memory|GPUs");
    while (info) {
        char *value = strsep(&info, "\n");
        const char *name = strsep(&value, " ");
        if (value && sfx_names_find(&wanted, name) >= 0)
            json_object_set_new(machine, name, sfx_json_string(value + strspn(value, " ")));
    }
    sfx_names_free(&wanted);
}

int sfx_study_save_machine(const struct sfx_study *study)
{
    json_t *machine = json_object();
    add_system(machine);
    add_processor(machine);
    json_t *command = json_array();
    sfx_add_word(command, "%s", sfx_program());
    sfx_add_word(command, "info");
    struct sfx_process process;
    int status = sfx_process_run(command, NULL, INFINITY, &process);
    add_info(machine, process.output);
    json_object_set_new(machine, "compiler", json_string(__VERSION__));
    if (status == SFX_OK)
        status = sfx_json_save(study->runs, "machine.json", machine);
    free(process.output);
    json_decref(command);
    json_decref(machine);
    return status;
}

#include "graphs/runtime/limits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"

/* The number at a place in a file of the kernel's, or 0. */
static double read_number(const char *path, int place)
{
    char text[256] = "";
    FILE *file = fopen(path, "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    char *next = text;
    for (int i = 0; i < place; i++)
        strtod(next, &next);
    return strtod(next, NULL);
}

double sfx_core_quota(void)
{
    static const char path[] = "/sys/fs/cgroup/cpu.max";
    double quota = read_number(path, 0);
    return quota > 0 ? ceil(quota / read_number(path, 1)) : INFINITY;
}

/* Cuts `group` down as it climbs. Slurm limits the job, some levels above the task. */
static double lowest_limit(const char *root, const char *hierarchy, char *group, const char *name)
{
    double lowest = INFINITY;
    for (char *end = group + strcspn(group, "\n"); end; end = strrchr(group, '/')) {
        *end = '\0';
        char *path = sfx_format("%s%s%s/%s", root, hierarchy, group, name);
        double limit = read_number(path, 0);
        lowest = limit > 0 ? fmin(lowest, limit) : lowest;
        free(path);
    }
    return lowest;
}

double sfx_group_memory(const char *membership, const char *root)
{
    static const struct {
        const char *mark, *hierarchy, *name;
    } versions[] = {{":memory:", "/memory", "memory.limit_in_bytes"}, {"::", "", "memory.max"}};
    double lowest = INFINITY;
    FILE *file = fopen(membership, "re");
    if (!file)
        return lowest;
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, file) > 0;) {
        char *rest = line + strcspn(line, ":");
        for (int i = 0; i < SFX_COUNT(versions); i++) {
            size_t length = strlen(versions[i].mark);
            if (strncmp(rest, versions[i].mark, length) == 0)
                lowest = fmin(lowest, lowest_limit(root, versions[i].hierarchy, rest + length,
                                                   versions[i].name));
        }
    }
    free(line);
    fclose(file);
    return lowest;
}

static double bytes_left(int resource, int place_in_statm)
{
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY)
        return INFINITY;
    double used = read_number("/proc/self/statm", place_in_statm) * (double)sysconf(_SC_PAGESIZE);
    return fmax((double)limit.rlim_cur - used, 0);
}

double sfx_process_memory(void)
{
    const int all_pages = 0;
    const int data_pages = 5;
    return fmin(bytes_left(RLIMIT_AS, all_pages), bytes_left(RLIMIT_DATA, data_pages));
}

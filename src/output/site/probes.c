/* probes.nc with the probes' series and means, and probes.csv with the means alone. */
#include <stdlib.h>
#include <string.h>

#include "base/files.h"
#include "base/memory.h"
#include "src/output/site/parts.h"

static const struct sfx_quantity places[] = {
    {"east", "m", "east on the map"},
    {"north", "m", "north on the map"},
    {"height", "m", "height above the ground"},
    {"terrain", "m", "true height of the ground"},
    {"distance", "m", "distance from the first probe of the line"},
};

/* A column of the table: the places, then the statistics. */
static const struct sfx_quantity *column_quantity(int column)
{
    return column < SFX_COUNT(places) ? &places[column]
                                      : &sfx_statistics[column - SFX_COUNT(places)];
}

static int column_count(const struct sfx_site *site)
{
    return SFX_COUNT(places) + site->statistic_count;
}

static double table_value(const struct sfx_site_job *job, int column, int index)
{
    const struct sfx_probe *probe = &job->site->probes[index];
    const double values[] = {probe->east, probe->north, probe->height, probe->ground,
                             probe->distance};
    if (column < SFX_COUNT(places))
        return values[column];
    return job->means.probes[(column - SFX_COUNT(places)) * job->site->probe_count + index];
}

static size_t longest_name(const struct sfx_site *site)
{
    size_t longest = 1;
    for (int i = 0; i < site->probe_count; i++)
        longest = SFX_MAX(longest, strlen(site->probes[i].name));
    return longest;
}

/* Returns the variable of the names. */
static int define_probes(const struct sfx_site_job *job, struct sfx_nc *file)
{
    static const struct sfx_quantity name = {"name", NULL, "name of the mast or line"};
    const struct sfx_site *site = job->site;
    int dimensions[3];
    dimensions[0] =
        sfx_nc_time_axis(file, job->solver->description, job->solver->time, job->records->count);
    dimensions[1] = sfx_nc_dimension(file, "probe", site->probe_count);
    dimensions[2] = sfx_nc_dimension(file, "letter", (MPI_Offset)longest_name(site));
    int names = sfx_nc_variable(file, &name, NC_CHAR, 2, dimensions + 1);
    sfx_nc_text(file, names, "_Encoding", "utf-8");
    for (int i = 0; i < column_count(site); i++)
        sfx_site_variable(job, file, column_quantity(i), 1, dimensions + 1);
    for (int i = 0; i < site->signal_count; i++) {
        int variable = sfx_site_variable(job, file, &site->signals[i], 2, dimensions);
        sfx_nc_text(file, variable, "coordinates", "name east north height distance");
    }
    SFX_NC(file, ncmpi_enddef(file->id));
    return names;
}

static void put_names(const struct sfx_site *site, int variable, struct sfx_nc *file)
{
    size_t length = longest_name(site);
    char *names = sfx_alloc(site->probe_count, length);
    for (int i = 0; i < site->probe_count; i++)
        strncpy(names + i * length, site->probes[i].name, length);
    SFX_NC(file, ncmpi_put_var_text_all(file->id, variable, names));
    free(names);
}

static void put_series(const struct sfx_site_job *job, struct sfx_nc *file)
{
    const struct sfx_site *site = job->site;
    int records = job->records->count;
    double *values = sfx_alloc(records, site->probe_count * sizeof *values);
    double *row = sfx_alloc(site->signal_count, sizeof *row);
    for (int item = SFX_RECORD_STEP; item < SFX_RECORD_TOTALS; item++) {
        for (int record = 0; record < records; record++)
            values[record] = sfx_record(job->records, record)[item];
        sfx_nc_put(file, item == SFX_RECORD_STEP ? "step" : "time", 0, records, values);
    }
    for (int signal = 0; signal < site->signal_count; signal++) {
        double *value = values;
        for (int record = 0; record < records; record++) {
            const double *totals = sfx_record(job->records, record) + SFX_RECORD_TOTALS;
            for (int probe = 0; probe < site->probe_count; probe++, totals += site->signal_count) {
                site->signal_row(job->solver, totals, row);
                *value++ = row[signal];
            }
        }
        sfx_nc_put(file, site->signals[signal].name, 0, records, values);
    }
    free(row);
    free(values);
}

static void fill_netcdf(const struct sfx_site_job *job, const void *context, struct sfx_nc *file)
{
    (void)context;
    int count = job->site->probe_count;
    put_names(job->site, define_probes(job, file), file);
    double *values = sfx_alloc(count, sizeof *values);
    for (int column = 0; column < column_count(job->site); column++) {
        for (int i = 0; i < count; i++)
            values[i] = table_value(job, column, i);
        sfx_nc_put(file, column_quantity(column)->name, 0, count, values);
    }
    free(values);
    put_series(job, file);
}

static void append_name(char **text, const char *name)
{
    bool is_plain = !strpbrk(name, ",\"\n");
    sfx_append(text, "%s", is_plain ? "" : "\"");
    for (; *name; name++)
        sfx_append(text, "%c%s", *name, *name == '"' ? "\"" : "");
    sfx_append(text, "%s", is_plain ? "" : "\"");
}

static int write_table(const struct sfx_site_job *job)
{
    char *text = sfx_format("name");
    for (int column = 0; column < column_count(job->site); column++)
        sfx_append(&text, ",%s", column_quantity(column)->name);
    for (int i = 0; i < job->site->probe_count; i++) {
        char *line = NULL;
        append_name(&line, job->site->probes[i].name);
        for (int column = 0; column < column_count(job->site); column++) {
            double value = table_value(job, column, i);
            sfx_append(&line, ",%.9g", isnan(value) ? NAN : value); /* never "-nan" */
        }
        sfx_append(&text, "\n%s", line);
        free(line);
    }
    sfx_append(&text, "\n");
    char *path = sfx_format("%s/probes.csv", job->folder);
    int status = sfx_write_text(path, text);
    free(path);
    free(text);
    return status;
}

int sfx_probes_write(const struct sfx_site_job *job)
{
    SFX_TRY(sfx_site_netcdf(job, "probes.nc", false, fill_netcdf, NULL));
    return write_table(job);
}

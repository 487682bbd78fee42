#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/site/parts.h"

const struct sfx_quantity sfx_statistics[SFX_STATISTICS] = {
    {"mean_speed", "m s-1", "time average of the horizontal speed"},
    {"speed_up", "1", "mean speed over that of the reference at the same height, less 1"},
    {"turbulence_intensity", "1", "resolved standard deviation of the speed over its mean"},
    {"mean_u_east", "m s-1", "time average of the velocity towards map east"},
    {"mean_v_north", "m s-1", "time average of the velocity towards map north"},
    {"mean_w", "m s-1", "time average of the vertical velocity"},
    {"mean_theta", "K", "time average of the potential temperature"},
};

int sfx_site_variable(const struct sfx_site_job *job, struct sfx_nc *file,
                      const struct sfx_quantity *quantity, int rank, const int *dimensions)
{
    int variable = sfx_nc_variable(file, quantity, NC_DOUBLE, rank, dimensions);
    SFX_NC(file,
           ncmpi_put_att_double(file->id, variable, "_FillValue", NC_DOUBLE, 1, &(double){NAN}));
    if (job->solver->grid.terrain->map.crs_wkt)
        sfx_nc_text(file, variable, "grid_mapping", "crs");
    return variable;
}

static void describe(const struct sfx_site_job *job, struct sfx_nc *file)
{
    const char *wkt = job->solver->grid.terrain->map.crs_wkt;
    if (wkt) {
        int variable = sfx_nc_variable(file, &(struct sfx_quantity){"crs"}, NC_INT, 0, NULL);
        SFX_NC(file, ncmpi_def_var_fill(file->id, variable, 0, NULL));
        sfx_nc_text(file, variable, "crs_wkt", wkt);
        sfx_nc_text(file, variable, "spatial_ref", wkt);
    }
    if (job->site->statistic_count == 0)
        return;
    SFX_NC(file, ncmpi_put_att_double(file->id, NC_GLOBAL, "averaged_from", NC_DOUBLE, 1,
                                      &job->means.from));
    SFX_NC(file,
           ncmpi_put_att_double(file->id, NC_GLOBAL, "averaged_to", NC_DOUBLE, 1, &job->means.to));
}

int sfx_site_netcdf(const struct sfx_site_job *job, const char *name, bool for_gis,
                    void (*fill)(const struct sfx_site_job *job, const void *context,
                                 struct sfx_nc *file),
                    const void *context)
{
    char *path = sfx_format("%s/%s", job->folder, name);
    char *draft = sfx_draft_path(path);
    struct sfx_nc file;
    int status = (for_gis ? sfx_nc_create_for_gis : sfx_nc_create)(&file, MPI_COMM_SELF, draft);
    if (status == SFX_OK) {
        describe(job, &file);
        fill(job, context, &file);
    }
    status = sfx_draft_finish(path, sfx_nc_close(&file, status));
    free(draft);
    free(path);
    return status;
}

static int write_files(const struct sfx_site_job *job)
{
    if (job->site->height_count > 0)
        SFX_TRY(sfx_maps_write(job));
    return job->site->probe_count > 0 && job->records->count > 0 ? sfx_probes_write(job) : SFX_OK;
}

int sfx_site_write(struct sfx_solver *solver, const struct sfx_history *records, const char *folder,
                   bool pictures)
{
    struct sfx_site_job job = {solver, solver->site, {0}, records, folder, pictures};
    solver->site->find_means(solver, &job.means);
    int status = sfx_rank() == 0 ? write_files(&job) : SFX_OK;
    free(job.means.maps);
    free(job.means.reference_speeds);
    free(job.means.probes);
    return sfx_agree(status);
}

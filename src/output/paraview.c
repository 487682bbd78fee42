/* fields.pvd, and the piece of each record that it lists. */
#include <stdio.h>
#include <stdlib.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/family.h"
#include "src/output/output.h"

static const char *suffix_of(const struct sfx_solver *solver)
{
    return sfx_family_of(&solver->tiling)->piece_suffix(solver);
}

static int write_piece(const struct sfx_target *target, const char *path,
                       const struct sfx_frame *frame)
{
    struct sfx_piece piece;
    SFX_TRY(sfx_piece_open(&piece, target->communicator, path));
    sfx_family_of(&target->solver->tiling)->fill_piece(&piece, target, frame);
    return sfx_piece_close(&piece);
}

static int write_collection(const struct sfx_target *target, const struct sfx_records *records)
{
    char *text = NULL;
    size_t length;
    FILE *xml = open_memstream(&text, &length);
    fputs("<?xml version=\"1.0\"?>\n<VTKFile type=\"Collection\" version=\"1.0\">\n<Collection>\n",
          xml);
    for (int i = 0; i < records->count; i++)
        fprintf(xml, "<DataSet timestep=\"%.15g\" file=\"" SFX_PIECE_NAME "\"/>\n",
                records->clocks[i].time, i, suffix_of(target->solver));
    fputs("</Collection>\n</VTKFile>\n", xml);
    fclose(xml);
    char *path = sfx_format("%s/fields.pvd", target->folder);
    int status = sfx_write_text(path, text);
    free(path);
    free(text);
    return status;
}

static char *piece_path(const struct sfx_target *target, int record)
{
    return sfx_format("%s/" SFX_PIECE_NAME, target->folder, record, suffix_of(target->solver));
}

static bool remove_piece(const struct sfx_target *target, int record)
{
    char *path = piece_path(target, record);
    bool removed = remove(path) == 0;
    free(path);
    return removed;
}

int sfx_paraview_trim(const struct sfx_target *target, const struct sfx_records *records)
{
    int end = records->count;
    while (sfx_rank() == 0 && remove_piece(target, end))
        end++;
    int status = end > records->count ? write_collection(target, records) : SFX_OK;
    return sfx_agree_on(target->communicator, status);
}

int sfx_paraview_append(const struct sfx_target *target, const struct sfx_records *records,
                        const struct sfx_frame *frame)
{
    MPI_Comm all = target->communicator;
    char *folder = sfx_format("%s/fields", target->folder);
    char *path = piece_path(target, records->count - 1);
    int status = sfx_agree_on(all, sfx_rank() == 0 ? sfx_make_folders(folder) : SFX_OK);
    if (status == SFX_OK)
        status = sfx_agree_on(all, write_piece(target, path, frame));
    if (status == SFX_OK)
        status = sfx_agree_on(all, sfx_rank() == 0 ? write_collection(target, records) : SFX_OK);
    free(path);
    free(folder);
    return status;
}

/* fields.pvd, and the piece of each record that it lists. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/ranks.h"
#include "src/output/family.h"
#include "src/output/output.h"

static const char *suffix_of(const struct sfx_solver *solver)
{
    return sfx_family_of(&solver->tiling)->piece_suffix(solver);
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

static char *piece_path(const char *folder, int record, const char *suffix)
{
    return sfx_format("%s/" SFX_PIECE_NAME, folder, record, suffix);
}

static bool has_piece(const char *folder, int record, const char *suffix)
{
    char *path = piece_path(folder, record, suffix);
    bool exists = sfx_exists(path);
    free(path);
    return exists;
}

/* The last goes first, so that a kill leaves no gap behind which the others would hide. */
static void remove_pieces(const char *folder, int first, const char *suffix)
{
    int end = first;
    while (has_piece(folder, end, suffix))
        end++;
    while (end-- > first) {
        char *path = piece_path(folder, end, suffix);
        unlink(path);
        free(path);
    }
}

void sfx_output_clear_pieces(const char *folder)
{
    static const char *const suffixes[] = {"vtr", "vts", "vtu"};
    for (int i = 0; i < SFX_COUNT(suffixes); i++)
        remove_pieces(folder, 0, suffixes[i]);
    char *path = sfx_format("%s/fields", folder);
    rmdir(path);
    free(path);
}

static int trim(const struct sfx_target *target, const struct sfx_records *records)
{
    const char *suffix = suffix_of(target->solver);
    if (!has_piece(target->folder, records->count, suffix))
        return SFX_OK;
    SFX_TRY(write_collection(target, records));
    remove_pieces(target->folder, records->count, suffix);
    return SFX_OK;
}

int sfx_paraview_trim(const struct sfx_target *target, const struct sfx_records *records)
{
    return sfx_agree_on(target->communicator, sfx_rank() == 0 ? trim(target, records) : SFX_OK);
}

int sfx_paraview_open(const struct sfx_target *target, int record, struct sfx_piece *piece)
{
    MPI_Comm all = target->communicator;
    char *folder = sfx_format("%s/fields", target->folder);
    char *path = piece_path(target->folder, record, suffix_of(target->solver));
    int status = sfx_agree_on(all, sfx_rank() == 0 ? sfx_make_folders(folder) : SFX_OK);
    if (status == SFX_OK)
        status = sfx_piece_open(piece, all, path);
    free(path);
    free(folder);
    return status;
}

int sfx_paraview_close(const struct sfx_target *target, const struct sfx_records *records,
                       struct sfx_piece *piece, int status)
{
    MPI_Comm all = target->communicator;
    SFX_TRY(sfx_agree_on(all, sfx_piece_close(piece, status)));
    return sfx_agree_on(all, sfx_rank() == 0 ? write_collection(target, records) : SFX_OK);
}

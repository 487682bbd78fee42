#include "meshes/gmsh.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/gmsh_file.h"

int sfx_gmsh_parse(struct sfx_macromesh *mesh, const char *bytes, size_t size)
{
    *mesh = (struct sfx_macromesh){0};
    struct sfx_gmsh_file file = {0};
    int status = sfx_gmsh_file_parse(&file, bytes, size);
    if (status == SFX_OK)
        status = sfx_gmsh_file_assemble(&file, mesh);
    mesh->from_file = status == SFX_OK;
    sfx_gmsh_file_release(&file);
    return status;
}

static char *read_all(FILE *stream, size_t *size)
{
    char *bytes = NULL;
    size_t room = 1 << 15;
    *size = 0;
    do {
        room *= 2;
        bytes = sfx_resize(bytes, room + 1, 1);
        *size += fread(bytes + *size, 1, room - *size, stream);
    } while (*size == room);
    bytes[*size] = 0;
    return bytes;
}

int sfx_gmsh_read(struct sfx_macromesh *mesh, const char *path)
{
    *mesh = (struct sfx_macromesh){0};
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return sfx_fail(SFX_BAD_INPUT, "cannot read %s: %s", path, strerror(errno));
    size_t size = 0;
    char *bytes = read_all(stream, &size);
    int status = ferror(stream) ? sfx_fail(SFX_BAD_INPUT, "%s", strerror(errno))
                                : sfx_gmsh_parse(mesh, bytes, size);
    fclose(stream);
    free(bytes);
    return status == SFX_OK ? SFX_OK : sfx_fail(status, "%s: %s", path, sfx_error_message());
}

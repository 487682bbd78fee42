/* From a node's tag to its index. Gmsh numbers nodes densely, and an array keeps the locality that
 * hashing loses; the table takes the tags beyond it. */
#include <math.h>
#include <stdlib.h>

#include "base/error.h"
#include "base/memory.h"
#include "meshes/gmsh_file.h"

static struct sfx_tuple key_of(long tag)
{
    return (struct sfx_tuple){
        {(int)(tag & 0x7fffffff), (int)(tag >> 31 & 0x7fffffff), (int)(tag >> 62)}};
}

int sfx_gmsh_index_find(const struct sfx_gmsh_index *index, long tag)
{
    if (tag < index->dense_count)
        return index->successors[tag] - 1;
    return sfx_tuple_table_find(&index->sparse, key_of(tag));
}

int sfx_gmsh_index_make(struct sfx_gmsh_index *index, const struct sfx_gmsh_file *file)
{
    index->dense_count = 2L * file->node_count;
    index->successors = sfx_alloc(index->dense_count, sizeof *index->successors);
    size_t sparse_count = 0;
    for (int n = 0; n < file->node_count; n++)
        sparse_count += file->nodes[n].tag >= index->dense_count;
    index->sparse = sfx_tuple_table_make(sparse_count);
    for (int n = 0; n < file->node_count; n++) {
        const struct sfx_gmsh_node *node = &file->nodes[n];
        if (sfx_gmsh_index_find(index, node->tag) >= 0)
            return sfx_fail(SFX_BAD_INPUT, "node %ld is listed twice", node->tag);
        if (!isfinite(node->point[0] + node->point[1] + node->point[2]))
            return sfx_fail(SFX_BAD_INPUT, "node %ld is not at a finite place", node->tag);
        if (node->tag < index->dense_count)
            index->successors[node->tag] = n + 1;
        else
            sfx_tuple_table_add(&index->sparse, key_of(node->tag), n);
    }
    return SFX_OK;
}

void sfx_gmsh_index_release(struct sfx_gmsh_index *index)
{
    free(index->successors);
    sfx_tuple_table_release(&index->sparse);
}

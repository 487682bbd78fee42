/* Reads Gmsh's MSH 2.2 and 4.1, ASCII or binary, with Quad4, 8, 9 or Hex8, 20, 27 elements. */
#ifndef SFX_MESHES_GMSH_H
#define SFX_MESHES_GMSH_H

#include "meshes/macromesh.h"

/* A failure is SFX_BAD_INPUT, and leaves the mesh empty. */
int sfx_gmsh_read(struct sfx_macromesh *mesh, const char *path);

/* The same from memory. bytes[size] must be 0. */
int sfx_gmsh_parse(struct sfx_macromesh *mesh, const char *bytes, size_t size);

#endif

#include "graphs/surface_reader.h"

const struct sfx_surface_reader *sfx_surface_reader;

#include "src/output/family.h"

#include "src/output/grid/grid.h"
#include "src/output/nodes/nodes.h"

static const struct sfx_family grid = {
    .define_coordinates = sfx_grid_define_coordinates,
    .write_coordinates = sfx_grid_write_coordinates,
    .name_dimensions = sfx_grid_name_dimensions,
    .transfer = sfx_grid_transfer,
    .piece_suffix = sfx_grid_piece_suffix,
    .fill_piece = sfx_grid_fill_piece,
    .open_slice = sfx_grid_open_slice,
    .gather_slice = sfx_grid_gather_slice,
    .close_slice = sfx_grid_close_slice,
    .walk = sfx_grid_walk,
};

static const struct sfx_family nodes = {
    .define_coordinates = sfx_nodes_define_coordinates,
    .write_coordinates = sfx_nodes_write_coordinates,
    .name_dimensions = sfx_nodes_name_dimensions,
    .coordinates = "x y z",
    .transfer = sfx_nodes_transfer,
    .piece_suffix = sfx_nodes_piece_suffix,
    .fill_piece = sfx_nodes_fill_piece,
    .open_slice = sfx_nodes_open_slice,
    .gather_slice = sfx_nodes_gather_slice,
    .close_slice = sfx_nodes_close_slice,
    .walk = sfx_nodes_walk,
};

const struct sfx_family *sfx_family_of(const struct sfx_tiling *tiling)
{
    return tiling->groups ? &nodes : &grid;
}

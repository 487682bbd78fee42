/* Rows for the table in graphs/les/keys.c, each followed by a comma. */
#ifndef SFX_GRAPHS_LES_ATMOSPHERE_KEYS_H
#define SFX_GRAPHS_LES_ATMOSPHERE_KEYS_H

#define SFX_LES_ATMOSPHERE_KEYS

#endif

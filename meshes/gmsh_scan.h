/* The numbers and lines of a Gmsh file. The first failure sets the message and sticks: later reads
 * yield zeros, so a loop needs only to watch `failed`. */
#ifndef SFX_MESHES_GMSH_SCAN_H
#define SFX_MESHES_GMSH_SCAN_H

#include <stdbool.h>

#include "base/portable.h"

enum {
    SFX_SCAN_WORD_SIZE = 64
};

struct sfx_scan {
    const char *start, *at, *end; /* *end is 0 */
    bool binary_file, swapped;
    bool binary;    /* of the numbers now being read */
    int size_bytes; /* of a binary size */
    bool failed;
};

/* Prefixes the line, or in a binary file the byte. */
void sfx_scan_fail(struct sfx_scan *scan, const char *format, ...) SFX_PRINTF(2, 3);

int sfx_scan_int(struct sfx_scan *scan);
long sfx_scan_size(struct sfx_scan *scan);
double sfx_scan_real(struct sfx_scan *scan);

/* Returns `count` if the rest of the file can hold that many items of so many numbers. */
int sfx_scan_bound(struct sfx_scan *scan, long count, int numbers);
/* A size, bounded in that way. */
int sfx_scan_count(struct sfx_scan *scan, int numbers);

/* Skips white space, and tells whether anything is left. */
bool sfx_scan_more(struct sfx_scan *scan);
/* The next word, cut to fit. */
void sfx_scan_word(struct sfx_scan *scan, char word[SFX_SCAN_WORD_SIZE]);
/* Moves past the next line feed. */
void sfx_scan_end_line(struct sfx_scan *scan);
/* A new string: the rest of the line, without its quotes. */
char *sfx_scan_name(struct sfx_scan *scan);

#endif

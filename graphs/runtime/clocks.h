/* One clock for ranks on different hosts: rank 0's. */
#ifndef SFX_GRAPHS_RUNTIME_CLOCKS_H
#define SFX_GRAPHS_RUNTIME_CLOCKS_H

/* At the time `local` of this rank's wall clock, rank 0's was `offset` seconds ahead. */
struct sfx_clock_reading {
    double local, offset;
};

/* Collective. Good to half a message's round trip, and exact where the clocks are one. */
struct sfx_clock_reading sfx_clocks_compare(void);

/* Rank 0's time at a local time, given a steady drift between two readings. */
double sfx_clocks_convert(struct sfx_clock_reading first, struct sfx_clock_reading last,
                          double local);

#endif

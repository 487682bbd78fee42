/* Round numbers along an axis, and their labels. */
#ifndef SFX_PICTURE_TICKS_H
#define SFX_PICTURE_TICKS_H

enum {
    SFX_MAX_TICKS = 24
};

struct sfx_tick {
    double share; /* of the way from the low end to the high end */
    char label[32];
};

struct sfx_ticks {
    int count;
    struct sfx_tick items[SFX_MAX_TICKS];
};

/* Multiples of 1, 2 or 5 times a power of ten that cut the range into about `intervals` parts. */
struct sfx_ticks sfx_ticks_choose(double low, double high, double intervals);

#endif

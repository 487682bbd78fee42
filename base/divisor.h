#ifndef SFX_BASE_DIVISOR_H
#define SFX_BASE_DIVISOR_H

/* The greatest, of numbers that are not negative. With 0 it is the other one. */
static inline int sfx_common_divisor(int a, int b)
{
    while (b > 0) {
        int rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

#endif

/* Functions without a branch or a call, so that a loop of them vectorises. They are right to a few
 * units in the last place. */
#ifndef SFX_CODELETS_ELEMENTARY_H
#define SFX_CODELETS_ELEMENTARY_H

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/portable.h"

SFX_INLINE uint64_t sfx_bits_of(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

SFX_INLINE double sfx_double_of(uint64_t bits)
{
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Of a positive, normal number. With x = 2^e m and m within a factor sqrt 2 of 1, it is
 * e log 2 + 2 atanh((m - 1) / (m + 1)). */
SFX_INLINE double sfx_log(double x)
{
    const uint64_t biased = (sfx_bits_of(x) + sfx_bits_of(1) - sfx_bits_of(M_SQRT1_2)) >> 52;
    const double whole = 4503599627370496.0; /* 2^52, whose last bit counts 1 */
    const double e = sfx_double_of(sfx_bits_of(whole) | biased) - (whole + 1023);
    const double m = sfx_double_of(sfx_bits_of(x) + sfx_bits_of(1) - (biased << 52));
    const double s = (m - 1) / (m + 1);
    double series = 0;
    SFX_UNROLL
    for (int power = 19; power > 0; power -= 2)
        series = series * (s * s) + 2.0 / power;
    return e * M_LN2 + s * series;
}

/* x^(2/3), of 0 or a positive, normal number, by Newton's iteration for x^(-1/3). A third of the
 * bits gives that within 4%. */
SFX_INLINE double sfx_two_thirds_power(double x)
{
    const uint64_t third = (sfx_bits_of(x) >> 32) * 0x55555555;
    double y = sfx_double_of(0x553ef0ff00000000 - third);
    SFX_UNROLL
    for (int iteration = 0; iteration < 4; iteration++)
        y += y * (1.0 / 3) * (1 - (x * y) * (y * y));
    return x * y;
}

#endif

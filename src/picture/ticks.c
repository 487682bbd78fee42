#include "src/picture/ticks.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

/* Keeps a tick that rounding has pushed just past an end, in steps. */
static const double slack = 1e-6;

static int decade(double value)
{
    return (int)floor(log10(value) + 1e-12);
}

static double round_step(double wanted)
{
    double power = pow(10, decade(wanted));
    double digit = wanted / power;
    if (digit < 1.5)
        return power;
    if (digit < 3.2)
        return 2 * power;
    return digit < 7.1 ? 5 * power : 10 * power;
}

/* Such as 2.5e-6, with just the digits that tell neighbours apart. */
static void write_scientific(struct sfx_tick *tick, double value, double step)
{
    int digits = decade(fabs(value)) - decade(step);
    snprintf(tick->label, sizeof tick->label, "%.*e", SFX_MIN(SFX_MAX(digits, 0), 16), value);
    char *exponent = strchr(tick->label, 'e');
    if (exponent)
        snprintf(exponent, sizeof tick->label - (size_t)(exponent - tick->label), "e%d",
                 (int)strtol(exponent + 1, NULL, 10));
}

static void write_label(struct sfx_tick *tick, double value, double step, double largest)
{
    int decimals = -decade(step);
    if (value == 0)
        snprintf(tick->label, sizeof tick->label, "0");
    else if (largest < 1e-3 || largest >= 1e6)
        write_scientific(tick, value, step);
    else
        snprintf(tick->label, sizeof tick->label, "%.*f", SFX_MIN(SFX_MAX(decimals, 0), 16), value);
}

struct sfx_ticks sfx_ticks_choose(double low, double high, double intervals)
{
    struct sfx_ticks ticks = {0};
    double step = round_step((high - low) / intervals);
    double first = ceil(low / step - slack);
    double largest = fmax(fabs(low), fabs(high));
    for (; ticks.count < SFX_MAX_TICKS; ticks.count++) {
        double value = (first + ticks.count) * step;
        if (!(value <= high + slack * step))
            break;
        struct sfx_tick *tick = &ticks.items[ticks.count];
        tick->share = (value - low) / (high - low);
        write_label(tick, value, step, largest);
    }
    return ticks;
}

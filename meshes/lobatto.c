#include "meshes/lobatto.h"

#include <math.h>
#include <pthread.h>

static struct sfx_lobatto rules[SFX_MOST_LINE_NODES] = {{1, {0}, {1}}};

/* Legendre's polynomials of that degree and of the one below. */
static double legendre(int degree, double x, double *below)
{
    double value = x;
    *below = 1;
    for (int n = 2; n <= degree; n++) {
        double next = ((2 * n - 1) * x * value - (n - 1) * *below) / n;
        *below = value;
        value = next;
    }
    return value;
}

/* The nodes are the roots of x P_p - P_(p-1), whose slope is (p + 1) P_p. */
static void make_rule(int degree, struct sfx_lobatto *rule)
{
    const int newton_steps = 8;
    double peak[SFX_MOST_LINE_NODES] = {0};
    rule->count = degree + 1;
    for (int i = 0; i <= degree; i++) {
        double x = -cos(M_PI * i / degree), below;
        for (int step = 0; step < newton_steps; step++) {
            peak[i] = legendre(degree, x, &below);
            x -= (x * peak[i] - below) / ((degree + 1) * peak[i]);
        }
        rule->x[i] = (1 + x) / 2;
        rule->weight[i] = 1 / (degree * (degree + 1) * peak[i] * peak[i]);
    }
    for (int i = 0; i <= degree; i++)
        for (int j = 0; j <= degree; j++) {
            if (j == i)
                continue;
            rule->slope[i][j] = peak[i] / (peak[j] * (rule->x[i] - rule->x[j]));
            rule->slope[i][i] -= rule->slope[i][j];
        }
}

static void make_rules(void)
{
    for (int degree = 1; degree < SFX_MOST_LINE_NODES; degree++)
        make_rule(degree, &rules[degree]);
}

const struct sfx_lobatto *sfx_lobatto(int degree)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_rules);
    return &rules[degree];
}

const struct sfx_lobatto *sfx_lobatto_exact(void)
{
    return sfx_lobatto(SFX_MOST_DEGREE + 1);
}

void sfx_lobatto_basis(const struct sfx_lobatto *rule, double x, double *values)
{
    for (int i = 0; i < rule->count; i++) {
        values[i] = 1;
        for (int j = 0; j < rule->count; j++)
            if (j != i)
                values[i] *= (x - rule->x[j]) / (rule->x[i] - rule->x[j]);
    }
}

#include "base/text.h"

#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/error.h"
#include "base/memory.h"

enum {
    LONGEST_COMPARED = 64,
    SHORTEST_ABBREVIATION = 3,
};

char sfx_fold_letter(char letter)
{
    if (letter == '-')
        return '_';
    if (letter >= 'A' && letter <= 'Z')
        return (char)(letter - 'A' + 'a');
    return letter;
}

bool sfx_same_name(const char *a, const char *b)
{
    for (; *a && *b; a++, b++)
        if (sfx_fold_letter(*a) != sfx_fold_letter(*b))
            return false;
    return *a == *b;
}

static bool same_letter(char a, char b)
{
    return sfx_fold_letter(a) == sfx_fold_letter(b);
}

/* Insertions, deletions, replacements and swaps of neighbours each count as one edit. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int edits[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1] = {{0}};
    for (int i = 0; i <= a_length; i++)
        edits[i][0] = i;
    for (int j = 0; j <= b_length; j++)
        edits[0][j] = j;
    for (int i = 1; i <= a_length; i++) {
        for (int j = 1; j <= b_length; j++) {
            int best = edits[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]);
            best = SFX_MIN(best, SFX_MIN(edits[i - 1][j], edits[i][j - 1]) + 1);
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = SFX_MIN(best, edits[i - 2][j - 2] + 1);
            edits[i][j] = best;
        }
    }
    return edits[a_length][b_length];
}

/* INT_MAX unless `name` looks like a misspelling or an abbreviation of `candidate`. */
static int plausible_distance(const char *name, const char *candidate)
{
    int length = (int)strnlen(name, LONGEST_COMPARED);
    int candidate_length = (int)strnlen(candidate, LONGEST_COMPARED);
    int distance = edit_distance(name, length, candidate, candidate_length);
    int shorter = SFX_MIN(length, candidate_length);
    bool abbreviates =
        shorter >= SHORTEST_ABBREVIATION && strncasecmp(name, candidate, (size_t)shorter) == 0;
    return abbreviates || distance <= (length + 1) / 3 ? distance : INT_MAX;
}

const char *sfx_nearest_name(const char *name, const char *const *names, int count)
{
    const char *nearest = NULL;
    int least = INT_MAX;
    for (int i = 0; i < count; i++) {
        int distance = plausible_distance(name, names[i]);
        if (distance < least) {
            least = distance;
            nearest = names[i];
        }
    }
    return nearest;
}

struct sfx_names sfx_names_split(const char *list)
{
    struct sfx_names names = {0};
    while (list && *list) {
        int length = (int)strcspn(list, "|");
        sfx_names_add(&names, list, length);
        list += length + (list[length] == '|');
    }
    return names;
}

void sfx_names_add(struct sfx_names *names, const char *name, int length)
{
    for (int i = 0; i < names->count; i++)
        if (strncmp(names->items[i], name, (size_t)length) == 0 && !names->items[i][length])
            return;
    names->items = sfx_resize(names->items, (size_t)names->count + 1, sizeof *names->items);
    names->items[names->count++] = sfx_format("%.*s", length, name);
}

int sfx_names_find(const struct sfx_names *names, const char *name)
{
    for (int i = 0; i < names->count; i++)
        if (sfx_same_name(names->items[i], name))
            return i;
    return -1;
}

const char *sfx_names_nearest(const struct sfx_names *names, const char *name)
{
    return sfx_nearest_name(name, (const char *const *)names->items, names->count);
}

char *sfx_names_join(const struct sfx_names *names)
{
    char *text = sfx_format("%s", names->count > 0 ? names->items[0] : "nothing");
    for (int i = 1; i < names->count; i++)
        sfx_append(&text, "%s%s", i + 1 < names->count ? ", " : " or ", names->items[i]);
    return text;
}

char *sfx_names_advice(const struct sfx_names *names, const char *name)
{
    const char *nearest = sfx_names_nearest(names, name);
    if (nearest)
        return sfx_format("did you mean '%s'?", nearest);
    char *all = sfx_names_join(names);
    char *advice = sfx_format("expected %s", all);
    free(all);
    return advice;
}

void sfx_names_free(struct sfx_names *names)
{
    for (int i = 0; i < names->count; i++)
        free(names->items[i]);
    free(names->items);
    *names = (struct sfx_names){0};
}

void sfx_append(char **text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *tail = sfx_format_list(format, arguments);
    va_end(arguments);
    char *whole = sfx_format("%s%s", *text ? *text : "", tail);
    free(tail);
    free(*text);
    *text = whole;
}

struct sfx_short_text sfx_number_text(double value)
{
    struct sfx_short_text number;
    if (value == rint(value) && fabs(value) <= 0x1p53) {
        snprintf(number.text, sizeof number.text, "%.0f", value);
        return number;
    }
    for (int digits = 1; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}

static bool continues_utf8(char byte)
{
    return ((unsigned char)byte & 0xC0) == 0x80;
}

struct sfx_short_text sfx_excerpt(const char *text)
{
    struct sfx_short_text excerpt;
    int length = (int)strnlen(text, sizeof excerpt.text - sizeof "...");
    while (length > 0 && continues_utf8(text[length]))
        length--;
    snprintf(excerpt.text, sizeof excerpt.text, "%.*s%s", length, text, text[length] ? "..." : "");
    for (char *letter = excerpt.text; *letter; letter++)
        if ((unsigned char)*letter < ' ')
            *letter = ' ';
    return excerpt;
}

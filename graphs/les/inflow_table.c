/* Spreadsheets differ in their byte-order marks, line ends, separators, quotes and decimal signs,
 * and leave empty rows and columns behind. */
#include "graphs/les/inflow_table.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "base/memory.h"

enum {
    MOST_CELLS = 64
};

/* By sfx_inflow_column, and then other names for the height. */
static const char column_names[] = "u|v|w|theta|turbulence|speed|height|h|z";

static const char foreign_units[] =
    "ft|feet|km|cm|mm|km/h|kmh|kph|kn|kt|kts|knots|mph|ft/s|cm/s|C|°C|degC|F|°F|degF|%";

/* How a table uses the point, or the comma, within numbers. */
struct sign {
    bool is_decimal; /* somewhere, beyond doubt */
    int line;        /* of the first number in which it might group thousands; 0 for none */
    const char *number;
};

struct reader {
    const struct sfx_settings *settings;
    const char *key;
    struct sfx_inflow_table *table;
    int line;
    char separator;          /* 0 before the header */
    int columns[MOST_CELLS]; /* of each cell of a row; -1 for one without a name */
    struct sign point, comma;
};

#define REFUSE_LINE(reader, format, ...)                                                           \
    sfx_refuse((reader)->settings, (reader)->key, "%s, line %d: " format,                          \
               sfx_file((reader)->settings, (reader)->key), (reader)->line, __VA_ARGS__)

static char *trim(char *text)
{
    const char *padding = " \t\"";
    text += strspn(text, padding);
    for (size_t end = strlen(text); end > 0 && strchr(padding, text[end - 1]); end--)
        text[end - 1] = '\0';
    return text;
}

/* Cuts the next cell off a line, which becomes NULL after its last. */
static char *next_cell(char **line, char separator)
{
    char *cell = *line + strspn(*line, " ");
    char *end = cell;
    for (bool quoted = false; *end && (quoted || *end != separator); end++)
        quoted ^= *end == '"';
    *line = *end ? end + 1 : NULL;
    *end = '\0';
    return trim(cell);
}

static int name_column(struct reader *reader, const char *name, int *column)
{
    struct sfx_names names = sfx_names_split(column_names);
    int found = sfx_names_find(&names, name);
    char *advice = sfx_names_advice(&names, name);
    int status = SFX_OK;
    *column = SFX_MIN(found, SFX_INFLOW_HEIGHT);
    if (found < 0)
        status = REFUSE_LINE(reader, "the first row names the columns, and '%s' is not one; %s",
                             sfx_excerpt(name).text, advice);
    else if (reader->table->has[*column])
        status = REFUSE_LINE(reader, "'%s' repeats a column", name);
    else
        reader->table->has[*column] = true;
    free(advice);
    sfx_names_free(&names);
    return status;
}

/* Cuts off the unit in brackets that may follow a name. */
static int check_unit(const struct reader *reader, char *name)
{
    char *unit = name + strcspn(name, "([");
    if (!*unit)
        return SFX_OK;
    *unit++ = '\0';
    unit[strcspn(unit, ")]")] = '\0';
    struct sfx_names foreign = sfx_names_split(foreign_units);
    bool is_foreign = sfx_names_find(&foreign, trim(unit)) >= 0;
    sfx_names_free(&foreign);
    if (is_foreign)
        return REFUSE_LINE(reader, "'%s' is in %s; convert it to m, m/s, K or a fraction",
                           sfx_excerpt(trim(name)).text, trim(unit));
    return SFX_OK;
}

static int read_header(struct reader *reader, char *line)
{
    const char *separator = strpbrk(line, ",;\t");
    reader->separator = (char)(separator ? *separator : ' ');
    memset(reader->columns, -1, sizeof reader->columns);
    for (int cell = 0; line && cell < MOST_CELLS; cell++) {
        char *name = next_cell(&line, reader->separator);
        SFX_TRY(check_unit(reader, name));
        if (*name)
            SFX_TRY(name_column(reader, trim(name), &reader->columns[cell]));
    }
    return SFX_OK;
}

/* As in 1,200 or 12.500. */
static bool may_group_thousands(const char *text)
{
    static const char digits[] = "0123456789";
    text += *text == '-' || *text == '+';
    size_t lead = strspn(text, digits);
    return lead >= 1 && lead <= 3 && *text != '0' && strspn(text + lead + 1, digits) == 3 &&
           !text[lead + 4];
}

static void note_sign(struct sign *sign, const char *number, int line)
{
    if (!may_group_thousands(number))
        sign->is_decimal = true;
    else if (sign->line == 0)
        *sign = (struct sign){sign->is_decimal, line, number};
}

/* Spreadsheets that separate by semicolons do so because their decimal sign is the comma. */
static int check_signs(struct reader *reader)
{
    const struct sign *point = &reader->point;
    const struct sign *comma = &reader->comma;
    bool has_points = point->is_decimal || point->line > 0;
    bool commas_are_decimal = !has_points && (comma->is_decimal || reader->separator == ';');
    const struct sign *doubtful = comma->line > 0 && !commas_are_decimal ? comma
                                  : point->line > 0 && comma->is_decimal ? point
                                                                         : NULL;
    if (!doubtful)
        return SFX_OK;
    reader->line = doubtful->line;
    return REFUSE_LINE(reader,
                       "'%s' may be a decimal or thousands; write numbers as in 1200 and 1.2",
                       doubtful->number);
}

static int read_number(struct reader *reader, char *text, double *value)
{
    char *comma = strchr(text, ',');
    if (comma)
        *comma = '.';
    char *end;
    *value = strtod(text, &end);
    if (comma)
        *comma = ',';
    if (end == text || *end || !isfinite(*value))
        return REFUSE_LINE(reader, "'%s' is not a number", sfx_excerpt(text).text);
    if (strpbrk(text, ".,"))
        note_sign(comma ? &reader->comma : &reader->point, text, reader->line);
    return SFX_OK;
}

static int read_row(struct reader *reader, char *line)
{
    struct sfx_inflow_table *table = reader->table;
    struct sfx_inflow_row row = {0};
    for (int cell = 0; cell < MOST_CELLS; cell++) {
        char *text = line ? next_cell(&line, reader->separator) : NULL;
        bool empty = !text || !*text;
        int column = reader->columns[cell];
        if (empty != (column < 0))
            return REFUSE_LINE(reader, "column %d has no %s", cell + 1, empty ? "value" : "name");
        if (!empty)
            SFX_TRY(read_number(reader, text, &row.values[column]));
    }
    SFX_APPEND(table->rows, table->count, table->capacity) = row;
    return SFX_OK;
}

/* A spreadsheet's #N/A or #DIV/0! is no comment: it would take its row away without a word. */
static void cut_comment(char *line)
{
    char *comment = line + strcspn(line, "#");
    size_t length = strspn(comment, "#/0ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    bool is_error = strncmp(comment, "#N/A", strlen("#N/A")) == 0 ||
                    (length > 1 && (comment[length] == '!' || comment[length] == '?'));
    if (!is_error)
        *comment = '\0';
}

static int read_lines(struct reader *reader, char *text)
{
    const char mark[] = "\xef\xbb\xbf";
    if (strncmp(text, mark, strlen(mark)) == 0)
        text += strlen(mark);
    for (reader->line = 1; *text; reader->line++) {
        char *line = text;
        char *end = line + strcspn(line, "\r\n");
        text = end + (*end != '\0') + (strncmp(end, "\r\n", 2) == 0);
        *end = '\0';
        cut_comment(line);
        if (line[strspn(line, " \t,;\"")])
            SFX_TRY(reader->separator ? read_row(reader, line) : read_header(reader, line));
    }
    return check_signs(reader);
}

static double height_of(const struct sfx_inflow_row *row)
{
    return row->values[SFX_INFLOW_HEIGHT];
}

static int compare_heights(const void *a, const void *b)
{
    return (height_of(a) > height_of(b)) - (height_of(a) < height_of(b));
}

static int sort_rows(const struct sfx_settings *settings, const char *key,
                     struct sfx_inflow_table *table)
{
    const char *path = sfx_file(settings, key);
    if (!table->has[SFX_INFLOW_HEIGHT] || table->count == 0)
        return sfx_refuse(settings, key, "%s needs a column `height`, and a row of numbers", path);
    qsort(table->rows, table->count, sizeof *table->rows, compare_heights);
    for (size_t row = 1; row < table->count; row++) {
        if (height_of(&table->rows[row]) == height_of(&table->rows[row - 1]))
            return sfx_refuse(settings, key, "%s has the height %g twice", path,
                              height_of(&table->rows[row]));
    }
    return SFX_OK;
}

int sfx_inflow_table_read(const struct sfx_settings *settings, const char *key,
                          struct sfx_inflow_table *table)
{
    const char *path = sfx_file(settings, key);
    FILE *file = fopen(path, "r");
    if (!file)
        return sfx_refuse(settings, key, "cannot read %s: %s", path, strerror(errno));
    char *text = NULL;
    size_t capacity = 0;
    ssize_t length = getdelim(&text, &capacity, '\0', file);
    fclose(file);
    int status = SFX_OK;
    if (length > 0 && text[length - 1] == '\0')
        status = sfx_refuse(settings, key, "%s is not plain text; save it as CSV in UTF-8", path);
    else if (length > 0)
        status = read_lines(&(struct reader){settings, key, table}, text);
    free(text);
    SFX_TRY(status);
    return sort_rows(settings, key, table);
}

double sfx_inflow_table_at(const struct sfx_inflow_table *table, int column, double height)
{
    const struct sfx_inflow_row *below = table->rows;
    const struct sfx_inflow_row *above = table->rows + table->count - 1;
    if (height <= height_of(below) || height >= height_of(above))
        return (height <= height_of(below) ? below : above)->values[column];
    while (above - below > 1) {
        const struct sfx_inflow_row *middle = below + (above - below) / 2;
        *(height_of(middle) <= height ? &below : &above) = middle;
    }
    double share = (height - height_of(below)) / (height_of(above) - height_of(below));
    return below->values[column] + share * (above->values[column] - below->values[column]);
}

uint64_t sfx_inflow_table_hash(const struct sfx_inflow_table *table)
{
    const size_t words = sizeof(double) / sizeof(uint32_t);
    uint64_t hash = 0;
    for (int column = 0; column < SFX_INFLOW_COLUMNS; column++) {
        for (size_t row = 0; row < table->count && table->has[column]; row++)
            hash += sfx_hash_words(column, row * words, &table->rows[row].values[column], words);
    }
    return hash;
}

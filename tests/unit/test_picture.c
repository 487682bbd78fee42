#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <png.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/error.h"
#include "base/memory.h"
#include "src/picture/colour.h"
#include "src/picture/picture.h"
#include "src/picture/ticks.h"

enum {
    SIDE = 40,
    CELLS = SIDE * SIDE,
};

/* The square from -1 to 1, with cells that widen to the right. */
struct scene {
    double x_edges[SIDE + 1], y_edges[SIDE + 1];
    double u[CELLS], v[CELLS];
    struct sfx_plane plane;
    struct sfx_streamlines lines;
};

/* Where a colour shows in a picture. */
struct patch {
    int pixels;
    double x, y; /* of its centroid, as shares of the picture from the top left */
};

static const struct sfx_colour dark_blue = {5, 48, 97};
static const struct sfx_colour dark_red = {103, 0, 31};
static const struct sfx_colour obstacle = {46, 47, 50};
static const struct sfx_colour no_value = {205, 205, 205};
static char *path;

static int create_scene(void **state)
{
    struct scene *scene = sfx_alloc(1, sizeof *scene);
    for (int i = 0; i <= SIDE; i++) {
        double share = (double)i / SIDE;
        scene->x_edges[i] = share * (1 + share) - 1;
        scene->y_edges[i] = 2 * share - 1;
    }
    scene->plane = (struct sfx_plane){SIDE, SIDE, scene->x_edges, scene->y_edges, NULL};
    *state = scene;
    return 0;
}

static int release_scene(void **state)
{
    struct scene *scene = *state;
    sfx_streamlines_release(&scene->lines);
    free(scene);
    return 0;
}

static double centre(const double *edges, int cell)
{
    return (edges[cell] + edges[cell + 1]) / 2;
}

/* A uniform flow plus a solid rotation. */
static void trace(struct scene *scene, double u, double v, double spin)
{
    for (int cell = 0; cell < CELLS; cell++) {
        scene->u[cell] = u - spin * centre(scene->y_edges, cell / SIDE);
        scene->v[cell] = v + spin * centre(scene->x_edges, cell % SIDE);
    }
    sfx_streamlines_trace(&scene->plane, scene->u, scene->v, &scene->lines);
}

static size_t line_begin(const struct sfx_streamlines *lines, int line)
{
    return line > 0 ? lines->ends[line - 1] : 0;
}

static void solid_rotation_gives_closed_circles(void **state)
{
    struct scene *scene = *state;
    const struct sfx_streamlines *lines = &scene->lines;
    trace(scene, 0, 0, 2);
    int circles = 0;
    for (int line = 0; line < lines->count; line++) {
        const double *first = lines->points[line_begin(lines, line)];
        const double *last = lines->points[lines->ends[line] - 1];
        double radius = hypot(first[0], first[1]);
        if (radius < 0.1 || radius > 0.95)
            continue;
        for (size_t i = line_begin(lines, line); i < lines->ends[line]; i++) {
            assert_true(fabs(hypot(lines->points[i][0], lines->points[i][1]) - radius) < 1e-6);
            assert_true(fabs(lines->speeds[i] - 2 * radius) < 1e-5);
        }
        assert_true(hypot(last[0] - first[0], last[1] - first[1]) < 0.01);
        circles++;
    }
    assert_in_range(circles, 14, 16);
}

static void uniform_flow_gives_straight_lines_from_edge_to_edge(void **state)
{
    struct scene *scene = *state;
    const struct sfx_streamlines *lines = &scene->lines;
    trace(scene, -2, 1, 0);
    assert_in_range(lines->count, 44, 49);
    for (int line = 0; line < lines->count; line++) {
        const double *first = lines->points[line_begin(lines, line)];
        const double *last = lines->points[lines->ends[line] - 1];
        for (size_t i = line_begin(lines, line) + 1; i < lines->ends[line]; i++) {
            const double *point = lines->points[i];
            assert_true(fabs(point[0] - first[0] + 2 * (point[1] - first[1])) < 1e-9);
            assert_true(point[0] < lines->points[i - 1][0]);
        }
        assert_true(fabs(fmax(first[0], -first[1]) - 1) < 1e-9);
        assert_true(fabs(fmax(-last[0], last[1]) - 1) < 1e-9);
    }
}

static void lines_stop_at_a_wall_thinner_than_a_step(void **state)
{
    struct scene *scene = *state;
    const struct sfx_streamlines *lines = &scene->lines;
    uint64_t bits[64] = {[32] = 1};
    scene->plane.solid = &(struct sfx_mask){4096, 1, 64, bits};
    trace(scene, 1, 0, 0);
    int on_left = 0;
    for (int line = 0; line < lines->count; line++) {
        double first = lines->points[line_begin(lines, line)][0];
        double last = lines->points[lines->ends[line] - 1][0];
        assert_int_equal(first < 0, last < 0);
        /* A line beyond the wall may hold this one off by half a spacing. */
        assert_true(fmin(fabs(first), fabs(last)) < 0.04);
        on_left += first < 0;
    }
    assert_in_range(on_left, 30, lines->count - 30);
}

static void still_water_has_no_lines(void **state)
{
    struct scene *scene = *state;
    trace(scene, 0, NAN, 0);
    assert_int_equal(scene->lines.count, 0);
    assert_int_equal(sfx_streamlines_write(&scene->lines, path), SFX_OK);
}

static struct patch find_colour(struct sfx_colour colour)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    struct sfx_colour *pixels = sfx_alloc(PNG_IMAGE_SIZE(image), 1);
    assert_true(png_image_finish_read(&image, NULL, pixels, 0, NULL));
    assert_memory_equal(pixels, "\xff\xff\xff", 3);
    struct patch patch = {0};
    for (size_t y = 0; y < image.height; y++) {
        for (size_t x = 0; x < image.width; x++) {
            if (memcmp(&pixels[y * image.width + x], &colour, sizeof colour) == 0) {
                patch.pixels++;
                patch.x += ((double)x / image.width - patch.x) / patch.pixels;
                patch.y += ((double)y / image.height - patch.y) / patch.pixels;
            }
        }
    }
    free(pixels);
    return patch;
}

static void assert_quarter(struct sfx_colour colour, bool right, bool top)
{
    struct patch patch = find_colour(colour);
    assert_in_range(patch.pixels, 330 * 330, 365 * 365);
    assert_int_equal(patch.x > 0.5, right);
    assert_int_equal(patch.y < 0.5, top);
}

static void each_quarter_of_a_picture_has_its_colour(void **state)
{
    struct scene *scene = *state;
    uint64_t bits[SIDE] = {0};
    for (int cell = 0; cell < CELLS; cell++) {
        bool right = cell % SIDE >= SIDE / 2;
        bool top = cell / SIDE >= SIDE / 2;
        const double quarters[2][2] = {{-3, NAN}, {1e9, 3}};
        scene->u[cell] = quarters[top][right];
        bits[cell / SIDE] |= (uint64_t)(top && !right) << (cell % SIDE);
    }
    struct sfx_mask mask = {SIDE, SIDE, 1, bits};
    struct sfx_plane plane = {SIDE, SIDE, scene->y_edges, scene->y_edges, &mask};
    struct sfx_picture picture = {&plane, scene->u, true, "Title", "x", "y", "value", NULL};
    assert_int_equal(sfx_picture_write(&picture, path), SFX_OK);
    assert_quarter(dark_blue, false, false);
    assert_quarter(no_value, true, false);
    assert_quarter(obstacle, false, true);
    assert_quarter(dark_red, true, true);
}

static void one_cell_of_any_value_and_shape_makes_a_picture(void **state)
{
    (void)state;
    const double values[] = {0, -7, DBL_MIN, DBL_MAX, INFINITY, NAN};
    for (int i = 0; i < 2 * SFX_COUNT(values); i++) {
        struct sfx_plane plane = {1, 1, (double[]){0, pow(10, i - 6)}, (double[]){5, 6}, NULL};
        struct sfx_picture picture = {
            .plane = &plane, .values = &values[i / 2], .diverging = i % 2};
        assert_int_equal(sfx_picture_write(&picture, path), SFX_OK);
        assert_int_equal(find_colour(no_value).pixels > 50000, isnan(values[i / 2]) != 0);
    }
}

static void outliers_do_not_set_the_colour_scale(void **state)
{
    struct scene *scene = *state;
    for (int cell = 0; cell < CELLS; cell++)
        scene->u[cell] = cell % 500 == 0 ? 1e6 : 10 + (double)cell / CELLS;
    struct sfx_view view = sfx_view_create(&scene->plane);
    struct sfx_colour_scale scale;
    sfx_colour_scale_fit(&scale, &view, scene->u, false);
    assert_true(fabs(scale.low - 10) < 0.01 && scale.high > 10.99 && scale.high < 11.3);
    sfx_view_release(&view);
}

static void ticks_are_round_numbers(void **state)
{
    (void)state;
    struct sfx_ticks ticks = sfx_ticks_choose(-0.3, 0.3, 6);
    assert_int_equal(ticks.count, 7);
    assert_string_equal(ticks.items[0].label, "-0.3");
    assert_string_equal(ticks.items[3].label, "0");
    ticks = sfx_ticks_choose(1e-7, 2.6e-6, 5);
    assert_string_equal(ticks.items[0].label, "5e-7");
    assert_string_equal(ticks.items[4].label, "2.5e-6");
}

/* A limit on the size of files stands in for a full disk. */
static void a_failed_write_names_the_path_and_the_cause(void **state)
{
    struct scene *scene = *state;
    trace(scene, 1, 0, 1);
    struct sfx_picture picture = {
        .plane = &scene->plane, .values = scene->u, .streamlines = &scene->lines};
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    for (int i = 0; i < 2; i++) {
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
        int status =
            i ? sfx_picture_write(&picture, path) : sfx_streamlines_write(&scene->lines, path);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_int_equal(status, SFX_FAILED);
        assert_non_null(strstr(sfx_error_message(), path));
        assert_non_null(strstr(sfx_error_message(), strerror(EFBIG)));
    }
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, create_scene, release_scene)

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCENE_TEST(solid_rotation_gives_closed_circles),
        SCENE_TEST(uniform_flow_gives_straight_lines_from_edge_to_edge),
        SCENE_TEST(lines_stop_at_a_wall_thinner_than_a_step),
        SCENE_TEST(still_water_has_no_lines),
        SCENE_TEST(each_quarter_of_a_picture_has_its_colour),
        cmocka_unit_test(one_cell_of_any_value_and_shape_makes_a_picture),
        SCENE_TEST(outliers_do_not_set_the_colour_scale),
        cmocka_unit_test(ticks_are_round_numbers),
        SCENE_TEST(a_failed_write_names_the_path_and_the_cause),
    };
    char folder[] = P_tmpdir "/starflux-picture-XXXXXX";
    if (!mkdtemp(folder))
        return EXIT_FAILURE;
    path = sfx_format("%s/output", folder);
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    unlink(path);
    rmdir(folder);
    free(path);
    return failures;
}

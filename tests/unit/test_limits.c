/* The memory that control groups allow, read from a made-up tree of them. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "base/memory.h"
#include "graphs/runtime/limits.h"

static void put(const char *group, const char *name, const char *text)
{
    char *path = sfx_format("%s/%s", group, name);
    assert_int_equal(sfx_make_folders(group), SFX_OK);
    assert_int_equal(sfx_write_text(path, text), SFX_OK);
    free(path);
}

static double memory_of(const char *membership)
{
    put(".", "membership", membership);
    return sfx_group_memory("membership", ".");
}

static void a_jobs_limit_binds_its_tasks(void **state)
{
    (void)state;
    put("slurm/job", "memory.max", "4000\n");
    put("slurm/job/step", "memory.max", "5000\n");
    put("slurm/job/step/task", "memory.max", "max\n");
    assert_true(memory_of("0::/slurm/job/step/task\n") == 4000);
    assert_true(isinf(memory_of("0::/slurm/other\n")));
}

static void version_1_counts_too(void **state)
{
    (void)state;
    put("memory", "memory.limit_in_bytes", "9223372036854771712\n");
    put("memory/job", "memory.limit_in_bytes", "3000\n");
    assert_true(memory_of("5:cpu:/other\n4:memory:/job\n0::/\n") == 3000);
}

static void a_container_sees_its_own_group_as_the_root(void **state)
{
    (void)state;
    put(".", "memory.max", "2000\n");
    assert_true(memory_of("0::/\n") == 2000);
    assert_true(memory_of("0::/a/name/from/outside\n") == 2000);
    assert_true(isinf(sfx_group_memory("absent", ".")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jobs_limit_binds_its_tasks),
        cmocka_unit_test(version_1_counts_too),
        cmocka_unit_test(a_container_sees_its_own_group_as_the_root),
    };
    char root[] = "/tmp/starflux-limits-XXXXXX";
    if (!mkdtemp(root) || chdir(root) != 0)
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    sfx_remove_tree(root);
    return failures;
}

pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

if(CMAKE_C_FLAGS_DEBUG MATCHES "-fsanitize=address")
    set(sanitizer_settings ${CMAKE_CURRENT_SOURCE_DIR}/sanitizers.c)
    target_sources(starflux PRIVATE ${sanitizer_settings})
endif()

# Built by the target unit_tests, or by ctest itself, so that a plain build stays short.
add_custom_target(unit_tests)
add_test(NAME build_unit_tests
         COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target unit_tests)
set_tests_properties(build_unit_tests PROPERTIES FIXTURES_SETUP unit_tests)

file(GLOB unit_sources CONFIGURE_DEPENDS unit/test_*.c)
foreach(source ${unit_sources})
    cmake_path(GET source STEM name)
    add_executable(${name} EXCLUDE_FROM_ALL ${source} ${sanitizer_settings})
    target_link_libraries(${name} PRIVATE starflux_src PkgConfig::cmocka)
    target_compile_definitions(${name} PRIVATE SFX_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
    add_dependencies(unit_tests ${name})
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED unit_tests)
endforeach()

# Debian's Python packages serve the system's interpreter, whatever comes first in PATH.
find_program(STARFLUX_PYTHON python3 HINTS /usr/bin REQUIRED DOC "The Python that runs pytest")
file(GLOB cli_sources CONFIGURE_DEPENDS cli/test_*.py)
foreach(source ${cli_sources})
    cmake_path(GET source STEM name)
    add_test(NAME cli_${name}
             COMMAND ${STARFLUX_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${source})
    set_tests_properties(cli_${name} PROPERTIES ENVIRONMENT STARFLUX=$<TARGET_FILE:starflux>)
endforeach()

cmake_minimum_required(VERSION 3.25)
project(starflux VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Flow and wave solvers as StarPU task graphs")

option(STARFLUX_CUDA "Build the CUDA codelets" OFF)
option(STARFLUX_GDAL "Read terrain rasters with GDAL, if it is found" ON)
option(STARFLUX_ISA_VARIANTS "Build CPU codelets for baseline, AVX2 and AVX-512" ON)
option(STARFLUX_WARNINGS_ARE_ERRORS "Stop at any warning" OFF)
option(BUILD_TESTING "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_COMPILE_WARNING_AS_ERROR ${STARFLUX_WARNINGS_ARE_ERRORS})
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

include(GNUInstallDirs)
include(cmake/dependencies.cmake)
include(cmake/layers.cmake)
include(cmake/assets.cmake)

# Each layer may use only those before it.
starflux_layer(base USES PkgConfig::muparser Threads::Threads m)
starflux_layer(meshes USES starflux_base PkgConfig::images ${CMAKE_DL_LIBS})
starflux_layer(codelets USES starflux_base PkgConfig::starpu PkgConfig::fftw klu)
starflux_layer(graphs USES starflux_codelets starflux_meshes MPI::MPI_C PkgConfig::hwloc)
starflux_layer(src USES starflux_graphs PkgConfig::files PkgConfig::http)
starflux_embed_assets(starflux_src src)

if(gdal_library)
    set_source_files_properties(meshes/gdal.c meshes/raster_place.c meshes/raster_read.c PROPERTIES
        COMPILE_DEFINITIONS SFX_GDAL_LIBRARY="${gdal_library}"
        INCLUDE_DIRECTORIES "${gdal_INCLUDE_DIRS}")
endif()

set(cases_folder ${CMAKE_INSTALL_DATADIR}/starflux/cases)
cmake_path(RELATIVE_PATH cases_folder BASE_DIRECTORY ${CMAKE_INSTALL_BINDIR}
           OUTPUT_VARIABLE cases_from_bin)
target_compile_definitions(starflux_src PRIVATE SFX_VERSION="${PROJECT_VERSION}"
                                                SFX_CASES_FROM_BIN="${cases_from_bin}")

add_executable(starflux src/main.c)
target_link_libraries(starflux PRIVATE starflux_src)
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/cases ${PROJECT_BINARY_DIR}/cases SYMBOLIC)

add_subdirectory(packaging)
add_subdirectory(bench)
if(BUILD_TESTING)
    enable_testing()
    add_subdirectory(tests)
endif()

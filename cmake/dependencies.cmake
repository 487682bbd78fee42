include(CheckSymbolExists)

find_package(Threads REQUIRED)
find_package(MPI REQUIRED COMPONENTS C)
find_package(PkgConfig REQUIRED)

pkg_check_modules(muparser REQUIRED IMPORTED_TARGET muparser)
pkg_check_modules(images REQUIRED IMPORTED_TARGET libpng libtiff-4)
pkg_check_modules(fftw REQUIRED IMPORTED_TARGET fftw3 fftw3f)
pkg_check_modules(hwloc REQUIRED IMPORTED_TARGET hwloc)
pkg_check_modules(files REQUIRED IMPORTED_TARGET yaml-0.1 jansson>=2.13 pnetcdf)
pkg_check_modules(http REQUIRED IMPORTED_TARGET libmicrohttpd>=0.9.71)

# GDAL is not linked but loaded when a case needs it, by the name that carries its major version.
if(STARFLUX_GDAL)
    pkg_check_modules(gdal gdal>=3)
endif()
if(STARFLUX_GDAL AND gdal_FOUND)
    list(GET gdal_LINK_LIBRARIES 0 gdal_library)
    file(REAL_PATH ${gdal_library} gdal_library)
    string(REGEX REPLACE "(\\.so\\.[0-9]+)[.0-9]*$" "\\1" gdal_library ${gdal_library})
endif()

# SuiteSparse has pkg-config files only from version 7.
find_path(KLU_INCLUDE_DIR klu.h PATH_SUFFIXES suitesparse REQUIRED)
find_library(KLU_LIBRARY klu REQUIRED)
add_library(klu INTERFACE IMPORTED)
target_include_directories(klu INTERFACE ${KLU_INCLUDE_DIR})
target_link_libraries(klu INTERFACE ${KLU_LIBRARY})

# CMake keeps pkg-config's first answer. Forget it if another StarPU is found now; keep it if none
# is, as when the build tool reconfigures without the PKG_CONFIG_PATH of scripts/setup.
pkg_get_variable(found_prefix starpumpi-1.4 prefix)
if(found_prefix AND NOT found_prefix STREQUAL "${starpu_PREFIX}")
    get_cmake_property(stale CACHE_VARIABLES)
    list(FILTER stale INCLUDE REGEX "starpu")
    foreach(variable ${stale})
        unset(${variable} CACHE)
    endforeach()
endif()
pkg_check_modules(starpu IMPORTED_TARGET starpumpi-1.4)
if(NOT starpu_FOUND)
    message(FATAL_ERROR "StarPU 1.4 with StarPU-MPI was not found. Add it to PKG_CONFIG_PATH, "
                        "or let scripts/setup build one.")
endif()

if(STARFLUX_CUDA)
    set(CMAKE_REQUIRED_INCLUDES ${starpu_INCLUDE_DIRS})
    check_symbol_exists(STARPU_USE_CUDA starpu_config.h starpu_has_cuda)
    if(NOT starpu_has_cuda)
        unset(starpu_has_cuda CACHE)
        message(FATAL_ERROR "The StarPU in ${starpu_PREFIX} was built without CUDA. "
                            "Use another, or let scripts/setup --cuda build one.")
    endif()
    # Machine code for Ampere and Hopper; later GPUs compile Hopper's intermediate code.
    if(NOT DEFINED CMAKE_CUDA_ARCHITECTURES AND NOT DEFINED ENV{CUDAARCHS})
        set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
    endif()
    set(CMAKE_CUDA_STANDARD 17)
    add_compile_options($<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
    set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
    enable_language(CUDA)
    find_package(CUDAToolkit 11.7 REQUIRED)
    target_link_libraries(PkgConfig::starpu INTERFACE CUDA::cudart CUDA::cufft)
    target_compile_definitions(PkgConfig::starpu INTERFACE SFX_HAVE_CUDA)
endif()

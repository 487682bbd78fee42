# The manual page, the completion and the schema; what is installed; the Debian package.
add_executable(starflux-describe describe.c)
target_link_libraries(starflux-describe PRIVATE starflux_src)
target_compile_definitions(starflux-describe PRIVATE SFX_VERSION="${PROJECT_VERSION}")

set(described)
foreach(name starflux.1 starflux.bash case.schema.json)
    set(template ${CMAKE_CURRENT_SOURCE_DIR}/${name}.in)
    add_custom_command(OUTPUT ${PROJECT_BINARY_DIR}/${name}
                       COMMAND starflux-describe ${template} ${PROJECT_BINARY_DIR}/${name}
                       DEPENDS starflux-describe ${template} VERBATIM)
    list(APPEND described ${PROJECT_BINARY_DIR}/${name})
endforeach()
add_custom_target(described DEPENDS ${described})
add_dependencies(starflux described)

install(TARGETS starflux)
install(FILES ${PROJECT_BINARY_DIR}/starflux.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/starflux.bash RENAME starflux
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ${PROJECT_BINARY_DIR}/case.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/starflux)
install(FILES ../README.md ../LICENSE ../CHANGELOG.md copyright TYPE DOC)
install(DIRECTORY ../docs TYPE DOC)

file(GLOB cases CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/cases/*)
foreach(case ${cases})
    file(REAL_PATH ${case} contents) # some are links to sample meshes
    cmake_path(GET case FILENAME name)
    install(FILES ${contents} DESTINATION ${cases_folder} RENAME ${name})
endforeach()

# The StarPU of scripts/build-starpu lives in a cache, which may be emptied and which other users
# cannot read. So an installation takes it along, and no longer looks there.
if(EXISTS ${starpu_PREFIX}/complete)
    configure_file(carry_starpu.cmake.in carry_starpu.cmake @ONLY)
    install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/carry_starpu.cmake)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The Starflux maintainers")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Six solvers for flows and waves, which run a case file on CPU cores, GPUs\nand MPI ranks.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS graphviz)
if(gdal_library)
    string(REGEX REPLACE ".*\\.so\\." libgdal CPACK_DEBIAN_PACKAGE_RECOMMENDS ${gdal_library})
endif()
include(CPack)

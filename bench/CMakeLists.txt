# The program with bench/rank_share.c in place of its calls to other ranks.
add_executable(starflux-share EXCLUDE_FROM_ALL rank_share.c ${PROJECT_SOURCE_DIR}/src/main.c)
target_link_libraries(starflux-share PRIVATE starflux_src)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS rank_share.c)
file(STRINGS rank_share.c wrapped REGEX "^WRAP\\(")
list(TRANSFORM wrapped REPLACE "^WRAP\\([^,]+, ([A-Za-z_]+),.*" "LINKER:--wrap=\\1")
target_link_options(starflux-share PRIVATE ${wrapped})

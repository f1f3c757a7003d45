# Runs at install time. windeployqt brings Qt and its plugins, but not the other libraries.
cmake_policy(VERSION 3.25)
set(bin "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/bin")
file(GLOB programs ${bin}/pipewright*.exe)
execute_process(COMMAND ${windeployqt} --no-translations --no-compiler-runtime --no-opengl-sw
                        --no-system-d3d-compiler --dir ${bin} ${programs}
                COMMAND_ERROR_IS_FATAL ANY)

# The other SQL drivers would each bring a database's client library.
file(GLOB drivers ${bin}/sqldrivers/*)
list(FILTER drivers EXCLUDE REGEX "/qsqlite\\.dll$")
if(drivers)
    file(REMOVE ${drivers})
endif()

# Qt opens libssl by name. Other programs put libcrypto in System32, which is searched first below.
file(GLOB tls ${libraries}/libssl-*.dll ${libraries}/libcrypto-*.dll)
file(INSTALL ${tls} DESTINATION ${CMAKE_INSTALL_PREFIX}/bin)

set(CMAKE_GET_RUNTIME_DEPENDENCIES_PLATFORM windows+pe)
set(CMAKE_GET_RUNTIME_DEPENDENCIES_TOOL objdump)
file(GLOB_RECURSE deployed ${bin}/*.dll)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} MODULES ${deployed} DIRECTORIES ${libraries}
     PRE_EXCLUDE_REGEXES "^api-ms-" "^ext-ms-" "^[Qq]t6"
     POST_EXCLUDE_REGEXES "[/\\\\][Ss]ystem32[/\\\\]"
     RESOLVED_DEPENDENCIES_VAR needed CONFLICTING_DEPENDENCIES_PREFIX twice)
# A library is found twice when it is both beside a program and where it came from.
list(TRANSFORM twice_FILENAMES PREPEND ${libraries}/)
file(INSTALL ${needed} ${twice_FILENAMES} DESTINATION ${CMAKE_INSTALL_PREFIX}/bin)

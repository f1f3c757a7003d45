# Runs at install time. Signs as PIPEWRIGHT_SIGNING_IDENTITY if that is set. Otherwise it signs ad
# hoc, as Apple silicon runs nothing unsigned.
set(bundle "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/pipewright.app")
set(helpers ${bundle}/Contents/MacOS/pipewright-cli ${bundle}/Contents/MacOS/pipewright-sandbox)
list(TRANSFORM helpers PREPEND -executable=)
# This option leaves out the ODBC and PostgreSQL drivers, whose libraries are not there.
execute_process(COMMAND ${macdeployqt} ${bundle} ${helpers} -appstore-compliant
                COMMAND_ERROR_IS_FATAL ANY)

file(GLOB drivers ${bundle}/Contents/PlugIns/sqldrivers/*)
list(FILTER drivers EXCLUDE REGEX "/libqsqlite\\.dylib$")
if(drivers)
    file(REMOVE ${drivers})
endif()

set(signature --sign -)
if(NOT "$ENV{PIPEWRIGHT_SIGNING_IDENTITY}" STREQUAL "")
    set(signature --sign $ENV{PIPEWRIGHT_SIGNING_IDENTITY} --options runtime --timestamp)
endif()
execute_process(COMMAND codesign --force --deep ${signature} ${bundle} COMMAND_ERROR_IS_FATAL ANY)

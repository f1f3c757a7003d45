# CPack runs this twice: for the staged programs, and then for the installer. It signs them if
# PIPEWRIGHT_SIGNING names a folder that holds the files certificate.p12 and password.
cmake_policy(VERSION 3.25)
file(TO_CMAKE_PATH "$ENV{PIPEWRIGHT_SIGNING}" signing)
if(NOT signing)
    return()
endif()
set(files ${CPACK_PACKAGE_FILES})
if(NOT files)
    file(GLOB_RECURSE files ${CPACK_TEMPORARY_DIRECTORY}/pipewright*.exe)
endif()
if(NOT files)
    message(FATAL_ERROR "Found no programs to sign in ${CPACK_TEMPORARY_DIRECTORY}")
endif()
if(DEFINED ENV{PIPEWRIGHT_TIMESTAMP_URL})
    set(timestamp -ts $ENV{PIPEWRIGHT_TIMESTAMP_URL})
endif()
foreach(file IN LISTS files)
    execute_process(COMMAND osslsigncode sign -pkcs12 ${signing}/certificate.p12
                            -readpass ${signing}/password -h sha256 ${timestamp} -n Pipewright
                            -in ${file} -out ${file}.signed
                    COMMAND_ERROR_IS_FATAL ANY)
    file(RENAME ${file}.signed ${file})
endforeach()

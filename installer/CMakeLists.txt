# The project has no domain yet. Package formats demand these, so they default to reserved names.
set(PIPEWRIGHT_APP_ID org.example.pipewright CACHE STRING "AppStream and macOS bundle identifier")
set(PIPEWRIGHT_HOMEPAGE https://example.org/pipewright CACHE STRING "Homepage in the packages")
set(PIPEWRIGHT_CONTACT pipewright@example.org CACHE STRING "Maintainer's address in the packages")
set(PIPEWRIGHT_BUNDLED_LICENCES "" CACHE PATH
    "Windows and macOS: a folder with the licences of the libraries that the package carries")

set(programs pipewright pipewright-cli pipewright-sandbox)
set(authors "The Pipewright authors")
file(READ ${PROJECT_SOURCE_DIR}/LICENSE own_licence)
file(READ ${PROJECT_SOURCE_DIR}/resources/icons/LICENSE icon_licence)
file(READ licences/terms terms)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS licences/terms
             ${PROJECT_SOURCE_DIR}/LICENSE ${PROJECT_SOURCE_DIR}/resources/icons/LICENSE)

set(CPACK_PACKAGE_VENDOR ${authors})
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)

# For the packages that carry Qt, on systems that have no copy of the GPL to point to.
function(install_documents destination)
    file(READ licences/GPL-3 gpl)
    set(licence ${CMAKE_CURRENT_BINARY_DIR}/LICENSE.txt)
    file(WRITE ${licence} "${terms}\n${own_licence}\n${icon_licence}\n${gpl}")
    set(CPACK_RESOURCE_FILE_LICENSE ${licence} PARENT_SCOPE)
    install(FILES ${licence} DESTINATION ${destination})
    install(FILES licences/LGPL-3 DESTINATION ${destination}/licences)
    if(PIPEWRIGHT_BUNDLED_LICENCES)
        install(DIRECTORY ${PIPEWRIGHT_BUNDLED_LICENCES}/ DESTINATION ${destination}/licences)
    endif()
    install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION ${destination})
endfunction()

if(WIN32)
    include(windows/package.cmake)
elseif(APPLE)
    include(macos/package.cmake)
elseif(PIPEWRIGHT_SANITIZE)
    return() # never shipped, and slow to write its manuals
else()
    include(linux/package.cmake)
endif()
include(CPack)

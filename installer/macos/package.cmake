set(contents pipewright.app/Contents)
set_target_properties(pipewright PROPERTIES
    MACOSX_BUNDLE ON
    MACOSX_BUNDLE_INFO_PLIST ${CMAKE_CURRENT_BINARY_DIR}/Info.plist)
configure_file(macos/Info.plist.in Info.plist @ONLY)
# macdeployqt finds libraries by the link path, and then takes it out.
set_target_properties(${programs} PROPERTIES
    INSTALL_RPATH @executable_path/../Frameworks INSTALL_RPATH_USE_LINK_PATH ON)

# The window looks for the sandbox beside itself, in the build folder too.
add_custom_target(pipewright-bundled-sandbox ALL
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:pipewright-sandbox> $<TARGET_FILE_DIR:pipewright>
    VERBATIM)
add_dependencies(pipewright-bundled-sandbox pipewright pipewright-sandbox)

install(TARGETS pipewright BUNDLE DESTINATION .)
install(TARGETS pipewright-cli pipewright-sandbox DESTINATION ${contents}/MacOS)
install(FILES icons/pipewright.icns DESTINATION ${contents}/Resources)
install_manual(${contents}/Resources)
install_bundled_licences(${contents}/Resources)
install(CODE "set(macdeployqt [[$<TARGET_FILE:Qt6::macdeployqt>]])")
install(SCRIPT macos/deploy.cmake)

set(CPACK_GENERATOR DragNDrop)
set(CPACK_PACKAGE_FILE_NAME pipewright-${PROJECT_VERSION}-macos-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_DMG_VOLUME_NAME Pipewright)
set(CPACK_DMG_SLA_USE_RESOURCE_FILE_LICENSE OFF)

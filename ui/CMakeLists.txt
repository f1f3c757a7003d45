add_library(pipewright_ui STATIC)
pipewright_sources(pipewright_ui .)
target_link_libraries(pipewright_ui PUBLIC pipewright_models Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
if(LINUX)
    find_package(Qt6 REQUIRED COMPONENTS DBus)
    target_link_libraries(pipewright_ui PRIVATE Qt6::DBus)
endif()
target_precompile_headers(pipewright_ui PRIVATE <QtWidgets> <QCoroTask> <QCoroFuture>
                          <QtConcurrentRun> <tl/expected.hpp>)

file(GLOB_RECURSE icons CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*.svg)
qt_add_resources(pipewright_ui icons PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${icons})
qt_add_resources(pipewright_ui theme PREFIX / BASE widgets FILES widgets/theme.qss)

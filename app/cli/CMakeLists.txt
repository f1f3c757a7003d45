add_library(pipewright_cli STATIC)
pipewright_sources(pipewright_cli .)
target_link_libraries(pipewright_cli PRIVATE pipewright_models CLI11::CLI11 OpenSSL::Crypto)

add_executable(pipewright-cli main.cpp)
target_link_libraries(pipewright-cli PRIVATE pipewright_cli Qt6::Core)

if(WIN32)
    # The macros of <windows.h> must not reach the rest of a unity batch.
    set_source_files_properties(Terminal.cpp PROPERTIES
                                SKIP_UNITY_BUILD_INCLUSION ON)
endif()

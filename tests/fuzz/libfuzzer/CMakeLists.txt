# A build of its own, since it needs Clang and only the parsers. tests/fuzz/run drives it.
cmake_minimum_required(VERSION 3.25)
project(PipewrightFuzzers LANGUAGES CXX)
cmake_path(SET root NORMALIZE ${PROJECT_SOURCE_DIR}/../../..)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Concurrent)
find_package(QCoro6 REQUIRED COMPONENTS Core)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libcrypto re2 sqlite3 zlib)

include_directories(${root})
link_libraries(Qt6::Core Qt6::Concurrent QCoro6::Core PkgConfig::LIBRARIES)
# Qt's and the standard library's own assertions catch an index that ASan cannot see is wrong.
add_compile_definitions(QT_FORCE_ASSERTS _GLIBCXX_ASSERTIONS)
add_compile_definitions(PIPEWRIGHT_VERSION="0")
add_compile_options(-O1 -gline-tables-only -Wno-deprecated-declarations
                    -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
                    -fno-sanitize=alignment,null,object-size,pointer-overflow,vptr,function)
add_link_options(-fsanitize=fuzzer,address,undefined)

# One unity batch of the sources that match the patterns.
function(batch name)
    list(TRANSFORM ARGN PREPEND ${root}/)
    file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
    add_library(${name} OBJECT ${sources})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

batch(snowflake models/base/DisplayZone.cpp models/base/Error.cpp models/base/Format.cpp
      models/base/Secret.cpp models/base/Time.cpp models/snowflake/*.cpp)
batch(mapping models/feeds/mapping/*.cpp)
batch(sample models/feeds/sample/*.cpp)
batch(protocols models/rest/Reply.cpp models/rest/*Protocol.cpp)
batch(envelope app/sandbox/transfer/Envelope.cpp)
foreach(folder sql storage catalog load statements)
    batch(sandbox_${folder} app/sandbox/${folder}/*.cpp)
    list(APPEND sandbox sandbox_${folder})
endforeach()

function(fuzzer name source)
    add_executable(${name} main.cpp ../targets/${source})
    target_compile_definitions(${name} PRIVATE FUZZ_TARGET=${name})
    target_link_libraries(${name} PRIVATE ${ARGN})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
endfunction()

fuzzer(definitions Definitions.cpp snowflake)
fuzzer(names Names.cpp snowflake mapping)
fuzzer(replies Replies.cpp snowflake mapping protocols)
fuzzer(samples Samples.cpp snowflake mapping sample)
fuzzer(statements Statements.cpp envelope ${sandbox})

file(GLOB schema ${root}/app/sandbox/storage/*.sql)
qt_add_resources(statements schema PREFIX /sandbox BASE ${root}/app/sandbox/storage FILES ${schema})

# The targets are compiled here too, so that they are linted and their seeds replayed.
pipewright_tests(fuzz-tests pipewright_models pipewright_sandbox)
target_compile_definitions(fuzz-tests PRIVATE SEEDS_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/seeds")

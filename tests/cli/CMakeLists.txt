pipewright_tests(cli-tests pipewright_test_account Qt6::Network)
add_dependencies(cli-tests pipewright-cli)
target_compile_definitions(cli-tests PRIVATE CLI_PROGRAM="$<TARGET_FILE:pipewright-cli>")

# The tour fails if any of its commands exits otherwise than it expects.
add_test(NAME cli-tests.tour COMMAND ${PROJECT_SOURCE_DIR}/app/cli/tour)
set_tests_properties(cli-tests.tour PROPERTIES
    ENVIRONMENT_MODIFICATION PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)

find_package(CLI11 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(stripehmm_cli ${sources})
stripehmm_set_flags(stripehmm_cli)
set_target_properties(stripehmm_cli PROPERTIES
  OUTPUT_NAME stripehmm
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
target_link_libraries(stripehmm_cli PRIVATE stripehmm CLI11::CLI11 fmt::fmt Threads::Threads)
target_compile_definitions(stripehmm_cli PRIVATE STRIPEHMM_VERSION="${PROJECT_VERSION}")

if(PROJECT_IS_TOP_LEVEL)  # The README's first command.
  add_custom_target(example
    COMMAND stripehmm_cli --version
    COMMAND stripehmm_cli score family.hmm proteins.fa
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples
    USES_TERMINAL)
endif()

# The manual's pipeline, against the build tree. run.sh builds it against installations.
set(examples ${PROJECT_SOURCE_DIR}/docs/examples)
add_executable(pipeline ${PROJECT_SOURCE_DIR}/docs/pipeline/pipeline.cpp)
stripehmm_set_flags(pipeline)
target_link_libraries(pipeline PRIVATE stripehmm::stripehmm Threads::Threads)
add_test(NAME pipeline COMMAND pipeline ${examples}/family.hmm ${examples}/proteins.fa)
set_tests_properties(pipeline PROPERTIES
  PASS_REGULAR_EXPRESSION "s1/13-72 DE 154 bits.*s2/21-80 DE 131 bits"
  FAIL_REGULAR_EXPRESSION "s[34]/")

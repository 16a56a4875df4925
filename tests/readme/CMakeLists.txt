# Builds the C++ block of the README as it stands there, and runs it.
set(readme ${PROJECT_SOURCE_DIR}/README.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${readme})
file(READ ${readme} text)
string(REGEX MATCH "```cpp\n([^`]*)```" block "${text}")
file(GENERATE OUTPUT readme.cpp CONTENT "${CMAKE_MATCH_1}")

add_executable(readme_example ${CMAKE_CURRENT_BINARY_DIR}/readme.cpp)
stripehmm_set_flags(readme_example)
target_link_libraries(readme_example PRIVATE stripehmm::stripehmm)
add_test(NAME readme COMMAND readme_example WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/docs/examples)
set_tests_properties(readme PROPERTIES PASS_REGULAR_EXPRESSION "^s1 154\\.525")

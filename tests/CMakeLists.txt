find_package(doctest REQUIRED)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support})
stripehmm_set_flags(test_support)
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(test_support PUBLIC
  stripehmm_internals doctest::doctest fmt::fmt Threads::Threads)
target_compile_definitions(test_support
  PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS
  PRIVATE SOURCE_DIR="${PROJECT_SOURCE_DIR}" SHARED_DATA="${STRIPEHMM_SHARED_DATA}")
# Test code itself is not hot, and builds in half the time.
target_compile_options(test_support PUBLIC -O1)

# A folder of *_test.cpp files is one program, test_FOLDER. Its CMakeLists.txt, if any, adds to it.
file(GLOB cases CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cpp)
list(TRANSFORM cases REPLACE "/.*" "" OUTPUT_VARIABLE folders)
list(REMOVE_DUPLICATES folders)
if(NOT STRIPEHMM_BUILD_CLI)
  list(REMOVE_ITEM folders cli)
endif()
foreach(folder IN LISTS folders)
  set(sources ${cases})
  list(FILTER sources INCLUDE REGEX "^${folder}/")
  add_executable(test_${folder} ${sources})
  stripehmm_set_flags(test_${folder})
  target_link_libraries(test_${folder} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND test_${folder})
endforeach()

file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(list IN LISTS lists)
  cmake_path(GET list PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

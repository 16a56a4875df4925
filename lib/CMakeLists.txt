file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/lib/(cli|python)/[^/]*$")

add_library(stripehmm ${sources} ${STRIPEHMM_SIMD_OBJECTS})
add_library(stripehmm::stripehmm ALIAS stripehmm)
stripehmm_set_flags(stripehmm)
stripehmm_use_internals(stripehmm)
target_include_directories(stripehmm PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>
  $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(stripehmm PRIVATE Threads::Threads ZLIB::ZLIB fmt::fmt)
set_target_properties(stripehmm PROPERTIES
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  DEFINE_SYMBOL "")
if(BUILD_SHARED_LIBS)
  target_link_options(stripehmm PRIVATE
    LINKER:--version-script=${PROJECT_SOURCE_DIR}/cmake/exports.map)
endif()

# For the tests and benchmarks, which also call what a shared library hides.
if(BUILD_SHARED_LIBS)
  add_library(stripehmm_internals STATIC EXCLUDE_FROM_ALL
    $<TARGET_OBJECTS:stripehmm> ${STRIPEHMM_SIMD_OBJECTS})
  target_include_directories(stripehmm_internals PUBLIC include)
  target_link_libraries(stripehmm_internals PRIVATE Threads::Threads ZLIB::ZLIB fmt::fmt)
else()
  add_library(stripehmm_internals ALIAS stripehmm)
endif()

if(STRIPEHMM_BUILD_CLI)
  add_subdirectory(cli)
endif()
if(SKBUILD_PROJECT_NAME STREQUAL "stripehmm")
  add_subdirectory(python)
endif()

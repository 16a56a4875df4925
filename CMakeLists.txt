cmake_minimum_required(VERSION 3.22)
project(stripehmm VERSION 0.1.0 DESCRIPTION "Profile HMM scoring on vector kernels" LANGUAGES CXX)

option(STRIPEHMM_BUILD_CLI "Build the stripehmm command" ${PROJECT_IS_TOP_LEVEL})
option(STRIPEHMM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(STRIPEHMM_BUILD_BENCHMARKS "Build the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(STRIPEHMM_WERROR "Make compiler warnings errors" OFF)
set(STRIPEHMM_SHARED_DATA "" CACHE PATH "Folder of real data; tests that need it skip without it")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)
find_package(xsimd REQUIRED)

include(GNUInstallDirs)
include(cmake/flags.cmake)

add_subdirectory(simd)
add_subdirectory(lib)
if(STRIPEHMM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

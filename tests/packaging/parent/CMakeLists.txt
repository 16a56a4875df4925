# A user's project that builds stripehmm as part of itself: from URL, or else from FOLDER.
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES CXX)

if(URL)
  include(FetchContent)
  FetchContent_Declare(stripehmm GIT_REPOSITORY ${URL} GIT_TAG main)
  FetchContent_MakeAvailable(stripehmm)
else()
  add_subdirectory(${FOLDER} _deps/stripehmm-build)
endif()

if(CMAKE_BUILD_TYPE OR TARGET stripehmm_cli OR TARGET test_support OR TARGET bench_kernels)
  message(FATAL_ERROR "stripehmm has changed its parent's build")
endif()

find_package(Threads REQUIRED)
add_executable(pipeline pipeline.cpp)
target_link_libraries(pipeline PRIVATE stripehmm::stripehmm Threads::Threads)

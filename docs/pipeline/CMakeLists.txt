cmake_minimum_required(VERSION 3.22)
project(pipeline LANGUAGES CXX)

find_package(stripehmm 0.1 REQUIRED)
find_package(Threads REQUIRED)

add_executable(pipeline pipeline.cpp)
target_link_libraries(pipeline PRIVATE stripehmm::stripehmm Threads::Threads)

# A project of its own, which run.sh builds: the readers and writers alone, instrumented.
cmake_minimum_required(VERSION 3.22)
project(stripehmm_fuzz LANGUAGES CXX)

find_package(ZLIB REQUIRED)
find_package(fmt REQUIRED)

set(lib ${PROJECT_SOURCE_DIR}/../../../lib)
file(GLOB sources CONFIGURE_DEPENDS ${lib}/io/*.cpp)
foreach(source model/alphabet model/profile
    jobs/serialise align/alignment_profile align/layout align/stockholm align/writer
    search/hits search/report search/shard_format search/statistics search/tables)
  list(APPEND sources ${lib}/${source}.cpp)
endforeach()
add_library(readers STATIC ${sources})
target_compile_features(readers PUBLIC cxx_std_20)
target_include_directories(readers PUBLIC ${lib} ${lib}/include)
target_compile_definitions(readers PUBLIC _GLIBCXX_ASSERTIONS)
target_compile_options(readers PUBLIC -O1 -gline-tables-only
  -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all)
target_link_options(readers PUBLIC -fsanitize=fuzzer,address,undefined)
target_link_libraries(readers PUBLIC ZLIB::ZLIB fmt::fmt)

foreach(target alignment_profile pressed profiles sequences serialised shard)
  add_executable(fuzz_${target} ${target}.cpp)
  target_link_libraries(fuzz_${target} PRIVATE readers)
endforeach()

find_package(benchmark REQUIRED)

add_executable(bench_kernels kernels.cpp)
stripehmm_set_flags(bench_kernels)
stripehmm_use_internals(bench_kernels)
target_link_libraries(bench_kernels PRIVATE stripehmm_internals benchmark::benchmark fmt::fmt)

add_executable(bench_decoding decoding.cpp)
stripehmm_set_flags(bench_decoding)
target_link_libraries(bench_decoding PRIVATE stripehmm benchmark::benchmark fmt::fmt)

add_executable(bench_calls calls.cpp)
stripehmm_set_flags(bench_calls)
target_link_libraries(bench_calls PRIVATE stripehmm fmt::fmt)

# versus_hmmer.py sets this to a built HMMER source tree, outside the project.
set(STRIPEHMM_HMMER_DIR "" CACHE PATH "A built HMMER 3 source tree, to time its library")
if(STRIPEHMM_HMMER_DIR)
  add_library(hmmer_peer STATIC hmmer_peer.cpp)
  stripehmm_set_flags(hmmer_peer)
  target_include_directories(hmmer_peer SYSTEM PRIVATE
    ${STRIPEHMM_HMMER_DIR}/src ${STRIPEHMM_HMMER_DIR}/easel)
  target_link_libraries(hmmer_peer PRIVATE stripehmm
    ${STRIPEHMM_HMMER_DIR}/src/libhmmer.a ${STRIPEHMM_HMMER_DIR}/easel/libeasel.a)
  foreach(name versus_hmmer wide)
    add_executable(bench_${name} ${name}.cpp)
    stripehmm_set_flags(bench_${name})
    target_link_libraries(bench_${name} PRIVATE hmmer_peer stripehmm benchmark::benchmark fmt::fmt)
  endforeach()
endif()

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
set(STRIPEHMM_HMMER_DIR "" CACHE PATH "A built HMMER 3 source tree, to time its kernels")
if(STRIPEHMM_HMMER_DIR)
  add_executable(bench_versus_hmmer versus_hmmer.cpp hmmer_peer.cpp)
  stripehmm_set_flags(bench_versus_hmmer)
  target_include_directories(bench_versus_hmmer SYSTEM PRIVATE
    ${STRIPEHMM_HMMER_DIR}/src ${STRIPEHMM_HMMER_DIR}/easel)
  target_link_libraries(bench_versus_hmmer PRIVATE stripehmm fmt::fmt
    ${STRIPEHMM_HMMER_DIR}/src/libhmmer.a ${STRIPEHMM_HMMER_DIR}/easel/libeasel.a)
endif()

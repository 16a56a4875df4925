# What every target of this project is compiled with. Only C++20 reaches a user's build.
function(stripehmm_set_flags target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow
    -Wno-missing-field-initializers $<$<BOOL:${STRIPEHMM_WERROR}>:-Werror>)
  # GCC 12 reports overlaps in std::string that are not there (its bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
  set_target_properties(${target} PROPERTIES
    CXX_EXTENSIONS OFF
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON)
endfunction()

# Lets a target include the private headers, as "model/x.hpp" and "simd/x.hpp".
function(stripehmm_use_internals target)
  target_include_directories(${target} PRIVATE
    ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/lib ${PROJECT_SOURCE_DIR}/lib/include)
endfunction()

# The instruction sets that are built, and the flags of each. lib/score/isa.cpp asks the CPU for
# the same features.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64)$")
  set(STRIPEHMM_ISAS sse avx2 avx512)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(STRIPEHMM_ISAS neon)
else()
  message(FATAL_ERROR "stripehmm needs x86-64 or aarch64, not ${CMAKE_SYSTEM_PROCESSOR}")
endif()
set(STRIPEHMM_FLAGS_sse -msse2)
set(STRIPEHMM_FLAGS_avx2 -mavx2 -mfma)
set(STRIPEHMM_FLAGS_avx512 -mavx2 -mfma -mavx512f -mavx512cd -mavx512dq -mavx512bw -mavx512vl)
set(STRIPEHMM_FLAGS_neon "")
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
  # Otherwise GCC copies a struct of vectors through memory, 16 bytes at a time.
  list(APPEND STRIPEHMM_FLAGS_avx2 -mmove-max=256 -mstore-max=256)
  list(APPEND STRIPEHMM_FLAGS_avx512 -mmove-max=512 -mstore-max=512)
  foreach(isa IN LISTS STRIPEHMM_ISAS)
    list(APPEND STRIPEHMM_FLAGS_${isa} --param=sra-max-scalarization-size-Ospeed=2048)
  endforeach()
  # Interleaving independent chains gains a tenth, where there are registers for it.
  list(APPEND STRIPEHMM_FLAGS_avx512 -fschedule-insns -fsched-pressure)
endif()

# Compiles `sources` once for each instruction set, into the object libraries `name`_ISA, and
# lists their objects in `objects`.
function(stripehmm_add_per_isa name objects)
  set(all "")
  foreach(isa IN LISTS STRIPEHMM_ISAS)
    set(target ${name}_${isa})
    add_library(${target} OBJECT ${ARGN})
    stripehmm_set_flags(${target})
    stripehmm_use_internals(${target})
    target_link_libraries(${target} PRIVATE xsimd)
    target_compile_definitions(${target} PRIVATE STRIPEHMM_ISA=${isa} STRIPEHMM_ISA_${isa})
    target_compile_options(${target} PRIVATE ${STRIPEHMM_FLAGS_${isa}} -fno-lto)
    list(APPEND all $<TARGET_OBJECTS:${target}>)
  endforeach()
  set(${objects} ${all} PARENT_SCOPE)
endfunction()

# Each source file here is one family of kernels.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
if(sources)
  stripehmm_add_per_isa(stripehmm_simd objects ${sources})
endif()
set(STRIPEHMM_SIMD_OBJECTS ${objects} PARENT_SCOPE)

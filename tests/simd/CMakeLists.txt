stripehmm_add_per_isa(float_probe objects probe.cpp)
target_sources(test_simd PRIVATE ${objects})
foreach(isa IN LISTS STRIPEHMM_ISAS)
  add_dependencies(test_simd float_probe_${isa})
  add_test(NAME symbols_${isa}
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/symbols.sh ${CMAKE_NM} $<TARGET_FILE:stripehmm>
      $<TARGET_OBJECTS:stripehmm_simd_${isa}>
    COMMAND_EXPAND_LISTS)
endforeach()

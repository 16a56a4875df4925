find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
nanobind_add_module(_core NB_SUPPRESS_WARNINGS NB_DOMAIN stripehmm ${sources})
stripehmm_set_flags(_core)
target_link_libraries(_core PRIVATE stripehmm fmt::fmt Threads::Threads)
target_compile_definitions(_core PRIVATE STRIPEHMM_VERSION="${PROJECT_VERSION}")
target_link_options(_core PRIVATE LINKER:--exclude-libs,ALL)

install(TARGETS _core LIBRARY DESTINATION stripehmm)
install(TARGETS stripehmm_cli RUNTIME DESTINATION ${SKBUILD_SCRIPTS_DIR})

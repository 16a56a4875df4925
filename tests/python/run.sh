#!/usr/bin/env bash
# Builds the wheel and installs it in build-python/venv, then runs the tests and the linters there.
# Arguments go to pytest. Tests of real data read the folder that STRIPEHMM_SHARED_DATA names.
set -euo pipefail
cd "$(dirname "$0")/../.."

export STRIPEHMM_SHARED_DATA=${STRIPEHMM_SHARED_DATA:-$(realpath -m ../shared)}
export PIP_DISABLE_PIP_VERSION_CHECK=1 CCACHE_BASEDIR=${CCACHE_BASEDIR:-$PWD}
if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi

[[ -d build-python/venv ]] || python3 -m venv build-python/venv
PATH=$PWD/build-python/venv/bin:$PATH
pip install -q --no-compile 'pip>=25.1'
pip install -q --no-compile --group dev

rm -rf build-python/dist
pip wheel -q --no-build-isolation --no-deps -w build-python/dist . -C build-dir=build-python \
  -C cmake.define.STRIPEHMM_WERROR=ON -C cmake.define.CMAKE_EXPORT_COMPILE_COMMANDS=ON
wheel=$(echo build-python/dist/*.whl)
pip install -q --no-deps --force-reinstall "$wheel"
pip install -q --no-compile "${wheel}[plot,dask]"

pytest -q "$@"
ruff check
ruff format --check
mypy
run-clang-tidy -quiet -j "$(nproc)" -p build-python "^$PWD/lib/python/" >build-python/tidy.log 2>&1 ||
  { grep -A 3 -E 'error:|warning:' build-python/tidy.log || cat build-python/tidy.log; exit 1; }

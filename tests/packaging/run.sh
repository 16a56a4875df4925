#!/usr/bin/env bash
# Runs the Python tests, then installs in every way that the manual gives, outside the checkout,
# and uses each installation. Arguments choose steps: debian needs static, and wheel needs python.
set -euo pipefail
shopt -s inherit_errexit
checkout=$(realpath "$(dirname "$0")/../..")
if (($# == 0)); then set -- python static debian shared subproject wheel sdist git; fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
source=$scratch/source examples=$scratch/source/docs/examples
export CMAKE_GENERATOR=Ninja PIP_DISABLE_PIP_VERSION_CHECK=1

# Every build folder lies just under its sources, so that ccache compiles the library once.
if command -v ccache >/dev/null; then export CMAKE_CXX_COMPILER_LAUNCHER=ccache; fi
isolated() { CCACHE_BASEDIR=$scratch TMPDIR=$scratch "$@"; }
pip_build=(--no-cache-dir --config-settings=build-dir=build
  --config-settings=cmake.define.STRIPEHMM_WERROR=ON)

fail() { echo "FAILED: $*" >&2 && exit 1; }
quietly() { "$@" >"$scratch/log" 2>&1 || { tail -n 60 "$scratch/log" >&2 && fail "$@"; }; }
expect() { grep -qE -- "$1" <<<"$2" || fail "expected /$1/ in: $2"; }

# A repository of the working tree.
mkdir "$source"
git -C "$checkout" ls-files -zco --exclude-standard |
  tar -C "$checkout" --null --ignore-failed-read -cT - | tar -C "$source" -x
git -C "$source" init -qb main
git -C "$source" add -A
git -C "$source" -c user.name=test -c user.email=test@example.invalid commit -qm "The working tree"
cd "$scratch"

# Only s1 and s2 belong to the family.
check_pipeline() {
  local alignment
  alignment=$("$1" "$examples/family.hmm" "$examples/proteins.fa")
  expect '^s1/13-72 s2/21-80 $' "$(awk '/^s/ { printf "%s ", $1 }' <<<"$alignment")"
  expect '^s1/13-72 .*NWCTHCDQQDIDVGCWEIWCWW' "$alignment"
}

check_command() {
  expect $'^famA\ts1\t82\t.*\t145\\.[78]' "$("$1" score "$examples/family.hmm" "$examples/proteins.fa")"
}

# check_installation KIND OPTIONS...: installs, moves the installation, and builds against it.
check_installation() {
  local prefix=$scratch/$1
  quietly cmake -S "$source" -B "$source/build" -DSTRIPEHMM_WERROR=ON -DCMAKE_INSTALL_LIBDIR=lib "${@:2}"
  quietly isolated cmake --build "$source/build"
  quietly cmake --install "$source/build" --prefix "$prefix-first"
  mv "$prefix-first" "$prefix"
  check_command "$prefix/bin/stripehmm"
  if grep -rE '#include *[<"](xsimd|fmt|zlib)' "$prefix/include"; then fail "a private header is used"; fi
  if grep -rIF "$source" "$prefix"; then fail "the installation names the sources"; fi

  quietly cmake -S "$prefix/share/doc/stripehmm/pipeline" -B "$1-user" -DCMAKE_PREFIX_PATH="$prefix"
  quietly cmake --build "$1-user"
  check_pipeline "$1-user/pipeline"

  local flags
  read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs stripehmm)
  quietly "${CXX:-c++}" -std=c++20 "$source/docs/pipeline/pipeline.cpp" "${flags[@]}" -o "$1-user/plain"
  LD_LIBRARY_PATH=$prefix/lib check_pipeline "$1-user/plain"
}

# Reads the names of exported symbols. Each must be one that a public header declares.
check_exports() {
  local names name
  names=$(c++filt | sed -E 's/^(typeinfo|typeinfo name|vtable) for //; s/\[abi:cxx11\]//g; s/\(.*//' | sort -u)
  expect '^stripehmm::score$' "$names"
  while read -r name; do
    [[ $name =~ ^stripehmm::(reference::)?([A-Za-z_0-9]+)(::[^:]+)?$ ]] || fail "$name is exported"
    grep -rqE "STRIPEHMM_API .*\b${BASH_REMATCH[2]}\b" "$source/lib/include" || fail "$name is exported"
  done <<<"$names"
}

step_python() { "$checkout/tests/python/run.sh"; }

step_static() {
  check_installation static -DBUILD_SHARED_LIBS=OFF -DSTRIPEHMM_BUILD_TESTS=OFF -DSTRIPEHMM_BUILD_BENCHMARKS=OFF
  readelf -sW static/lib/libstripehmm.a |
    awk '$5 == "GLOBAL" && $6 == "DEFAULT" && $7 != "UND" { print $8 }' | check_exports
  # The manual shows the program that was built.
  [[ $(<"$source/docs/install.md") == *"$(<"$source/docs/pipeline/pipeline.cpp")"* ]] ||
    fail "docs/install.md does not show pipeline.cpp as it is"
}

step_shared() {
  check_installation shared -DBUILD_SHARED_LIBS=ON -DSTRIPEHMM_BUILD_TESTS=OFF -DSTRIPEHMM_BUILD_BENCHMARKS=OFF
  nm -Dj --defined-only shared/lib/libstripehmm.so | check_exports
}

completions() {
  # shellcheck disable=SC2016
  bash -c 'source "$0"; COMP_WORDS=(stripehmm "$@") COMP_CWORD=$#; _stripehmm; echo "${COMPREPLY[*]}"' \
    root/usr/share/bash-completion/completions/stripehmm "$@"
}

step_debian() {
  quietly cpack --config "$source/build/CPackConfig.cmake" -B package
  expect 'libfmt.*zlib1g' "$(dpkg-deb -f package/stripehmm_*.deb Depends)"
  dpkg-deb -x package/stripehmm_*.deb root
  check_command root/usr/bin/stripehmm

  local manual command option
  manual=$(zcat root/usr/share/man/man1/stripehmm.1.gz | groff -man -ww -Tascii -P-cbou -rLL=200n 2>warnings)
  if [[ -s warnings ]]; then fail "$(<warnings)"; fi
  for command in $(root/usr/bin/stripehmm --help | awk '/^  / { print $1 }'); do
    expect "^stripehmm $command " "$manual"
    for option in $(root/usr/bin/stripehmm "$command" --help | grep -oP '^  (-\w,)?\K-[-\w]+' | grep -vx -- --help); do
      expect "^ +(-.,)?$option\b" "$manual"
      expect "(^| )$option( |$)" "$(completions "$command" -)"
    done
  done
  expect '^score scan$' "$(completions sc)"
  expect '^glocal global$' "$(completions score --mode gl)"
  expect '^$' "$(completions score family)"
}

step_subproject() {
  cp -r "$source/tests/packaging/parent" parent
  cp "$source/docs/pipeline/pipeline.cpp" parent
  # The second way takes the first one's clone, so that it has nothing to compile.
  for way in "-DURL=file://$source" "-DURL= -DFOLDER=$scratch/parent/build/_deps/stripehmm-src"; do
    read -ra options <<<"$way"
    rm -f parent/build/pipeline
    quietly cmake -S parent -B parent/build "${options[@]}"
    quietly isolated cmake --build parent/build
    check_pipeline parent/build/pipeline
  done
}

# check_pip ARGUMENTS...: installs into a clean environment.
check_pip() {
  rm -rf venv
  python3 -m venv venv
  quietly isolated venv/bin/pip install "$@"
  check_command venv/bin/stripehmm
  expect "^s1 s2 True$" "$(cd "$examples" && "$scratch/venv/bin/python" -c '
import importlib.resources, stripehmm
files = importlib.resources.files(stripehmm)
typed = all(files.joinpath(name).is_file() for name in ("py.typed", "_core.pyi"))
print(*stripehmm.search("family.hmm", "proteins.fa", E=0.001).hits["sequence"], typed)')"
}

step_wheel() { check_pip "$checkout"/build-python/dist/stripehmm-*.whl; }

step_sdist() {
  python3 -m venv builder
  quietly builder/bin/pip install build
  quietly builder/bin/python -m build --sdist --outdir sdist "$source"
  check_pip sdist/stripehmm-*.tar.gz "${pip_build[@]}"
}

step_git() { check_pip "git+file://$source" "${pip_build[@]}"; }

for step in "$@"; do
  echo "== $step, at $SECONDS s"
  "step_$step"
done
echo "== passed, in $SECONDS s"

# Sourced by the other scripts: the Debian packages that berth needs, and how to get missing ones.
# shellcheck shell=bash disable=SC2034  # the lists are used by the scripts that source this

build_packages=(
  g++ cmake ninja-build ccache pkg-config libboost-dev libfmt-dev libhwy-dev libyaml-cpp-dev nlohmann-json3-dev
  libcli11-dev libtbb-dev libarchive-dev libssl-dev zlib1g-dev libcurl4-openssl-dev ca-certificates
  coinor-libclp-dev libicu-dev libhowardhinnant-date-dev
)
test_packages=(
  libgtest-dev libgmock-dev librapidcheck-dev libbenchmark-dev python3 python3-jsonschema python3-yaml
  strace dpkg-dev file openssl
)
[[ ${BERTH_MPI:-ON} == OFF ]] || test_packages+=(mpi-default-dev mpi-default-bin)
browser_packages=(chromium chromium-driver python3-selenium)
fuzz_packages=(clang-19 libclang-rt-19-dev)
bench_packages=(python3 python3-simpy3 python3-pandas)
lint_packages=(git python3 flake8 mypy clang-format-19 clang-tidy-19 shellcheck)

is_installed() {
  # Any of curl's three development packages will do, and they exclude each other.
  local pattern=${1/#libcurl4-openssl-dev/libcurl4-*-dev}
  [[ $(dpkg-query --show --showformat='${db:Status-Status} ' "$pattern" 2>/dev/null) =~ (^| )installed ]]
}

install_missing() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed for you. berth needs the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package; do is_installed "$package" || missing+=("$package"); done
  ((${#missing[@]})) || return 0

  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      echo "Packages are missing. As root, run: apt-get install ${missing[*]}" >&2
      return 1
    fi
    as_root=(sudo)
  fi
  echo "Installing ${missing[*]}" >&2
  # One broken source should not stop an install that the others can serve.
  "${as_root[@]}" apt-get update -qq >&2 || true
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}" >&2
}

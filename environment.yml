# The tools and libraries that build berth, for a Linux machine without root. See docs/install.md.
name: berth
channels:
  - conda-forge
  - nodefaults
dependencies:
  - cxx-compiler
  - cmake >=3.25
  - ninja
  - ccache
  - pkg-config
  - cli11
  - coin-or-clp
  - fmt
  - howardhinnant_date
  - icu
  - libarchive
  - libboost-devel
  - libcurl
  - libhwy
  - nlohmann_json >=3.11
  - openssl >=3
  - tbb-devel
  - yaml-cpp
  - zlib

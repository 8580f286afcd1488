# ICU, libarchive and libcrypto are loaded on first use, so only their headers are needed here.
find_package(date REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(LibArchive REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

berth_layer(io PUBLIC berth_base
  PRIVATE Boost::headers date::date fmt::fmt nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
berth_cold(berth_io results)
target_include_directories(berth_io SYSTEM PRIVATE ${ICU_INCLUDE_DIRS} ${LibArchive_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIR})

# GCC 12 sees an overflow that cannot happen, where the date library reverses digits.
set_source_files_properties(values/date.cpp PROPERTIES COMPILE_OPTIONS $<$<CXX_COMPILER_ID:GNU>:-Wno-stringop-overflow>)

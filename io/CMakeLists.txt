# libarchive and libcrypto are loaded on first use, so only their headers are needed here.
find_package(Iconv REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

berth_layer(io PUBLIC berth_base
  PRIVATE Boost::headers fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB)
target_include_directories(berth_io SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIR})

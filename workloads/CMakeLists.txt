# libarchive, libcrypto and libcurl are loaded on first use, so only their headers are needed here.
find_package(CURL REQUIRED)
find_package(Iconv REQUIRED)
find_package(LibArchive REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(ZLIB REQUIRED)

berth_layer(workloads PUBLIC berth_sim PRIVATE Boost::headers fmt::fmt Iconv::Iconv nlohmann_json::nlohmann_json Threads::Threads ZLIB::ZLIB ${CMAKE_DL_LIBS})
target_include_directories(berth_workloads SYSTEM PRIVATE ${LibArchive_INCLUDE_DIRS} ${OPENSSL_INCLUDE_DIR} ${CURL_INCLUDE_DIRS})

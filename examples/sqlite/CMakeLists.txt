cmake_minimum_required(VERSION 3.14)
project(tables CXX)

find_package(tenon REQUIRED)
find_package(SQLite3 REQUIRED)

add_executable(tables tables.cpp)
target_compile_features(tables PRIVATE cxx_std_17)
target_link_libraries(tables PRIVATE tenon::tenon SQLite::SQLite3)

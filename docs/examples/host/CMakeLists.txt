cmake_minimum_required(VERSION 3.25)
project(editor LANGUAGES CXX)

find_package(ordkit REQUIRED)
add_executable(editor editor.cpp)
target_link_libraries(editor PRIVATE ordkit::lab)

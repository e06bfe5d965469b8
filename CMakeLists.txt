cmake_minimum_required(VERSION 3.22)
project(dmatile VERSION 2.0.0 DESCRIPTION "Simulator of multicores with DMA and scratchpads" LANGUAGES C)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_FLAGS_RELEASE "-O2")
option(DMATILE_WERROR "Treat warnings as errors" OFF)
option(DMATILE_SANITIZE "Build with AddressSanitizer and UBSan" OFF)
if(DMATILE_SANITIZE)
  add_compile_options(-g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Fused multiply-adds would make results differ between processors.
add_compile_options(-ffp-contract=off)
# Nothing reads errno after a maths function, and rounding to ticks then takes one instruction.
add_compile_options(-fno-math-errno)
add_compile_definitions(_GNU_SOURCE DMATILE_VERSION="${PROJECT_VERSION}")
set(STRICT_WARNINGS -Wall -Wextra -Wshadow -Wconversion -Wno-sign-conversion -Wstrict-prototypes -Wmissing-prototypes
                    -Wwrite-strings -Wformat=2 -Wundef -Wvla $<$<BOOL:${DMATILE_WERROR}>:-Werror>)

find_package(PkgConfig)
if(NOT PkgConfig_FOUND)
  message(FATAL_ERROR "pkg-config is missing. On Debian or Ubuntu: apt install pkgconf")
endif()
set(MODULES glib-2.0>=2.68 yaml-0.1 jansson isl nlopt libprotobuf-c simgrid>=3.30)
set(MODULE_PACKAGES libglib2.0-dev libyaml-dev libjansson-dev libisl-dev libnlopt-dev libprotobuf-c-dev libsimgrid-dev)
foreach(module package IN ZIP_LISTS MODULES MODULE_PACKAGES)
  pkg_check_modules(${package} QUIET ${module})
  if(NOT ${package}_FOUND)
    list(APPEND MISSING_PACKAGES ${package})
  endif()
endforeach()
# libcsv has no pkg-config file, and isl's links GMP without requiring it.
foreach(library csv gmp)
  find_library(LIBRARY_${library} ${library})
  if(NOT LIBRARY_${library})
    list(APPEND MISSING_PACKAGES lib${library}-dev)
  endif()
endforeach()
find_program(PROTOC_C protoc-c)
if(NOT PROTOC_C)
  list(APPEND MISSING_PACKAGES protobuf-c-compiler)
endif()
if(MISSING_PACKAGES)
  list(JOIN MISSING_PACKAGES " " MISSING_PACKAGES)
  message(FATAL_ERROR "Libraries are missing or too old. On Debian or Ubuntu:\n  apt install ${MISSING_PACKAGES}")
endif()
pkg_check_modules(DEPS REQUIRED IMPORTED_TARGET ${MODULES})

file(GLOB_RECURSE LIBRARY_SOURCES CONFIGURE_DEPENDS sim/*.c models/*.c)
file(GLOB_RECURSE CLI_SOURCES CONFIGURE_DEPENDS sim/cli/*.c)
file(GLOB PUBLIC_SOURCES CONFIGURE_DEPENDS sim/library/*.c)
list(REMOVE_ITEM LIBRARY_SOURCES ${CLI_SOURCES} ${PUBLIC_SOURCES})

# The program, the shared library and the tests all link this archive, which is not installed. The program's speed does
# not suffer from position-independent code, since calls between its files bind locally.
set(SHAREABLE -fPIC -fvisibility=hidden)
set(ONNX_FOLDER ${PROJECT_SOURCE_DIR}/sim/analysis/layers/onnx)
set(GENERATED ${PROJECT_BINARY_DIR}/protobuf)
file(MAKE_DIRECTORY ${GENERATED})
add_custom_command(OUTPUT ${GENERATED}/onnx.pb-c.c ${GENERATED}/onnx.pb-c.h DEPENDS ${ONNX_FOLDER}/onnx.proto
                   COMMAND ${PROTOC_C} --proto_path=${ONNX_FOLDER} --c_out=${GENERATED} onnx.proto VERBATIM)
add_library(onnx_messages STATIC ${GENERATED}/onnx.pb-c.c)
target_include_directories(onnx_messages SYSTEM PUBLIC ${GENERATED})
target_compile_options(onnx_messages PRIVATE ${SHAREABLE})
target_link_libraries(onnx_messages PUBLIC PkgConfig::DEPS)

add_library(dmatile_library STATIC ${LIBRARY_SOURCES})
set_target_properties(dmatile_library PROPERTIES OUTPUT_NAME dmatile_internal)
target_include_directories(dmatile_library PUBLIC sim .)
target_compile_options(dmatile_library PRIVATE ${STRICT_WARNINGS} ${SHAREABLE})
target_link_libraries(dmatile_library PUBLIC onnx_messages PkgConfig::DEPS ${LIBRARY_csv} m ${CMAKE_DL_LIBS})
include(scenarios/presets.cmake OPTIONAL)
include(sim/compiler/emit/runtime/embed.cmake)

add_executable(dmatile ${CLI_SOURCES})
target_compile_options(dmatile PRIVATE ${STRICT_WARNINGS})
target_link_libraries(dmatile PRIVATE dmatile_library)

# Raise SOVERSION whenever a program built against an earlier dmatile.h would no longer work.
set(EXPORTS ${PROJECT_SOURCE_DIR}/sim/library/exports.map)
find_package(Threads REQUIRED)
add_library(dmatile_shared SHARED ${PUBLIC_SOURCES})
set_target_properties(dmatile_shared PROPERTIES OUTPUT_NAME dmatile SOVERSION 1 LINK_DEPENDS ${EXPORTS})
target_include_directories(dmatile_shared PUBLIC sim/include)
target_compile_options(dmatile_shared PRIVATE ${STRICT_WARNINGS})
target_link_libraries(dmatile_shared PRIVATE dmatile_library Threads::Threads)
# With nodelete, dlclose does not unmap the code that the library's thread is waiting in.
target_link_options(dmatile_shared PRIVATE LINKER:--version-script=${EXPORTS},--as-needed,-z,nodelete)

# An analytic point and a simulated step are many small calls across files. So the program and the shared library link a
# copy of those files that is optimised as a whole, while the tests link ordinary object code, which is quicker to link.
if(CMAKE_C_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE STREQUAL Release AND NOT DMATILE_SANITIZE)
  set(HOT_SOURCES ${LIBRARY_SOURCES})
  list(FILTER HOT_SOURCES INCLUDE REGEX "/(models/[^/]*|sim/(schedule|topology|machine|shortcuts|result)/[^/]*|sim/base/curve\\.c)$")
  # Vector loads and x86's string instructions are slow on small structures that were just written field by field.
  set(HOT_OPTIONS -O3 -flto=auto --param=max-inline-insns-auto=150 --param=inline-unit-growth=200 -fno-tree-vectorize)
  include(CheckCCompilerFlag)
  check_c_compiler_flag(-mstringop-strategy=libcall HAS_STRINGOP_STRATEGY)
  add_library(hot_code OBJECT ${HOT_SOURCES})
  set_target_properties(hot_code PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
  target_compile_options(hot_code PRIVATE ${HOT_OPTIONS} ${SHAREABLE}
                                          $<$<BOOL:${HAS_STRINGOP_STRATEGY}>:-mstringop-strategy=libcall>)
  target_link_options(hot_code INTERFACE ${HOT_OPTIONS})
  target_link_libraries(hot_code PRIVATE dmatile_library)
  target_link_libraries(dmatile PRIVATE hot_code)
  target_link_libraries(dmatile_shared PRIVATE hot_code)
endif()

include(scripts/package/install.cmake)

pkg_check_modules(CHECK QUIET IMPORTED_TARGET check)
if(CHECK_FOUND)
  enable_testing()
  add_subdirectory(tests)
else()
  message(STATUS "The tests are left out, since Check is missing. On Debian or Ubuntu: apt install check")
endif()

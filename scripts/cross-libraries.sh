# shellcheck shell=bash
# Sourced by scripts/cross, which sets `cache`, `prefix`, `target` and `cmake_flags`. Builds the libraries from Debian's
# source packages, each once.
# shellcheck disable=SC2154

sources=$deps/cross/sources

# Debian's own lists of packages are left alone.
private_apt() {
  apt-get -qq -o "Dir::Etc::SourceList=$sources/sources.list" -o Dir::Etc::SourceParts=- \
    -o "Dir::State::Lists=$sources/lists" -o "Dir::Cache=$sources/cache" -o APT::Sandbox::User=root "$@"
}

# Usage: source_of PACKAGE/SUITE [DPKG-SOURCE-FLAG]. Prints the folder.
source_of() {
  local name=${1%/*} archive
  if [[ ! -d $sources/lists ]]; then
    mkdir -p "$sources"/{lists,cache/archives}/partial
    # shellcheck disable=SC2016
    archive=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
    printf "deb-src ${archive:?scripts/cross needs Debian, after apt-get update} %s main\n" bookworm trixie \
      >"$sources/sources.list"
    private_apt update >&2 || { rm -r "$sources/lists" && return 1; }
  fi
  if [[ ! -d $sources/$name ]]; then
    (cd "$sources" && private_apt source --download-only "$1" && rm -rf unpacking &&
      dpkg-source -q --no-check "${@:2}" -x "$name"_*.dsc unpacking && mv unpacking "$name") >&2 || return
  fi
  echo "$sources/$name"
}

# Usage: build_library PACKAGE/SUITE SUBFOLDER [CMAKE-FLAG...]
build_library() {
  local name=${1%/*} folder
  [[ ! -f $prefix/licences/$name/copyright ]] || return 0
  say "Building $name for $target"
  folder=$(source_of "$1")
  { cmake -S "$folder/$2" -B "$cache/$name" "${cmake_flags[@]}" "-DCMAKE_INSTALL_PREFIX=$prefix" \
    -DCMAKE_INSTALL_LIBDIR:STRING=lib -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_POLICY_VERSION_MINIMUM=3.5 "${@:3}" &&
    ninja -C "$cache/$name" -j "$(nproc)" install; } >"$cache/$name.log" 2>&1 || { tail -n 30 "$cache/$name.log" && return 1; }
  install -D -m 644 "$folder/debian/copyright" "$prefix/licences/$name/copyright"
}

# Debian takes these out of Assimp, and patches it to use the system's.
restore_assimp_contrib() {
  local contrib each
  contrib=$(source_of assimp/trixie --skip-patches)/contrib
  mkdir -p "$contrib/utf8cpp"
  for each in pugixml:pugixml/trixie:. stb:libstb/trixie:. rapidjson:rapidjson/trixie:. unzip:zlib/trixie:contrib/minizip \
    utf8cpp/source:utfcpp/trixie:source; do
    IFS=: read -r place package inside <<<"$each"
    package=$(source_of "$package")
    ln -sfn "$package/$inside" "$contrib/$place"
    install -D -m 644 "$package/debian/copyright" "$prefix/licences/assimp/${place%/*}"
  done
  # Assimp compiles it from its header.
  grep -q '^#define PUGIXML_HEADER_ONLY' "$contrib/pugixml/src/pugiconfig.hpp" ||
    sed -i 's|^// *\(#define PUGIXML_HEADER_ONLY\)|\1|' "$contrib/pugixml/src/pugiconfig.hpp"
}

build_libraries() {
  local header
  mkdir -p "$prefix/include"
  # These have no code to build, so the native build's copies serve.
  for header in boost CLI eigen3 fast_float flatbuffers nanoflann.hpp nlohmann toml++; do
    ln -sfn "$deps/prefix/include/$header" "$prefix/include/$header"
  done
  ln -sfn /usr/include/stb "$prefix/include/stb"
  build_library fmtlib/trixie . -DFMT_TEST=OFF -DFMT_DOC=OFF
  build_library zlib/trixie "$(realpath -m --relative-to "$sources/zlib" "$root/cmake/zlib")" "-DZLIB_SOURCE=$sources/zlib"
  build_library libdeflate/trixie . -DLIBDEFLATE_BUILD_{SHARED_LIB,GZIP}=OFF
  build_library libpng1.6/bookworm . -DPNG_SHARED=OFF -DPNG_TESTS=OFF -DPNG_EXECUTABLES=OFF -DPNG_HARDWARE_OPTIMIZATIONS=OFF
  build_library libjpeg-turbo/trixie . -DENABLE_SHARED=OFF -DWITH_SIMD=OFF -DWITH_TURBOJPEG=OFF
  build_library libwebp/trixie . -DWEBP_USE_THREAD=OFF -DWEBP_ENABLE_SIMD=ON \
    -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,LIBWEBPMUX,WEBPMUX,EXTRAS}=OFF
  build_library brotli/trixie . -DBROTLI_DISABLE_TESTS=ON
  build_library xxhash/trixie cmake_unofficial -DXXHASH_BUILD_XXHSUM=OFF
  # Debian's patch would have it link the system's xxHash.
  source_of lz4/trixie --skip-patches >/dev/null
  build_library lz4/trixie build/cmake -DLZ4_BUILD_CLI=OFF
  build_library c-blosc/bookworm . -DBUILD_{SHARED,TESTS,FUZZERS,BENCHMARKS}=OFF -DPREFER_EXTERNAL_{LZ4,ZLIB}=ON \
    -DDEACTIVATE_{ZSTD,SSE2,AVX2}=ON
  build_library meshoptimizer/trixie .
  build_library draco/trixie . -DDRACO_JS_GLUE=OFF -DDRACO_TESTS=OFF
  restore_assimp_contrib
  # As that left it header-only, the program shares Assimp's copy of the code.
  build_library pugixml/trixie .
  cp -p "$sources/pugixml/src/pugixml.cpp" "$prefix/include"
  build_library assimp/trixie . -DASSIMP_{BUILD_TESTS,BUILD_ZLIB,WARNINGS_AS_ERRORS,INSTALL_PDB}=OFF -DASSIMP_NO_EXPORT=ON \
    -DASSIMP_BUILD_MINIZIP=ON -DASSIMP_BUILD_ALL_IMPORTERS_BY_DEFAULT=OFF -DASSIMP_BUILD_{COLLADA,PLY,STL}_IMPORTER=ON
}

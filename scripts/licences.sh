# shellcheck shell=bash
# Sourced by the scripts that make packages.
# shellcheck disable=SC2154

need jq jq

# Usage: copy_licence_of FILE FOLDER. Copies the licence of the conda or Debian package that a file came from.
copy_licence_of() {
  local file prefix record package
  file=$(realpath "$1")
  prefix=$file
  while [[ -n $prefix && ! -d $prefix/conda-meta ]]; do prefix=${prefix%/*}; done
  if [[ -n $prefix ]]; then
    record=$(grep -lF "\"${file#"$prefix"/}\"" "$prefix"/conda-meta/*.json | sed -n 1p)
    package=$(jq -r .name "$record")
    mkdir -p "$2/$package"
    jq -r '"\(.name) \(.version): \(.license)"' "$record" >"$2/$package/SUMMARY"
    # GCC's runtime packages keep their licence in the prefix.
    { jq -r '.extracted_package_dir + "/info/licenses"' "$record" &&
      jq -r --arg prefix "$prefix/" '$prefix + (.files[] | select(startswith("share/licenses/")))' "$record"; } |
      while read -r text; do [[ ! -e $text ]] || cp -rL "$text" "$2/$package"; done
  else
    package=$({ dpkg -S "$file" 2>/dev/null || dpkg -S "${file#/usr}"; } | sed -n '1s/:.*//p')
    install -D -m 644 "/usr/share/doc/$package/copyright" "$2/$package/copyright"
  fi
}

# Usage: copy_header_licences FOLDER. For the libraries that are compiled in from their headers.
copy_header_licences() {
  local prefix=/usr header
  [[ -z $(conda_client) ]] || prefix=$deps/prefix
  for header in boost/version.hpp CLI/CLI.hpp eigen3/Eigen/Core fast_float/fast_float.h \
    flatbuffers/flatbuffers.h nanoflann.hpp nlohmann/json.hpp toml++/toml.h; do
    copy_licence_of "$prefix/include/$header" "$1"
  done
  copy_licence_of /usr/include/stb/stb_image.h "$1"
  copy_licence_of /usr/share/fonts/truetype/motoya-l-cedar/MTLc3m.ttf "$1"
  # Debian's copyright files, and GCC's runtime exception, refer to these for the full text.
  [[ ! -d /usr/share/common-licenses ]] || cp -rL /usr/share/common-licenses "$1"
}
